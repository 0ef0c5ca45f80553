//! Holds the command to release 0.1: its flags, statuses and JSON keys, and the files that it stored.

use std::collections::HashMap;

use crate::support::{Scratch, holds, json, repository};

const HALL: &str = "--map hall.map --scen hall.scen";

fn stored() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .ok(&format!("cp -R '{}'/. .", repository().join("crates/gridwright/tests/release-0.1").display()));
    scratch
}

#[test]
fn every_flag_and_name_is_still_offered() {
    let scratch = stored();
    for (command, words) in scratch.read("flags.txt").lines().map(|line| line.split_once(':').unwrap()) {
        let help = scratch.ok(&format!("gridwright {command} --help"));
        let offered: Vec<&str> = help.split([' ', ',', ':', '\n']).collect();
        for word in words.split_whitespace() {
            assert!(offered.contains(&word), "`{command}` lost {word}");
        }
    }
}

#[test]
fn a_recipe_generates_the_same_puzzle() {
    let scratch = stored();
    let script = scratch.read("make.sh");
    let recipes: Vec<_> = script.lines().filter(|line| line.contains(" generate ")).collect();
    assert_eq!(recipes.len(), 4);
    for recipe in recipes {
        scratch.ok(&recipe.replace('>', "| cmp -"));
    }
}

#[test]
fn every_json_key_keeps_its_type_and_every_proved_answer_its_value() {
    let scratch = stored();
    for (file, solve) in [
        ("small.json", "town solve small.game --time-limit inf"),
        ("stopped.json", "town solve small.game --algorithm anneal --node-limit 0"),
        ("two.jsonl", "ghosts solve two.maze"),
    ] {
        let (old, new) = (scratch.read(file), scratch.ok(&format!("gridwright {solve} --json")));
        assert_eq!(old.lines().count(), new.lines().count());
        for (old, new) in old.lines().map(json).zip(new.lines().map(json)) {
            for (key, value) in old.as_object().unwrap() {
                assert_eq!(std::mem::discriminant(value), std::mem::discriminant(&new[key]), "{file}: {key}");
            }
            let keys = if old["status"] == "optimal" {
                &["status", "bound", "score", "makespan"][..]
            } else {
                &["status", "stop"]
            };
            keys.iter().for_each(|key| assert_eq!(old[key], new[key], "{file}: {key}"));
        }
    }
}

#[test]
fn every_stored_plan_is_read() {
    let scratch = stored();
    assert_eq!(scratch.ok("gridwright town check small.game --plan small.plan"), "1820\n");
    assert_eq!(scratch.ok("gridwright ghosts check two.maze --plan two.jsonl"), "13\n13\n");
    assert_eq!(
        scratch.ok("gridwright ghosts check two.maze --plan two.jsonl"),
        scratch.ok("gridwright ghosts solve two.maze")
    );
    for plan in ["hall.moves", "hall.lacam", "hall.eecbs", "whole/plans/hall-6-*.plan"] {
        assert_eq!(scratch.ok(&format!("gridwright ghosts check {HALL} --plan {plan}")), "8\n");
    }
}

#[test]
fn every_exit_status_keeps_its_meaning() {
    let scratch = stored();
    scratch.write("wrong.plan", "PUT 9 9\nEND\n");
    scratch.ok("mkdir feedback");
    for (status, line) in [
        (0, "ghosts solve examples/three-cases.maze"),
        (1, "town check small.game --plan wrong.plan"),
        (2, "town solve two.maze"),
        (2, "town solve --no-such-flag"),
        (3, "ghosts solve two.maze --algorithm bfs --node-limit 1"),
        (0, "town check --testlib small.game small.plan small.plan"),
        (1, "town check --testlib small.game wrong.plan small.plan"),
        (42, "town check --kattis small.game small.plan feedback < small.plan"),
        (43, "town check --kattis small.game small.plan feedback < wrong.plan"),
    ] {
        scratch.fails(status, &format!("gridwright {line}"));
    }
}

#[test]
fn a_stored_batch_resumes_whole() {
    let scratch = stored();
    let table = |name: &str| -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(scratch.path(name)).unwrap().into_deserialize().map(Result::unwrap).collect()
    };
    let batch =
        "gridwright batch small.game two.maze hall.scen --agents 2,6,7 --node-limit 1e7 --algorithm auto";
    let (old, plans) = (table("whole/results.csv"), scratch.ok("cat whole/plans/*"));
    for _ in 0..2 {
        for (options, done) in
            [("-o whole", "5 of 5"), ("-o sharded --shard 0/2", "3 of 3"), ("-o sharded", "5 of 5")]
        {
            holds(
                &scratch.run(&format!("{batch} --seed 0 {options}")).err,
                &format!("{done} jobs are already done"),
            );
        }
    }
    let new = table("whole/results.csv");
    assert_eq!((new.len(), scratch.ok("cat whole/plans/*")), (old.len(), plans));
    for (old, new) in old.iter().zip(&new) {
        old.iter().for_each(|(column, cell)| assert_eq!(cell, &new[column], "{column}"));
    }
}
