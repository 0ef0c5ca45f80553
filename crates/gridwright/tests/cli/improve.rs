//! `town improve`, and `town solve --improve`.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::support::{Run, Scratch, endless_game, holds, signal};

const IMPROVE: &str = "gridwright town improve --threads 1 --node-limit";

fn contest() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("cp examples/village.game t2.in");
    scratch.write("t10.in", endless_game());
    scratch
}

fn score(scratch: &Scratch, name: &str) -> i64 {
    scratch.ok(&format!("gridwright town check {name}.in --plan {name}.out")).trim().parse().unwrap()
}

#[test]
fn every_game_gets_its_plan_and_its_row() {
    let scratch = contest();
    scratch.write("t2.ans", "4000 3000 8 7 6 5 4 3 2\n");
    let table = scratch.ok(&format!("{IMPROVE} 3e6 't*.in' t2.in"));
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[1], ["t2.in", "3020", "3020", "+3020", "9", "proved"], "{table}");
    assert_eq!(rows[2][..2], ["t10.in", &score(&scratch, "t10").to_string()]);
    assert_eq!((rows.len(), score(&scratch, "t2")), (4, 3020));
}

#[test]
fn a_later_run_skips_what_is_proved_and_loses_nothing() {
    let scratch = contest();
    scratch.ok(&format!("{IMPROVE} 3e6 t2.in t10.in"));
    let (proof, before) = (scratch.read("t2.bound"), score(&scratch, "t10"));
    holds(&scratch.ok(&format!("{IMPROVE} 1000 t2.in t10.in")), "+0  proved");
    assert!(scratch.read("t2.bound") == proof && score(&scratch, "t10") >= before);
}

#[test]
fn a_proof_is_forgotten_when_its_game_or_plan_changes() {
    let scratch = contest();
    scratch.ok(&format!("{IMPROVE} 3e6 t2.in && echo END > t2.out && {IMPROVE} 3e6 t2.in"));
    assert_eq!(score(&scratch, "t2"), 3020);
    holds(&scratch.ok(&format!("{IMPROVE} 3e6 t2.in --points geometric")), "4020");
}

#[test]
fn a_faulty_plan_is_set_aside_and_bad_names_are_refused() {
    let scratch = contest();
    scratch.write("t2.out", "PUT 1 2\nput 2 1\nEND\n");
    scratch.ok(&format!("{IMPROVE} 3e6 t2.in"));
    assert_eq!((score(&scratch, "t2"), &scratch.read("t2.out.kept1")[..]), (3020, "PUT 1 2\nput 2 1\nEND\n"));
    holds(&scratch.fails(2, &format!("{IMPROVE} 1 t2.out")), "its own plan");
    holds(&scratch.fails(2, &format!("cp t2.in t2.txt; {IMPROVE} 1 t2.in t2.txt")), "both keep");
    holds(&scratch.fails(2, &format!("{IMPROVE} 1 t10.in absent.in")), "absent.in");
    assert!(!scratch.path("t10.out").exists());
}

#[test]
fn an_interruption_keeps_the_plans_and_shows_the_table() {
    let scratch = contest();
    let mut child = scratch.spawn("gridwright town improve t2.in t10.in --threads 2 --time-limit inf");
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&child, Signal::INT);
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!(run.status, 130);
    holds(&run.out, &format!(" {} ", score(&scratch, "t10")));
}

#[test]
fn solve_improves_a_file_that_is_new_or_json() {
    let scratch = contest();
    scratch.ok("gridwright town solve t2.in --improve ./t2.out -o t2.out --json");
    assert_eq!(score(&scratch, "t2"), 3020);
    holds(&scratch.ok("gridwright town solve t2.in --improve t2.out --algorithm greedy --json"), ":3020,");
    scratch.fails(2, "gridwright town solve t2.in --improve absent -o t2.out");
    scratch.ok(&format!("{IMPROVE} 1 t2.in"));
    assert!(scratch.read("t2.out").ends_with("\nEND\n"));
    holds(
        &scratch.fails(1, "echo '{\"plan\": 7}' | gridwright town check t2.in --plan -"),
        "not a plan in JSON",
    );
}
