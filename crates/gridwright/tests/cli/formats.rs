//! Other tools' files, through the command.

use crate::support::{Scratch, holds};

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
fn a_plan_that_is_upside_down_gets_a_hint() {
    let scratch = hall();
    for plan in ["agents,solution_plan\n2,\"u\nd\"\n", "0:(0,1),(1,1),\n1:(0,0),(1,2),\n"] {
        scratch.write("plan", plan);
        holds(&scratch.fails(1, &format!("{CHECK} --plan plan")), "legal with up and down exchanged");
    }
    scratch.write("plan", "agents,solution_plan\n2,\"u\nu\"\n");
    assert!(!scratch.fails(1, &format!("{CHECK} --plan plan")).contains("exchanged"));
}

#[test]
fn only_another_maps_name_gets_a_remark() {
    let scratch = hall();
    let remarks = |map: &str| {
        scratch.run(&format!("gridwright ghosts solve --json --map {map} --scen m-even-2.scen < m.map")).err
    };
    scratch.ok("cp m.map other.map");
    assert_eq!([remarks("m.map"), remarks("-"), remarks("/dev/stdin")], ["", "", ""]);
    holds(&remarks("other.map"), "the scenario is for maps/M.map, but the map given is other.map");
}

#[test]
fn json_paths_may_differ_in_length() {
    let scratch = hall();
    assert_eq!(
        scratch.ok(&format!("echo '{{\"paths\":[[[1,0],[2,0]],[[1,1],[1,1],[0,1]]]}}' | {CHECK} --plan -")),
        "2\n"
    );
}
