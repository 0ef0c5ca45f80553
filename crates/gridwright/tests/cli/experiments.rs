//! A researcher's batch: maps and scenarios, other people's solvers, the table and the submission.

use gridwright::batch::{Batch, Row};

use crate::support::{Scratch, holds};

const OPEN: &str = "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n";
const WALLED: &str = "type octile\nheight 3\nwidth 3\nmap\n.@.\n.@.\n...\n";
const TWO_AGENTS: &str = "version 1\n0\troom.map\t3\t3\t0\t0\t2\t0\t0\n0\troom.map\t3\t3\t0\t2\t0\t1\t0\n";

fn rows(scratch: &Scratch) -> Vec<Row> {
    csv::Reader::from_path(scratch.path("results/results.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn with_rooms() -> Scratch {
    let scratch = Scratch::new();
    for (version, map) in [("v1", OPEN), ("v2", WALLED)] {
        scratch.write(&format!("{version}/maps/room.map"), map);
        scratch.write(&format!("{version}/scen/room-random-1.scen"), TWO_AGENTS);
    }
    scratch
}

#[test]
fn two_maps_of_one_name_are_told_apart_or_refused() {
    let scratch = with_rooms();
    holds(
        &scratch.run("gridwright batch v1 v2 --agents 1,3 --threads 1").err,
        "has 2 agents, so larger counts",
    );
    let values = Vec::from_iter(rows(&scratch).iter().map(|row| (row.value, row.sum_of_distances)));
    assert_eq!(values, [(Some(2), Some(2)), (Some(6), Some(6))]);
    holds(
        &scratch.ok("gridwright report"),
        "| v2/maps/room.map | 1      | gridwright |    1 |    100% |      6.0 |",
    );
    holds(
        &scratch.ok("gridwright batch v2/scen --agents 1 -o usual && cat usual/results.csv"),
        ",optimal,6,",
    );
    holds(&scratch.fails(2, "gridwright batch v1/maps v2/scen -o unclear"), "which differ");
    holds(&scratch.fails(2, "gridwright batch v1 v2 --agents 1 --tracker sent.csv"), "for one scenario");
}

#[test]
fn a_batch_solves_the_bytes_that_it_listed() {
    let scratch = with_rooms();
    let run = Batch::new([scratch.path("v2")]).agents([1]).open(scratch.path("results")).unwrap();
    scratch.write("v2/maps/room.map", OPEN);
    run.execute(|row| assert_eq!(row.value, Some(6))).unwrap();
    assert_eq!(run.rows().len(), 1);
}

#[test]
fn whatever_an_outside_solver_does_is_a_row() {
    let scratch = with_rooms();
    scratch.write("walk", "Agent 0: (0,0)->(0,0)->(0,1)->(0,2)\n");
    scratch.write("jump", "Agent 0: (0,0)->(0,2)\n");
    let solvers = [
        (
            "good=gridwright ghosts solve --map {map} --scen={scenario} --seed {seed} --format eecbs -o {output}",
            "feasible",
        ),
        ("printer=cat walk", "feasible"),
        ("jumper=cp jump {output}", "illegal"),
        ("talker=echo $(touch shell) {agents}", "illegal"),
        ("quitter=true {output}", "unknown"),
        ("crasher=sh -c \"echo out of luck >&2; exit 3\"", "crashed"),
        ("sleeper=sleep 600", "unknown"),
    ];
    let flags: String = solvers.iter().map(|(solver, _)| format!(" --solver '{solver}'")).collect();
    let batch =
        format!("gridwright batch v1 --agents 1 --objective sum-of-costs --time-limit 3 --threads 1{flags}");
    holds(&scratch.ok(&batch), "crashed  illegal");
    let rows = rows(&scratch);
    assert_eq!(Vec::from_iter(rows[1..].iter().map(|row| &*row.status)), solvers.map(|(_, status)| status));
    assert_eq!((rows[2].value, rows[2].bound, rows[7].stop.as_deref()), (Some(3), None, Some("time")));
    holds(rows[6].message.as_ref().unwrap(), "out of luck");
    holds(&scratch.run(&batch).err, "8 of 8 jobs are already done");
    holds(
        &scratch.ok("gridwright report --plots figures"),
        "| printer    |    1 |    100% |          3.0 |   1.0 |",
    );
    holds(&scratch.ok("gridwright report -o table.tex && cat table.tex"), "\\toprule");
    assert_eq!(scratch.names("."), ["figures", "jump", "results", "table.tex", "v1", "v2", "walk"]);
    for (solver, message) in [("a=b {mapp}", "{mapp}"), ("auto=b", "is taken"), ("a=b {game}", "is for town")]
    {
        holds(&scratch.fails(2, &format!("gridwright batch v1 --solver '{solver}'")), message);
    }
}

#[test]
fn a_job_that_could_not_run_is_tried_again_and_keeps_one_row() {
    let scratch = with_rooms();
    let batch = "gridwright batch v1 --threads 1 --solver late=./late";
    for _ in 0..2 {
        holds(&scratch.fails(2, batch), "1 of 2 jobs could not be run");
    }
    scratch.ok(&format!("printf '#!/bin/sh\\n' > late && chmod +x late && {batch} && {batch}"));
    assert_eq!(Vec::from_iter(rows(&scratch).iter().map(|row| &*row.status)), ["optimal", "unknown"]);
    assert!(!scratch.path("results/set-aside").exists());
}

#[test]
fn shards_add_to_one_submission_even_from_folders_of_their_own() {
    let scratch = with_rooms();
    let batch = "gridwright batch v1 --agents 1,2 --objective sum-of-costs";
    scratch.ok(&format!("{batch} --tracker whole.csv"));
    scratch.ok(&format!("for i in 1 2; do {batch} --shard $i/2 -o part$i --tracker sent.csv & done; wait"));
    assert_eq!(scratch.read("sent.csv"), scratch.read("whole.csv"));
    scratch.write("mine.csv", "my,notes\n");
    holds(&scratch.run(&format!("{batch} --shard 1/2 --tracker mine.csv")).err, "mine.csv stays");
    holds(&scratch.run(&format!("{batch} --tracker mine.csv")).err, "is kept in mine.csv.kept2");
    assert_eq!(scratch.read("mine.csv.kept2"), "my,notes\n");
}

#[test]
fn a_lifelong_problem_is_a_job_for_us_and_for_others() {
    let scratch = Scratch::new();
    scratch.write("set/room.map", OPEN);
    scratch.write("set/a.agents", "2\n0\n8\n");
    scratch.write("set/a.tasks", "4\n2\n6\n0\n8\n");
    scratch.write("set/notes.json", "{}");
    scratch.write(
        "set/a.json",
        r#"{"mapFile": "room.map", "agentFile": "a.agents", "teamSize": 2, "taskFile": "a.tasks",
            "numTasksReveal": 1, "taskAssignmentStrategy": "roundrobin"}"#,
    );
    let planner = "gridwright lifelong run {problem} --moves plain --node-limit 500 -o {output} --steps";
    let solvers = format!("--solver 'same={planner} {{steps}}' --solver 'long={planner} 21'");
    scratch
        .ok(&format!("gridwright batch set --steps 20 --moves plain --node-limit 500 --threads 1 {solvers}"));
    let rows = rows(&scratch);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row.status)), ["feasible", "feasible", "illegal"]);
    let checked = scratch.ok("gridwright lifelong check set/a.json --plan results/plans/a-*.json");
    assert_eq!(checked.trim().parse().ok(), rows[0].value.max(rows[1].value).filter(|&goals| goals > 10));
    holds(&scratch.ok("gridwright report --plots figures"), "20 plain steps, 5e2 nodes each");
    holds(&scratch.read("figures/cost.svg"), "goals reached");

    let batch = Batch::new([scratch.path("set")]).limits(gridwright::Limits::new().nodes(500));
    let run = batch.steps(20, gridwright::lifelong::Moves::Plain).open(scratch.path("elsewhere")).unwrap();
    let report = gridwright::batch::perform(&run.task(0).unwrap(), &gridwright::Limits::new()).unwrap();
    assert_eq!(run.record(0, &report).unwrap().unwrap().value, rows[0].value);
}
