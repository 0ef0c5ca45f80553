//! `generate`, `validate`, `stress`, the judges' protocols, and the manual.

use rustix::process::Signal;

use crate::support::{Run, Scratch, holds, signal};

/// Users keep a seed in place of a file, so these sums must never change.
#[test]
fn a_seed_gives_the_same_file_in_every_release() {
    let scratch = Scratch::new();
    scratch.ok("gridwright ghosts generate --shape halls --as-map -o halls.map");
    let pinned = [
        ("ghosts generate --cases 10", "3272036860 2806"),
        ("ghosts generate --cases 10 --width 5 --height 6", "1916703700 426"),
        ("ghosts generate --cases 10 --shape corridor", "573271257 2806"),
        ("ghosts generate --cases 10 --shape snake", "1571151099 2806"),
        ("ghosts generate --cases 10 --shape loops --ghosts 9", "3191583349 2806"),
        ("ghosts generate --cases 10 --shape halls", "369365466 2806"),
        ("ghosts generate --cases 10 --shape crowded", "3098652404 2806"),
        ("ghosts generate --width 9 --height 8 --hard 400", "2742008068 92"),
        ("ghosts generate --map halls.map --agents 50", "345743144 1950"),
        ("town generate", "1972621606 2055"),
        ("town generate --preset crowded --walls 0.1", "3977174685 1685"),
    ];
    for (command, sum) in pinned {
        holds(&format!("{command}: {}", scratch.ok(&format!("gridwright {command} --seed 7 | cksum"))), sum);
    }
}

#[test]
fn a_generated_map_and_scenario_can_be_solved() {
    let scratch = Scratch::new();
    scratch.ok("gridwright ghosts generate --shape halls --as-map -o 'a b.map'");
    scratch.ok("gridwright ghosts generate --map 'a b.map' --agents 3 -o a.scen");
    holds(&scratch.ok("gridwright ghosts solve --map 'a b.map' --scen a.scen --json"), "optimal");
}

#[test]
fn an_impossible_recipe_is_refused_and_writes_nothing() {
    let scratch = Scratch::new();
    holds(&scratch.fails(2, "gridwright ghosts generate --width 4 --height 4 -o out"), "no room");
    holds(&scratch.fails(2, "gridwright ghosts generate --shape halls --hard -o out"), "promises");
    holds(&scratch.fails(2, "gridwright town generate --weights 0,0 -o out"), "not all 0");
    holds(&scratch.fails(2, "gridwright town generate --filled 30 -o out"), "from 0 to 1");
    assert_eq!(scratch.names("."), [""; 0]);
}

#[test]
fn a_test_set_has_its_answers_and_replaces_nothing() {
    let scratch = Scratch::new();
    assert!(!scratch.ok("gridwright ghosts generate --tests set").contains("none"));
    scratch
        .ok("for test in set/*.in; do gridwright ghosts solve $test | cmp - ${test%in}ans || exit 1; done");
    holds(&scratch.fails(2, "gridwright ghosts generate --tests set --seed 1"), "not empty");
}

#[test]
fn validate_tells_a_fault_from_a_missing_file() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("gridwright ghosts validate examples/corridor.maze"), "valid\n");
    holds(&scratch.fails(1, "gridwright town validate examples/corridor.maze"), "gridwright ghosts");
    scratch.fails(2, "gridwright ghosts validate absent");
    scratch.fails(42, "gridwright town validate --kattis < examples/village.game");
    scratch.fails(43, "gridwright ghosts validate --kattis < examples/three-cases.maze");
}

fn town_test() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in", "1 3\n0 1\n11.\n2\n1 3\n");
    scratch.write("ans", "124 100 90 24 20 10 9 8 7\n");
    scratch.write("full", "PUT 1 3\nPUT 1 1\nEND\n");
    scratch.write("part", "PUT 1 3\nEND\n");
    scratch.write("junk", b"<\x1b\xe9&\n");
    scratch
}

