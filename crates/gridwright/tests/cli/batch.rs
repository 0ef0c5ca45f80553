//! `gridwright batch`.

use std::collections::HashSet;
use std::time::Duration;

use gridwright::batch::Row;
use rustix::process::Signal;

use crate::support::{Scratch, endless_game, endless_maze, holds, signal};

const MIXED: &str = "gridwright batch examples/three-cases.maze examples/village.game examples/warehouse.scen \
                     --agents 1..3:2 --seeds 0..2 --node-limit 2e5";
const MIXED_JOBS: usize = (3 + 1 + 2) * 3;

fn rows(scratch: &Scratch, folder: &str) -> Vec<Row> {
    let files = scratch.names(folder).into_iter().filter(|name| name.ends_with(".csv"));
    let read =
        |name| csv::Reader::from_path(scratch.path(&format!("{folder}/{name}"))).unwrap().into_deserialize();
    files.flat_map(read).map(Result::unwrap).collect()
}

fn timeless(mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| (row.seconds, row.first_plan_seconds) = (0.0, None));
    rows.sort_by_key(|row| row.job.clone());
    rows
}

fn wait_for_rows(scratch: &Scratch, count: usize) {
    let lines = || {
        std::fs::read_to_string(scratch.path("results/results.csv")).map_or(0, |text| text.lines().count())
    };
    let mut polls = 0..30_000;
    while lines() <= count {
        polls.next().expect("the batch writes no rows");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn every_job_gets_a_row_and_every_plan_is_kept() {
    let scratch = Scratch::new();
    holds(
        &scratch.ok(&format!("{MIXED} --plot plot.svg --plots figures")),
        "ghosts auto    15       12           3",
    );
    holds(&scratch.read("plot.svg"), "jobs proved (%)");
    assert_eq!(scratch.names("figures"), ["anytime.svg", "cost.svg", "proved.svg", "success.svg"]);
    holds(&scratch.read("figures/cost.svg"), "makespan / lower bound");
    let rows = rows(&scratch, "results");
    assert_eq!(rows.len(), MIXED_JOBS);
    for row in rows.iter().filter(|row| row.value.is_some()) {
        assert!(row.first_plan_seconds.unwrap() <= row.seconds && row.sum_of_costs_bound <= row.sum_of_costs);
        assert_eq!(row.sum_of_costs_bound.is_some(), row.objective.as_deref() == Some("makespan"));
    }
    for row in rows.iter().filter(|row| row.case.is_none() && row.seed == 0) {
        let source = row.map.as_ref().map_or(String::new(), |map| format!("--map {map} --scen"));
        let plan = row.best_plan.as_ref().unwrap();
        let agents = row.agents.map(|agents| format!("--agents {agents}")).unwrap_or_default();
        let check = format!("gridwright {} check {source} {} {agents}", row.puzzle, row.file);
        let checked = scratch.ok(&format!("{check} --plan results/{plan}"));
        assert_eq!((checked.trim().parse().ok(), &*row.version), (row.value, gridwright::VERSION));
    }
}

#[test]
fn shards_share_the_jobs_whether_they_count_from_0_or_1() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{MIXED} -o whole"));
    for (folder, indices) in [("from-0", "0 1 2 3"), ("from-1", "1 2 3 4")] {
        scratch.ok(&format!("for i in {indices}; do {MIXED} -o {folder} --shard $i/4 & done; wait"));
        holds(&scratch.run(&format!("{MIXED} -o {folder}")).err, "18 of 18 jobs are already done");
        assert_eq!(timeless(rows(&scratch, folder)), timeless(rows(&scratch, "whole")));
    }
}

#[test]
fn a_batch_killed_again_and_again_loses_no_job_and_repeats_none() {
    let scratch = Scratch::new();
    scratch.write("games/hard.game", endless_game());
    let batch = "gridwright batch games --seeds 1..24 --node-limit 1e5 --threads 2";
    for (sent, count) in [(Signal::KILL, 2), (Signal::TERM, 8), (Signal::KILL, 14)] {
        let mut child = scratch.spawn(batch);
        wait_for_rows(&scratch, count);
        signal(&child, sent);
        child.wait().unwrap();
    }
    let before = scratch.read("results/results.csv");
    // Neither the working folder nor the spelling of a path makes a job another one.
    scratch.ok(&format!("cd games && {} -o ../results", batch.replace("games", ".")));
    assert!(scratch.read("results/results.csv").starts_with(&before));
    let rows = rows(&scratch, "results");
    assert_eq!(
        (rows.len(), rows.iter().map(|row| row.seed).collect::<HashSet<_>>()),
        (24, (1..=24).collect())
    );
    assert!(rows.iter().all(|row| row.stop.as_deref() == Some("nodes")));
}

#[test]
fn bad_files_and_time_outs_get_rows_and_stop_nothing() {
    let scratch = Scratch::new();
    scratch.write("=1+1.game", "3 3\n");
    scratch.write("lost.scen", "version 1\n0 gone.map 4 4 0 0 1 1 2\n");
    scratch.write("mixed.in", format!("{}4 3 1\n####\n#aA#\n####\n4 3 1\n", endless_maze()));
    scratch.fails(
        2,
        "gridwright batch =1+1.game lost.scen mixed.in --algorithms bfs,greedy --time-limit 0.2 --threads 1",
    );
    let rows = rows(&scratch, "results");
    let outline: Vec<_> =
        rows.iter().map(|row| format!("{} {} {}", row.file, row.algorithm, row.status)).collect();
    let expected = [
        "./=1+1.game greedy error",
        "lost.scen bfs error",
        "mixed.in bfs unknown",
        "mixed.in bfs optimal",
        "mixed.in bfs error",
    ];
    assert_eq!(outline, expected);
    holds(rows[0].message.as_ref().unwrap(), "in =1+1.game:1:");
    holds(rows[1].message.as_ref().unwrap(), "gone.map");

    scratch.write("=1+1.game", scratch.read("examples/village.game"));
    holds(
        &scratch.ok("gridwright batch =1+1.game --algorithms greedy --time-limit 0.2"),
        "town greedy     1",
    );
    assert!(self::rows(&scratch, "results")[5].value.is_some());
}

#[test]
fn a_kept_plan_is_only_replaced_by_a_better_one() {
    let scratch = Scratch::new();
    scratch.write("hard.game", endless_game());
    let kept_after = |nodes: u64| {
        scratch.ok(&format!("gridwright batch hard.game --node-limit {nodes}"));
        scratch
            .ok("gridwright town check hard.game --plan results/plans/hard-*.plan")
            .trim()
            .parse::<i64>()
            .ok()
    };
    let kept = [0, 200_000, 1].map(kept_after);
    let found: Vec<_> = rows(&scratch, "results").iter().map(|row| row.value).collect();
    assert!(found[0] < found[1] && found[2] < found[1]);
    assert_eq!(kept, [found[0], found[1], found[1]]);
}

#[test]
fn a_second_run_on_the_same_folder_is_refused() {
    let scratch = Scratch::new();
    scratch.write("hard.game", endless_game());
    let mut first = scratch.spawn("gridwright batch examples/corridor.maze hard.game --time-limit 60");
    wait_for_rows(&scratch, 1);
    let second = scratch.run("gridwright batch examples/corridor.maze");
    signal(&first, Signal::INT);
    assert_eq!((second.status, first.wait().unwrap().code()), (2, Some(130)));
    holds(&second.err, "another batch");
    assert_eq!(rows(&scratch, "results").len(), 1);
}

#[test]
fn mistakes_are_refused_before_any_job_and_spoil_nothing() {
    let scratch = Scratch::new();
    for foreign in ["name,mark\nAda,9\n", "no newline"] {
        scratch.write("mine/results.csv", foreign);
        holds(&scratch.fails(2, "gridwright batch examples -o mine"), "columns");
        assert_eq!(scratch.read("mine/results.csv"), foreign);
    }
    for (arguments, message) in [
        ("missing", "cannot read missing"),
        ("mine", "no instances"),
        ("examples --algorithms best", "town has auto"),
        ("examples --shard 5/4", "no shard 5 of 4"),
        ("examples --agents 0..10:5", "at least one agent"),
        ("examples --seeds 9..1", "FIRST..LAST"),
        ("examples -o examples/village.game", "cannot write"),
        ("examples --plot missing/plot.svg", "cannot write"),
    ] {
        holds(&scratch.fails(2, &format!("gridwright batch {arguments}")), message);
    }
}

#[test]
fn a_csv_file_without_a_journal_resumes_beside_the_users_own_files() {
    let scratch = Scratch::new();
    scratch.write("b.maze", "2 1 1\naA\n");
    scratch.write("results/results-by-seed.csv", "seed,seconds\nmean,2\n");
    let saved = "puzzle;file;case;algorithm;seed;status;value;seconds;job;my note\r\n\
                 ghosts;b.maze;1,0;auto;0;optimal;1,00E+00;7,5;jb450d4e7da088c2c;slow\r\n";
    scratch.write("results/results.csv", saved);
    let run = scratch.run("gridwright batch b.maze --seeds 0,1");
    holds(&run.err, "1 of 2 jobs are already done");
    holds(&run.out, "ghosts auto     2        2");
    holds(&scratch.read("results/results.csv"), "ghosts,b.maze,,1,,auto,0,optimal,1,,,7.5,");
    assert_eq!(scratch.read("results/set-aside/results.csv.kept1"), saved);
}

#[test]
fn saving_the_csv_file_during_a_batch_loses_neither_rows_nor_edits() {
    let scratch = Scratch::new();
    let limits = gridwright::Limits::new().nodes(1000).threads(1);
    let batch =
        gridwright::batch::Batch::new([scratch.path("examples/corridor.maze")]).seeds(0..5).limits(limits);
    let run = batch.open(scratch.path("results")).unwrap();
    let saves = [
        "cp results/results.csv stale && cp stale copy && mv copy results/results.csv",
        "mv stale results/results.csv",
        "rm results/results.csv",
        "true",
        "echo 'my note' >> results/results.csv",
    ];
    run.execute(|row| drop(scratch.ok(saves[row.seed as usize]))).unwrap();
    assert_eq!(rows(&scratch, "results"), run.rows());
    assert_eq!((run.rows().len(), run.take_remarks().len()), (5, 1));
    assert!(scratch.read("results/set-aside/results.csv.kept1").ends_with("my note\n"));
}

#[test]
fn a_spoilt_plan_is_set_aside_a_deleted_one_comes_back_and_drafts_go() {
    let scratch = Scratch::new();
    scratch.write("a;=1.game", endless_game());
    let batch = "gridwright batch *.game --algorithms anneal --node-limit 1e5 --threads 1 --seeds";
    scratch.ok(&format!("{batch} 0..2"));
    let (before, best) = (scratch.read("results/results.csv"), scratch.ok("cat results/plans/*.plan"));
    holds(&before, "a;'=1.game");

    scratch.ok("rm results/plans/*.plan && touch results/plans/.gridwright-draft");
    let err = scratch.run(&format!("{batch} 0..2")).err;
    holds(&err, "is missing");
    holds(&err, "2 of 3 jobs are already done");
    assert_eq!(
        (scratch.read("results/results.csv"), &scratch.ok("cat results/plans/*.plan")),
        (before, &best)
    );
    assert!(!scratch.path("results/plans/.gridwright-draft").exists());

    let edited = best.replace("END", "the end");
    scratch.write(&format!("results/{}", rows(&scratch, "results")[0].best_plan.as_ref().unwrap()), &edited);
    holds(&scratch.run(&format!("{batch} 3")).err, "is kept in results/set-aside");
    assert_eq!(scratch.ok("cat results/set-aside/*.plan.kept1"), edited);
}

#[test]
fn each_objective_keeps_its_own_plans_and_the_tracker_gets_them() {
    let scratch = Scratch::new();
    scratch.ok("cp examples/warehouse.map . && cp examples/warehouse.scen warehouse-random-1.scen");
    let batch = "gridwright batch warehouse-random-1.scen --agents 4,12 --node-limit 2e6 --threads 1";
    scratch.ok(&format!("{batch} && {batch} --objective sum-of-costs --tracker sent.csv"));
    let rows = rows(&scratch, "results");
    assert_eq!(rows.iter().map(|row| &row.best_plan).collect::<HashSet<_>>().len(), 4);
    let check = "gridwright ghosts check --map warehouse.map --scen warehouse-random-1.scen --plan sent.csv";
    for row in &rows[2..] {
        let [agents, sum, bound] = [row.agents.unwrap() as i64, row.value.unwrap(), row.bound.unwrap()];
        assert_eq!((row.sum_of_costs, row.sum_of_costs_bound), (Some(sum as u64), Some(bound as u64)));
        holds(&scratch.read("sent.csv"), &format!("warehouse,random,1,{agents},{bound},{sum},"));
        let checked = |objective| scratch.ok(&format!("{check} --agents {agents} --objective {objective}"));
        assert_eq!(checked("sum-of-costs"), format!("{sum}\n"));
        assert_eq!(checked("makespan-then-costs"), format!("{} {sum}\n", row.makespan.unwrap()));
    }
    holds(
        &scratch.fails(2, &format!("{batch} --tracker results/results.csv")),
        "cannot write the submission",
    );
    assert_eq!(self::rows(&scratch, "results"), rows);
}

#[test]
fn a_job_may_start_from_the_kept_plan_or_stop_within_a_gap() {
    let scratch = Scratch::new();
    scratch.write("hard.game", endless_game());
    let batch = "gridwright batch hard.game examples/warehouse.scen --threads 1 --node-limit";
    scratch.ok(&format!("{batch} 2e5 && {batch} 0 && {batch} 0 --improve && {batch} 2e5 --gap 100"));
    let rows = rows(&scratch, "results");
    for puzzle in 0..2 {
        let [long, short, improved, loose] = [0, 2, 4, 6].map(|job| &rows[job + puzzle]);
        assert!(short.value < long.value && improved.value == long.value, "{rows:#?}");
        assert!(loose.nodes <= long.nodes && loose.gap_limit == Some(100.0));
    }
    assert_eq!(rows[6].stop.as_deref(), Some("gap"));
}

#[test]
fn a_folder_gives_its_course_and_yaml_instances_but_not_its_notes() {
    let scratch = Scratch::new();
    scratch.write("set/a.txt", "1 3\n. . .\n2\n0 0 0 0\n0 1 0 2\n");
    scratch.write(
        "set/b.yaml",
        "map: {dimensions: [3, 1], obstacles: []}\nagents: [{start: [0, 0], goal: [2, 0]}]\n",
    );
    scratch.write("set/c.txt", "1 3\n. . .\n2\n");
    scratch.write("set/README.txt", "Some instances.\n1 2\n3 4\n");
    scratch.write("set/settings.yml", "agents: 3\n");
    scratch.fails(2, "gridwright batch set --threads 1");
    let found: Vec<_> = rows(&scratch, "results").into_iter().map(|row| (row.file, row.value)).collect();
    assert_eq!(
        found,
        [("set/a.txt".into(), Some(1)), ("set/b.yaml".into(), Some(2)), ("set/c.txt".into(), None)]
    );
}

#[test]
fn the_names_of_jobs_never_change() {
    let scratch = Scratch::new();
    scratch.write("a.game", "1 1\n0 0\n.\n0\n");
    scratch.write("b.maze", "2 1 1\naA\n");
    scratch.write("c.map", "height 1\nwidth 2\nmap\n..\n");
    scratch.write("c.scen", "0 c.map 2 1 0 0 1 0 1\n");
    scratch.ok("gridwright batch a.game b.maze c.scen --threads 1");
    let names: Vec<_> = rows(&scratch, "results").into_iter().map(|row| row.job).collect();
    assert_eq!(names, ["j07a69d87f667f632", "jb450d4e7da088c2c", "ja4fe832a2ea565d6"]);
}
