//! `gridwright lifelong`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::Signal;
use rustix::pty;

use crate::support::{Scratch, holds, json, signal};

fn depot() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("gridwright lifelong generate --width 15 --height 7 --agents 12 -o depot.json");
    scratch
}

const RUN: &str = "gridwright lifelong run depot.json --node-limit 1000";

#[test]
fn check_counts_what_run_reached_and_knows_the_gap() {
    let scratch = depot();
    for (options, with_gap) in [("--moves plain", 1), ("--keep-gap", 0)] {
        let goals = scratch.ok(&format!("rm -f result && {RUN} --steps 60 {options} -o result"));
        assert!(goals.trim().parse::<u32>().unwrap() > 12);
        assert_eq!(scratch.ok("gridwright lifelong check depot.json --plan result"), goals);
        assert_eq!(
            scratch.run("gridwright lifelong check depot.json --plan result --keep-gap").status,
            with_gap
        );
    }
    assert_eq!(json(&scratch.ok(&format!("{RUN} --steps 5 -o -")))["makespan"], 5);
    assert_eq!(json(&scratch.ok(&format!("{RUN} --steps 5 --json")))["steps"], 5);
}

#[test]
fn a_worse_run_does_not_destroy_a_result_or_an_input() {
    let scratch = depot();
    let better = scratch.ok(&format!("{RUN} --steps 60 -o result"));
    holds(&scratch.run(&format!("{RUN} --steps 20 -o result")).err, "kept in result.kept1");
    assert_eq!(scratch.ok("gridwright lifelong check depot.json --plan result.kept1"), better);
    holds(&scratch.fails(2, &format!("{RUN} --steps 20 -o depot.tasks")), "would replace the input");
}

#[test]
fn generating_keeps_a_copy_of_a_file_that_it_was_not_told_to_replace() {
    let scratch = Scratch::new();
    scratch.write("floor.map", "drawn by hand");
    holds(&scratch.run("gridwright lifelong generate --agents 3 -o floor.json").err, "floor.map.kept1");
    assert_eq!(scratch.read("floor.map.kept1"), "drawn by hand");
}

#[test]
fn refusals_name_the_file_or_the_right_command() {
    let scratch = depot();
    holds(&scratch.fails(2, &format!("{RUN} --steps 4000000000")), "at most 5000000 steps");
    holds(&scratch.fails(2, "gridwright ghosts solve depot.json"), "gridwright lifelong run");
    holds(&scratch.fails(2, "gridwright lifelong generate --agents 9999 -o full.json"), "room for only");
    scratch.write("depot.map", scratch.read("depot.map").replacen("\n.", "\n>", 1));
    holds(&scratch.fails(2, "gridwright ghosts generate --map depot.map --agents 2"), "one-way cell");
    scratch.write("depot.tasks", "2\n1\n19\n");
    holds(&scratch.fails(2, &format!("{RUN} --steps 5")), "depot.tasks:3:1");
    holds(&scratch.fails(2, &format!("rm depot.agents && {RUN} --steps 5")), "depot.json names it");
}

#[test]
fn an_interrupted_run_writes_the_steps_so_far() {
    let scratch = depot();
    let terminal = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
    let screen = pty::ptsname(&terminal, []).unwrap().into_string().unwrap();
    let line = format!("exec {RUN} --steps 5000000 -o result 2> {screen}");
    let mut child = scratch.command(&line).env("TERM", "xterm").stdout(Stdio::null()).spawn().unwrap();
    let mut frames = BufReader::new(File::from(terminal)).split(b'\r');
    let shows_steps = |frame: &str| frame.contains(" of 5,000,000 steps") && !frame.contains(" 0 of");
    assert!(frames.any(|frame| shows_steps(&String::from_utf8_lossy(&frame.unwrap()))));
    signal(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let steps =
        json(&scratch.ok("gridwright lifelong check depot.json --plan result --json"))["steps"].as_u64();
    assert!((1..5_000_000).contains(&steps.unwrap()));
}
