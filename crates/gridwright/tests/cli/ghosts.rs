//! `ghosts solve` and `ghosts check`.

use std::io::{BufRead, BufReader, Write};

use gridwright::Limits;
use gridwright::ghosts::{Format, Generator};

use crate::support::{Scratch, endless_maze, holds, json};

const TWO_STEPS: &str = "6 3 2\n######\n#abAB#\n######\n";
const MOVINGAI: &str = "--map examples/warehouse.map --scen examples/warehouse.scen";

/// A file of small cases, every 50th of them a crowd, and its answers.
fn many_cases(count: u64) -> (String, String) {
    let case = |seed| {
        let agents = if seed % 50 == 49 { 4 } else { 1 + seed as usize % 3 };
        let generator = Generator::new().shape("halls".parse().unwrap()).size(6, 7).agents(agents);
        let puzzle = generator.generate(seed).unwrap();
        (
            puzzle.to_contest().unwrap(),
            format!("{}\n", puzzle.solve(gridwright::ghosts::Options::new(), &Limits::new())),
        )
    };
    (0..count).map(case).unzip()
}

#[test]
fn cases_come_from_a_file_or_standard_input() {
    let scratch = Scratch::new();
    for source in
        ["examples/three-cases.maze", "< examples/three-cases.maze", "- < examples/three-cases.maze"]
    {
        let run = scratch.run(&format!("gridwright ghosts solve {source}"));
        assert_eq!((run.status, &*run.out, &*run.err), (0, "12\n2\n-1\n", ""));
    }
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let (scratch, (cases, answers)) = (Scratch::new(), many_cases(600));
    scratch.write("many", cases);
    for threads in [1, 2, 7] {
        assert_eq!(scratch.ok(&format!("gridwright ghosts solve many --threads {threads}")), answers);
        assert_eq!(scratch.ok(&format!("cat many | gridwright ghosts solve --threads {threads}")), answers);
    }
}

#[test]
fn a_node_limit_makes_runs_repeat() {
    let scratch = Scratch::new();
    scratch.write("many", many_cases(120).0);
    let run = |portable: &str| {
        let out = scratch
            .run(&format!("{portable} gridwright ghosts solve many --json --node-limit 3000 --threads 2"))
            .out;
        let mut results: Vec<_> = out.lines().map(json).collect();
        results.iter_mut().for_each(|result| result["seconds"] = 0.into());
        results
    };
    let first = run("");
    assert_eq!(first.len(), 120);
    assert_eq!(first, run(""));
    assert_eq!(first, run("GRIDWRIGHT_PORTABLE=1"));
}

