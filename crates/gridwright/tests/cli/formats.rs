//! Other tools' files, through the command.

use crate::support::{Scratch, holds, json};

const CHECK: &str = "gridwright ghosts check --map m.map --scen m-even-2.scen";

fn hall() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("m.map", "height 3\nwidth 3\nmap\nE.#\n...\n...\n");
    scratch.write("m-even-2.scen", "0 maps/M.map 3 3 0 1 0 2 0\n0 maps/M.map 3 3 1 1 1 0 0\n");
    scratch
}

#[test]
fn every_plan_format_is_read_back_for_every_kind_of_instance() {
    let scratch = hall();
    scratch.write("course", "2 3\n. . @\n. . .\n2\n0 0 1 2\n1 1 1 1\n");
    scratch.write("yaml", "map: {dimensions: [3, 2]}\nagents:\n- {start: [0, 0], goal: [2, 1]}\n");
    for source in ["course", "yaml", "examples/three-cases.maze", "--map m.map --scen m-even-2.scen"] {
        let answers = scratch.ok(&format!("gridwright ghosts solve {source}"));
        for format in ["yaml", "tracker"] {
            scratch.ok(&format!("gridwright ghosts solve {source} --format {format} -o plan"));
            assert_eq!(scratch.ok(&format!("gridwright ghosts check {source} --plan plan")), answers);
            scratch.ok(&format!("gridwright ghosts view {source} --plan plan -o plan.svg"));
        }
    }
}

#[test]
fn one_row_of_a_submission_is_chosen() {
    let scratch = hall();
    let rows = "m,even,1,2,\"x\nx\"\nm,even,2,1,wd\nm,even,2,2,\"d\n2wu\"\n";
    scratch.write("all.csv", format!("map_name,scen_type,type_id,agents,solution_plan\n{rows}"));
    assert_eq!(scratch.ok(&format!("{CHECK} --plan all.csv --agents 1")), "2\n");
    assert_eq!(scratch.ok(&format!("{CHECK} --plan all.csv --agents 2")), "3\n");
    holds(&scratch.fails(2, &format!("{CHECK} --plan all.csv")), "has 2 rows for m-even-2, not one");
}

#[test]
fn the_trackers_moves_are_read_either_way_up_and_the_way_is_told() {
    let scratch = hall();
    for (flip, moves, remark) in [
        ("", "u\nd", "y + 1, as the tracker's server would"),
        ("TRUE", "d\nu", "y - 1, as the tracker's server would"),
        ("", "d\nu", "y - 1; the tracker's server would need `flip_up_down` to be TRUE"),
        ("TRUE", "u\nd", "y + 1; the tracker's server would need `flip_up_down` to be FALSE"),
    ] {
        scratch.write("plan", format!("agents,flip_up_down,solution_plan\n2,{flip},\"{moves}\"\n"));
        holds(&scratch.fails(0, &format!("{CHECK} --plan plan")), remark);
    }
    scratch.write("plan", "agents,solution_plan\n2,\"u\nu\"\n");
    scratch.fails(1, &format!("{CHECK} --plan plan"));
}

#[test]
fn an_export_to_the_tracker_counts_a_parked_agent_and_holds_no_formula() {
    let scratch = hall();
    scratch.write(" =m;=1-even-1.scen", "0 m 3 3 0 0 0 2 0\n0 m 3 3 2 2 2 2 0\n");
    let sent = scratch.ok("gridwright ghosts solve --map m.map --scen ' '* --format tracker");
    assert!(sent.ends_with("\nm =1,even,1,2,2,3,FALSE,\"2u\nw\"\n"), "{sent}");
}

#[test]
fn a_plan_that_is_legal_the_other_way_round_gets_a_hint() {
    let scratch = hall();
    for (plan, hint) in [
        ("0:(0,1),(1,1),\n1:(0,0),(1,2),\n", "up and down exchanged"),
        ("Agent 0: (0,1)->(0,2)\nAgent 1: (1,1)->(1,0)\n", "rows and columns exchanged"),
    ] {
        scratch.write("plan", plan);
        holds(&scratch.fails(1, &format!("{CHECK} --plan plan")), hint);
    }
}

#[test]
fn a_plan_that_may_be_cut_off_needs_its_number_of_agents() {
    let scratch = hall();
    for (format, status) in [("eecbs", 1), ("moves", 1), ("yaml", 1), ("lacam", 0), ("tracker", 0)] {
        scratch.ok(&format!("{} --agents 1 --format {format} > plan", CHECK.replace("check", "solve")));
        holds(&scratch.fails(status, &format!("{CHECK} --plan plan")), "--agents");
        scratch.ok(&format!("{CHECK} --plan plan --agents 1"));
    }
}