#[test]
fn the_testlib_protocol_has_its_statuses_and_reports() {
    let scratch = town_test();
    let check =
        |status, arguments: &str| scratch.fails(status, &format!("gridwright town check {arguments}"));
    assert_eq!(check(0, "--testlib in full ans"), "ok score 124, grade 10 of 10\n");
    assert_eq!(check(7, "--testlib --testset tests in part ans"), "points 7.0 score 24, grade 7 of 10\n");
    holds(&check(1, "--testlib in absent ans"), "wrong answer ");
    for arguments in
        ["", "in full", "absent full ans", "in full junk", "in full ans no/report", "in full ans r -x"]
    {
        holds(&check(3, &format!("--testlib {arguments}")), "FAIL ");
    }
    check(7, "--full-marks 1 --testlib in part ans report -appes");
    holds(&scratch.read("report"), r#"<result outcome = "points" points = "0.7">0.7 score 24"#);
    check(1, "--testlib in junk ans report -APPES");
    holds(
        &scratch.read("report"),
        r#"<result outcome = "wrong-answer">line 1, column 1: `&lt;&#65533;&#65533;&amp;`"#,
    );
    scratch.fails(2, "gridwright ghosts check --map m --scen s --testlib in full ans");
}

#[test]
fn the_kattis_protocol_scores_only_what_it_accepts() {
    let scratch = town_test();
    scratch.ok("mkdir part.d junk.d ghosts.d; echo 5 > five");
    scratch.fails(42, "gridwright town check --kattis in ans part.d/ --flag < part");
    assert_eq!(scratch.read("part.d/score.txt"), "7.0\n");
    scratch.fails(43, "gridwright town check --kattis in ans junk.d/ < junk");
    scratch.fails(42, "gridwright ghosts check --kattis examples/corridor.maze five ghosts.d < five");
    assert!(["junk.d", "ghosts.d"].iter().all(|folder| scratch.names(folder) == ["judgemessage.txt"]));
    scratch.fails(2, "gridwright town check --kattis in junk junk.d/ < full");
    scratch.fails(2, "gridwright town check --kattis in ans absent/ < full");
}

#[test]
fn check_holds_claims_to_the_rules() {
    let scratch = town_test();
    let check =
        |claims| format!("echo {claims} | gridwright town check in --plan full --claims - --thresholds ans");
    assert_eq!(scratch.ok(&check("24 124")), "124\ngrade 10 of 10\n");
    holds(&scratch.fails(1, &check("4 104")), "the merge is missed");
    holds(&scratch.fails(1, &check("20 20")), "no points of its own");
    holds(&scratch.fails(1, &check("20 120")), "No known slip");
    holds(&scratch.fails(1, &check("24 100")), "not the total");
    holds(&scratch.fails(1, &check("24 -9223372036854775808")), "No known slip");
    holds(&scratch.fails(1, &check("24")), "move 2, `PUT 1 1`: the score is 124, but no score is claimed");
}

#[test]
fn stress_passes_our_own_solvers_and_saves_a_failure() {
    let scratch = Scratch::new();
    holds(
        &scratch.ok("gridwright ghosts stress --runs 6 --save kept -- gridwright ghosts solve"),
        "No fault",
    );
    let town = "gridwright town stress --runs 3 --compare tight --our-time 0.01";
    holds(&scratch.ok(&format!("{town} -- gridwright town solve --algorithm greedy")), "\ntight ");
    assert_eq!(scratch.names("."), [""; 0]);
    scratch.fails(1, "gridwright ghosts stress --save kept -- cat");
    scratch.ok("gridwright ghosts validate kept");
    holds(&scratch.fails(2, "gridwright ghosts stress -- 'cat -n'"), "no shell");
    let missing = scratch.fails(2, "gridwright ghosts stress -- ./absent");
    assert!(missing.contains("is missing") && !missing.contains("shell"), "{missing}");
    holds(&scratch.fails(2, "gridwright ghosts stress -- kept"), "write `./kept`");
}

#[test]
fn stress_holds_a_right_program_to_the_judges_limits() {
    let scratch = Scratch::new();
    let run = scratch
        .run("gridwright ghosts stress --runs 1 --judge-memory 1M --save heavy -- gridwright ghosts solve");
    assert_eq!(run.status, 1);
    holds(&run.out, "Too much memory");
    assert_eq!(scratch.read("heavy").matches("16 16 3").count(), 8);
    holds(&scratch.run("gridwright ghosts stress --runs 1 --judge-time 0.001 -- gridwright ghosts solve --algorithm bfs").out, "Too slow");
}

#[test]
fn stress_gives_named_files_and_spares_the_users_own() {
    let scratch = Scratch::new();
    scratch.write("in.txt", "mine");
    scratch.write("solve.sh", "gridwright ghosts solve in.txt > out.txt");
    let stress = "gridwright ghosts stress --runs 2 --max-side 6";
    holds(
        &scratch.ok(&format!("{stress} --input-file in.txt --output-file out.txt -- sh solve.sh")),
        "No fault",
    );
    assert_eq!(
        (scratch.names("."), scratch.read("in.txt")),
        (vec!["in.txt".into(), "solve.sh".into()], "mine".into())
    );
    scratch.fails(2, &format!("{stress} --input-file ../in.txt -- sh solve.sh"));
}

#[test]
fn stress_shrinks_the_users_own_input() {
    let scratch = Scratch::new();
    scratch.ok("gridwright ghosts generate --shape loops --width 8 --height 8 --cases 3 -o own; sed 's/$/\r/' own > dos");
    holds(
        &scratch.ok("gridwright ghosts stress --input own -- gridwright ghosts solve"),
        "No fault in the file's 3",
    );
    scratch.fails(1, "gridwright ghosts stress --input own --save small -- sh -c 'cat >&2; echo 0'");
    assert!(scratch.read("small").len() < 40);
    holds(&scratch.fails(2, "gridwright ghosts stress --input own --save own -- cat"), "would replace");
    holds(
        &scratch
            .run("gridwright ghosts stress --input dos -- sh -c \"tr '\r' x | gridwright ghosts solve\"")
            .out,
        "as it is saved",
    );
    holds(
        &scratch
            .run("gridwright town stress --input examples/valley.game -- sh -c 'cat >&2; echo PUT 9 9'")
            .out,
        "input:\n\n1 1\n",
    );
}

#[test]
fn each_judge_gets_points_on_its_own_scale() {
    let scratch = town_test();
    let check =
        |status, arguments: &str| scratch.fails(status, &format!("gridwright town check {arguments}"));
    for (judge, points) in [("lemonlime", "0.7"), ("Hydro", "0.7"), ("loj", "70.0")] {
        holds(&check(7, &format!("--judge {judge} in part ans")), &format!("points {points} "));
        holds(&check(0, &format!("--judge {judge} in full ans")), "ok ");
    }
    for (call, score) in [
        ("lemon in part ans 10", "7\n"),
        ("lemonlime in full ans 25", "25\n"),
        ("lemon in junk ans 9", "0\n"),
    ] {
        check(0, &format!("--judge {call} score message"));
        assert_eq!(scratch.read("score"), score);
    }
    check(3, "--judge lemon in part junk 10 score message");
    scratch.ok("mkdir notes");
    check(43, "--judge domjudge in ans notes < part");
    check(42, "--judge domjudge in ans notes < full");
    check(42, "--full-marks 20 --judge kattis in ans notes < part");
    assert_eq!(scratch.read("notes/score.txt"), "14.0\n");
    check(2, "--full-marks 20 --judge loj in part ans");
    holds(&check(2, "--judge uva in part ans"), "lemonlime, loj");
}

#[test]
fn an_interrupted_stress_test_ends_its_program() {
    let scratch = Scratch::new();
    scratch.ok("mkfifo started");
    let stress = scratch
        .spawn("gridwright ghosts stress --time-limit inf -- sh -c 'echo $$ > started; exec sleep 600'");
    let program = scratch.read("started");
    signal(&stress, Signal::INT);
    assert_eq!(Run::from(stress.wait_with_output().unwrap()).status, 130);
    assert_ne!(scratch.run(&format!("kill -0 {program}")).status, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_does_not_outlive_a_command_that_is_killed() {
    let scratch = Scratch::new();
    scratch.ok("mkfifo started ended");
    scratch.write("program", "exec 3> ended; echo > started; sleep 20 3>&-; echo survived >&3");
    let mut stress = scratch.spawn("gridwright ghosts stress --time-limit inf -- sh program");
    std::thread::scope(|scope| {
        let last_words = scope.spawn(|| scratch.read("ended"));
        scratch.read("started");
        signal(&stress, Signal::KILL);
        assert_eq!(last_words.join().unwrap(), "");
    });
    stress.wait().unwrap();
}

#[test]
fn the_manual_and_completions_reach_every_option() {
    let scratch = Scratch::new();
    let page = scratch.ok("gridwright man");
    holds(&page, ".SH \"GRIDWRIGHT TOWN STRESS\"");
    holds(&page, r"\-\-our\-time");
    for shell in ["bash", "zsh", "fish"] {
        holds(&scratch.ok(&format!("gridwright completions {shell}")), "our-time");
    }
}