#[test]
fn each_answer_is_printed_before_the_next_case_is_sent() {
    let scratch = Scratch::new();
    let mut child = scratch.spawn("gridwright ghosts solve --threads 3");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..200 {
        child.stdin.as_mut().unwrap().write_all(TWO_STEPS.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "2");
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn earlier_answers_are_printed_before_an_error_that_shows_its_line() {
    let (scratch, (cases, answers)) = (Scratch::new(), many_cases(100));
    scratch.write("bad", format!("{cases}5 3 1\n#####\n#a?A#\n#####\n{TWO_STEPS}"));
    let line = cases.lines().count() + 3;
    for output in ["", "-o answers"] {
        let run = scratch.run(&format!("gridwright ghosts solve bad --threads 3 {output}"));
        assert_eq!((run.status, &run.out), (2, &answers));
        holds(&run.err, &format!("--> bad:{line}:3\n{line} | #a?A#\n    |   ^"));
    }
    assert_eq!(scratch.names("."), ["bad"]);
}

#[test]
fn a_limit_before_any_plan_is_unknown_and_spares_an_older_file() {
    let scratch = Scratch::new();
    scratch.write("hard", endless_maze() + TWO_STEPS);
    for limit in ["--node-limit 5000", "--time-limit 0.2", "--memory-limit 4M"] {
        let run = scratch.run(&format!("gridwright ghosts solve hard --algorithm bfs {limit}"));
        assert_eq!((run.status, &*run.out), (3, "unknown\n2\n"), "{limit}");
    }
    scratch.write("hard", endless_maze());
    scratch.write("plan", "precious");
    let run = scratch.run("gridwright ghosts solve hard --algorithm bfs --node-limit 5000 --json -o plan");
    assert_eq!(
        (run.status, &json(&run.out)["stop"], &*scratch.read("plan")),
        (3, &"nodes".into(), "precious")
    );
}

#[test]
fn check_reads_whatever_solve_writes() {
    let scratch = Scratch::new();
    let makespan = scratch.ok(&format!("gridwright ghosts solve {MOVINGAI} --agents 3"));
    for option in Format::all().map(|format| format!("--format {format}")).chain(["--json".into()]) {
        let both = |source, agents| {
            scratch.ok(&format!("gridwright ghosts solve {source} {agents} {option} | gridwright ghosts check {source} {agents} --plan -"))
        };
        assert_eq!(both("examples/three-cases.maze", ""), "12\n2\n-1\n", "{option}");
        assert_eq!(both(MOVINGAI, "--agents 3"), makespan, "{option}");
    }
}

#[test]
fn movingai_results_carry_the_sum_of_costs_and_its_bound() {
    let scratch = Scratch::new();
    let result = json(&scratch.ok(&format!("gridwright ghosts solve {MOVINGAI} --agents 3 --json")));
    let [cost, bound] = ["sum_of_costs", "sum_of_costs_bound"].map(|key| result[key].as_u64().unwrap());
    assert!(0 < bound && bound <= cost);
    assert_eq!(result["paths"].as_array().unwrap().len(), 3);
    holds(
        &scratch.run(&format!("gridwright ghosts solve {MOVINGAI} --agents 3")).err,
        &format!("(at least {bound})"),
    );
}

#[test]
fn check_names_each_kind_of_fault() {
    let scratch = Scratch::new();
    scratch.write("maze", TWO_STEPS);
    let right = r#"{"paths":[[[1,1],[1,2],[1,3]],[[1,2],[1,3],[1,4]]]}"#;
    for (plan, message) in [
        (r#"{"paths":[[[1,1],[1,2]],[[1,2],[1,1]]]}"#, "case 1: step 1: agents 0 and 1 trade places"),
        (r#"{"paths":[]}"#, "0 paths for 2 agents"),
        (r#"{"status":"unsolvable"}"#, "there is one of 2 steps"),
        (r#"{"status":"optimal"}"#, "no `paths`"),
        (r#"{"paths":[[[1,-1]]]}"#, "plan:1:16"),
        (&right.replace('{', r#"{"makespan":1,"#), "given as 1, but the paths take 2"),
        (&format!("{right}\n{right}"), "more plans than cases"),
        ("", "ends before this case"),
    ] {
        scratch.write("plan", plan);
        holds(&scratch.fails(1, "gridwright ghosts check maze --plan plan"), message);
    }
}

#[test]
fn bad_usage_is_refused() {
    let scratch = Scratch::new();
    for (arguments, message) in [
        ("solve --map examples/warehouse.map", "--scen"),
        ("solve examples/corridor.maze --agents 2", "--agents"),
        ("solve --algorithm best", "bidirectional"),
        ("solve --json --format lacam", "cannot be used with"),
        ("solve --memory-limit 500", "500M"),
        ("solve missing", "cannot read missing"),
        ("solve examples", "cannot read examples"),
        ("solve examples/village.game", "town"),
        ("check --plan -", "standard input"),
        ("check maze plan", "--plan <PLAN>"),
        ("generate --width 9 --agents 2", "cannot be used with"),
    ] {
        holds(&scratch.fails(2, &format!("gridwright ghosts {arguments}")), message);
    }
}