#[test]
fn a_log_of_lacam_needs_no_scenario() {
    let scratch = hall();
    scratch.write("log", "starts=(0,1),\ngoals=(0,2),\nsolution=\n0:(0,1),\n1:(0,2),\n");
    assert_eq!(scratch.ok("gridwright ghosts check --map m.map --plan log"), "1\n");
    holds(
        &scratch.fails(1, "head -n 4 log | gridwright ghosts check --map m.map --plan -"),
        "not at its goal",
    );
}

#[test]
fn a_schedule_keeps_the_names_of_its_instance() {
    let scratch = hall();
    let agents = ["cart", "7", "'no'", "'a: b'"].into_iter().zip(0..);
    let agents = agents.map(|(name, x)| format!("- {{name: {name}, start: [{x}, 0], goal: [{x}, 1]}}\n"));
    scratch.write("yaml", format!("map: {{dimensions: [4, 2]}}\nagents:\n{}", String::from_iter(agents)));
    let schedule = scratch.ok("gridwright ghosts solve yaml --format yaml | tee plan | grep ':$'");
    assert_eq!(schedule, "statistics:\nschedule:\n  cart:\n  7:\n  \"no\":\n  \"a: b\":\n");
    scratch.ok("gridwright ghosts check yaml --plan plan");
}

#[test]
fn cases_after_the_end_get_a_remark_but_are_not_waited_for() {
    let scratch = hall();
    holds(
        &scratch.fails(0, "cat examples/corridor.maze examples/corridor.maze | gridwright ghosts solve"),
        "line 7 ",
    );
    let mut child = scratch.spawn("gridwright ghosts solve");
    let mut held_open = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut held_open, b"2 1 1\naA\n0 0 0\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn check_gives_json_for_legal_and_illegal_plans() {
    let scratch = hall();
    let verdict = |plan: &str, command: &str| {
        json(&scratch.run(&format!("printf '{plan}' | {command} --plan - --json")).out)
    };
    let legal = verdict("[[(1, 0), (2, 0)], [(1, 1), (0, 1)]]", &format!("{CHECK} --objective sum-of-costs"));
    let expected = r#"{"case":1,"status":"legal","objective":"sum-of-costs","value":2,"makespan":1,"sum_of_costs":2,"agents":2}"#;
    assert_eq!(legal, json(expected));
    let town = "gridwright town check examples/village.game";
    assert_eq!(verdict("# mine\\n{\"plan\":[\"PUT 1 2\",\"END\"]}", town)["score"], 4);
    for illegal in [verdict("[[(1, 0), (1, 1)], [(1, 1), (1, 0)]]", CHECK), verdict("PUT 1 1\\nEND", town)] {
        assert_eq!((&illegal["status"], &illegal["step"]), (&"illegal".into(), &1.into()));
    }
}

#[test]
fn a_refused_command_is_shown_as_it_was_meant() {
    let scratch = hall();
    scratch.ok("cp examples/valley.game 1.in; cp examples/valley.plan 1.out; cp 1.in 'a b'");
    for (typed, meant) in [
        (
            "ghosts solve m-even-2.scen m.map --agents 2",
            "ghosts solve --scen m-even-2.scen --map m.map --agents 2",
        ),
        ("mapf check X.map X.scen paths", "ghosts check --map X.map --scen X.scen --plan paths"),
        ("town check 1.in 1.out", "town check 1.in --plan 1.out"),
        ("town check 1.in 1.out 1.ans", "town check --testlib 1.in 1.out 1.ans"),
        ("town solve 1.in new.out", "town solve 1.in -o new.out"),
        ("town solve 1.in 'a b'", "batch 1.in 'a b'"),
        ("solve 1.in --seed 3", "town solve 1.in --seed 3"),
        ("solve x", "ghosts solve x"),
        ("solve town x", "town solve x"),
        ("examples/corridor.maze", "ghosts solve examples/corridor.maze"),
        ("ghosts stress python3 a.py", "ghosts stress -- python3 a.py"),
    ] {
        holds(
            &scratch.fails(2, &format!("gridwright {typed}")),
            &format!("did you mean `gridwright {meant}`?"),
        );
    }
    assert!(!scratch.fails(2, "gridwright ghosts slove").contains("did you mean `"));
    assert_eq!(scratch.ok("gridwright mapf solve examples/corridor.maze"), "5\n");
}

#[test]
fn only_another_maps_name_gets_a_remark() {
    let scratch = hall();
    let remarks = |map: &str| {
        scratch.run(&format!("gridwright ghosts solve --json --map {map} --scen m-even-2.scen < m.map")).err
    };
    scratch.ok("cp m.map other.map");
    assert_eq!([remarks("m.map"), remarks("-"), remarks("/dev/stdin")], ["", "", ""]);
    holds(&remarks("other.map"), "the scenario is for M.map, but the map given is other.map");
}

#[test]
fn json_paths_may_differ_in_length() {
    let scratch = hall();
    assert_eq!(
        scratch.ok(&format!("echo '{{\"paths\":[[[1,0],[2,0]],[[1,1],[1,1],[0,1]]]}}' | {CHECK} --plan -")),
        "2\n"
    );
}
