//! No command loses a better result that its output held.

use std::io::Write;

use rustix::process::Signal;

use crate::support::{Scratch, endless_game, holds, json, signal};

const CROWD: &str = "gridwright ghosts solve crowd --threads 1";
const SUM: &str = "--objective sum-of-costs";

fn with_crowd() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .ok("gridwright ghosts generate --shape halls --width 10 --height 10 --ghosts 24 --seed 1 -o crowd");
    scratch
}

#[test]
fn the_ending_chooses_the_format_and_a_better_plan_in_any_is_kept() {
    let scratch = with_crowd();
    for name in ["a.json", "a.plan", "a.lacam", "a.paths", "a.YAML", "a.csv"] {
        let sum = |file: &str| -> u64 {
            scratch.ok(&format!("gridwright ghosts check crowd {SUM} --plan {file}")).trim().parse().unwrap()
        };
        scratch.ok(&format!("{CROWD} {SUM} --node-limit 3e5 -o {name}"));
        let (good, short) =
            (sum(name), format!("{CROWD} {SUM} --algorithm crowd --gap 1000 --node-limit 2e4 -o {name}"));
        scratch.ok(&format!("{short} --improve {name}"));
        assert!(sum(name) <= good && !scratch.path(&format!("{name}.kept1")).exists(), "{name}");
        holds(&scratch.run(&short).err, &format!("is kept in {name}.kept1"));
        assert!(sum(&format!("{name}.kept1")) <= good && good < sum(name));
    }
    scratch.ok("gridwright town solve examples/village.game --seed 7 --threads 1 -o town.json");
    assert_eq!(
        ["score", "seed", "threads"].map(|key| json(&scratch.read("town.json"))[key].clone()),
        [3020, 7, 1]
    );
}

#[test]
fn a_result_that_is_bettered_leaves_no_copy_but_a_better_bound_does() {
    let scratch = Scratch::new();
    let solve = "gridwright ghosts solve examples/three-cases.maze -o out";
    for (held, names) in
        [("13 (at least 9)\nunknown\n-1\n", 1), ("12\n2\n-1\n", 1), ("14 (at least 13)\n2\n-1\n", 2)]
    {
        scratch.write("out", held);
        scratch.ok(solve);
        assert_eq!((&*scratch.read("out"), scratch.names(".").len()), ("12\n2\n-1\n", names));
    }
}

#[test]
fn a_plan_for_other_points_is_kept_whichever_table_came_first() {
    let odd = "--points 1000,1,1,1,1,1,1,1,1";
    for [first, second] in [["", odd], [odd, ""]] {
        let scratch = Scratch::new();
        scratch.write("t.in", endless_game());
        let solve = "gridwright town solve t.in --node-limit 3e5 --threads 1 -o t.out";
        let plan = scratch.ok(&format!("{solve} {first} && cat t.out"));
        scratch.ok(&format!("{solve} {second} --improve t.out"));
        assert!(scratch.read("t.out") == plan || scratch.read("t.out.kept1") == plan);
        assert_eq!(scratch.path("t.out.points").exists(), (scratch.read("t.out") == plan) == (first == odd));
    }
}

#[test]
fn an_interrupted_stream_does_not_shrink_its_file() {
    let (scratch, case) = (Scratch::new(), "4 3 1\n####\n#aA#\n####\n");
    scratch.write("many", case.repeat(30_000));
    for format in ["--json", "--format moves"] {
        let solve = format!("gridwright ghosts solve {format} --threads 1 -o plans");
        let all = scratch.ok(&format!("rm -f plans; {solve} many && cat plans"));
        let mut child = scratch.spawn(&solve);
        // More than a pipe holds, so some have been answered by the time that all are taken.
        child.stdin.as_mut().unwrap().write_all(case.repeat(10_000).as_bytes()).unwrap();
        signal(&child, Signal::INT);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(scratch.read("plans") == all);
    }
}

#[test]
fn outputs_and_inputs_are_compared_as_files() {
    let scratch = Scratch::new();
    scratch.ok("cp examples/corridor.maze maze && ln maze hard && ln -s new link");
    for (rest, message) in [
        ("-o maze < maze", "would replace the input"),
        ("maze -o hard", "would replace the input"),
        ("maze >> maze", "would replace the input"),
        ("maze -o new --certificate examples/../link", "a file each"),
        ("maze --certificate both > both", "a file each"),
    ] {
        holds(&scratch.fails(2, &format!("gridwright ghosts solve {SUM} {rest}")), message);
    }
    scratch.ok("cmp examples/corridor.maze maze");
}

#[test]
fn a_weaker_certificate_neither_replaces_a_stronger_one_nor_passes_for_the_proof() {
    let scratch = with_crowd();
    let solve = format!("{CROWD} {SUM} --certificate prices --node-limit");
    let prices = scratch.ok(&format!("{solve} 1e6 >&2 && cat prices"));
    for nodes in ["1", "3e4"] {
        holds(&scratch.run(&format!("{solve} {nodes}")).err, "has not bettered prices");
        assert_eq!(scratch.read("prices"), prices);
    }
    let hopeless =
        scratch.run(&format!("printf '4 1 2\\naBAb\\n' | gridwright ghosts solve {SUM} --certificate c"));
    holds(&hopeless.err, "the proof that there is no plan has no certificate");
}

#[test]
fn a_changed_bound_proves_nothing() {
    let scratch = Scratch::new();
    scratch.write("t.in", endless_game());
    let improve = "gridwright town improve t.in --threads 1 --node-limit";
    scratch.ok(&format!("{improve} 1e4"));
    let (mut ledger, score) =
        (json(&scratch.read("t.bound")), scratch.ok("gridwright town check t.in --plan t.out"));
    ledger["bound"] = json(&score);
    for _ in 0..2 {
        scratch.write("t.bound", ledger.to_string());
        assert!(!scratch.ok(&format!("{improve} 0")).contains("proved"));
        ledger.as_object_mut().unwrap().remove("check");
    }
    // A gap that is met ends even a run without a limit.
    scratch.ok("gridwright town improve t.in --gap 100 --time-limit inf");
}
