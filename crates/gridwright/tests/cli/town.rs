//! `town solve` and `town check`.

use gridwright::town::{Algorithm, Evaluation};

use crate::support::{Scratch, endless_game, holds, json};

const PAIR: &str = "1 3\n0 1\n44.\n1\n4\n";

#[test]
fn every_algorithm_and_evaluation_prints_a_plan_that_earns_its_score() {
    let scratch = Scratch::new();
    let algorithms = Algorithm::all().map(|name| format!("--algorithm {name}"));
    for option in
        algorithms.chain(Evaluation::all().map(|name| format!("--algorithm greedy --evaluation {name}")))
    {
        let run = scratch
            .run(&format!("gridwright town solve examples/village.game {option} --node-limit 1e5 -o plan"));
        let score = scratch.ok("gridwright town check examples/village.game --plan plan");
        assert_eq!((run.status, &*run.out), (0, ""), "{option}");
        holds(&run.err, &format!("score {}, bound ", score.trim()));
    }
}

#[test]
fn json_holds_the_plan_under_each_point_table() {
    let scratch = Scratch::new();
    scratch.write("game", PAIR);
    for (points, score) in [("contest", 2000), ("geometric", 3000), ("1,2,3,4,5,6,7,8,9", 9)] {
        let result = json(&scratch.ok(&format!("gridwright town solve --json --points {points} < game")));
        assert_eq!(
            (&result["status"], &result["score"], &result["bound"]),
            (&"optimal".into(), &score.into(), &score.into())
        );
        assert_eq!(result["plan"], serde_json::json!(["PUT 1 3", "END"]));
    }
    holds(&scratch.fails(2, "gridwright town solve game --points 1,2,3"), "nine");
    holds(&scratch.fails(2, "gridwright town solve game --points 1,2,3,4,5,6,7,8,99999999999"), "limit");
}

#[test]
fn a_node_limit_makes_runs_repeat() {
    let scratch = Scratch::new();
    scratch.write("game", endless_game());
    let solve = "gridwright town solve game --node-limit 3e5 --threads 2 --seed 5";
    let plan = scratch.ok(solve);
    assert_eq!(plan, scratch.ok(solve));
    assert_eq!(plan, scratch.ok(&format!("GRIDWRIGHT_PORTABLE=1 {solve}")));
}

#[test]
fn improving_a_plan_in_place_never_makes_it_worse() {
    let scratch = Scratch::new();
    scratch.write("game", endless_game());
    let score = |options: &str| {
        scratch.ok(&format!("gridwright town solve game {options} -o plan"));
        scratch.ok("gridwright town check game --plan plan").trim().parse::<i64>().unwrap()
    };
    let first = score("--node-limit 3e5");
    assert!(first > 0 && score("--improve plan --time-limit 0") >= first);
}

#[test]
fn improving_in_place_does_not_drop_what_follows_a_fault() {
    let scratch = Scratch::new();
    scratch.write("game", PAIR);
    for plan in ["put 1 3\nEND\n", "PUT 1 1\nEND\n", "BOMBER 1 1\n"] {
        scratch.write("plan", plan);
        scratch.ok("gridwright town solve game --improve plan -o plan");
        assert_eq!(scratch.ok("cat plan plan.kept1 && rm plan.kept1"), format!("PUT 1 3\nEND\n{plan}"));
    }
}

#[test]
fn check_shows_the_first_fault_where_it_stands() {
    let scratch = Scratch::new();
    scratch.write("game", PAIR);
    for (plan, message) in [
        ("PUT 1 3\n\nBOMBER 1 1\nput\n", "nothing to bomb\n --> plan:3:1\n3 | BOMBER 1 1"),
        ("BOMB 1 1\nEND\n", "`BOMBER`"),
        ("PUT 1 3\n", "`END`"),
    ] {
        scratch.write("plan", plan);
        holds(&scratch.fails(1, "gridwright town check game --plan plan"), message);
    }
    holds(&scratch.fails(2, "gridwright town check game --plan missing"), "cannot read missing");
}

#[test]
fn a_trace_runs_up_to_the_fault() {
    let scratch = Scratch::new();
    scratch.write("game", PAIR);
    scratch.write("plan", "PUT 1 3\nBOMBER 1 3\nSTAR 1 1\nEND\n");
    let run = scratch.run("gridwright town check game --plan plan --trace");
    let expected = "start\n  score 0, stars 0, bombs 1, next 4\n  44.\n\
                    move 1: PUT 1 3 builds level 4, +2000 points\n  merges with level 4 at (1 1) (1 2) into level 5\n  \
                    score 2000, stars 0, bombs 1, next none\n  ..5\n\
                    move 2: BOMBER 1 3 removes level 5, -750 points\n  score 1250, stars 0, bombs 0, next none\n  ...\n";
    assert_eq!((run.status, &*run.out), (1, expected));
    holds(&run.err, "no star is left");
}
