//! `--objective`, `--improve`, `--certificate` and `--gap`.

use gridwright::ghosts::Generator;

use crate::support::{Scratch, holds, json};

const WAREHOUSE: &str = "--map examples/warehouse.map --scen examples/warehouse.scen --agents 10";
const SUM: &str = "--objective sum-of-costs";

/// A crowd whose least sum of costs no short search proves.
fn with_crowd() -> Scratch {
    let (scratch, generator) = (Scratch::new(), Generator::new().shape("halls".parse().unwrap()));
    scratch.write("crowd", generator.size(10, 10).agents(24).generate(1).unwrap().to_contest().unwrap());
    scratch
}

#[test]
fn the_answer_status_and_bound_speak_of_the_objective() {
    let scratch = Scratch::new();
    let solve = |objective: &str| {
        json(&scratch.ok(&format!("gridwright ghosts solve {WAREHOUSE} --json --objective {objective}")))
    };
    let [makespan, sum, both] = ["makespan", "sum-of-costs", "makespan-then-costs"].map(solve);
    assert_eq!(
        (&sum["status"], &sum["bound"], &sum["sum_of_costs_bound"]),
        (&"optimal".into(), &sum["sum_of_costs"], &sum["sum_of_costs"])
    );
    assert_eq!((&both["makespan"], &both["bound"]), (&makespan["makespan"], &makespan["makespan"]));
    assert!([&sum, &both, &makespan].map(|result| result["sum_of_costs"].as_u64().unwrap()).is_sorted());
    assert_eq!(
        scratch.ok(&format!("gridwright ghosts solve {WAREHOUSE} {SUM}")),
        format!("{}\n", sum["sum_of_costs"])
    );
    assert_eq!(
        scratch.ok(&format!("gridwright ghosts solve examples/three-cases.maze {SUM}")).lines().last(),
        Some("-1")
    );
}

#[test]
fn makespan_then_costs_says_whether_the_sum_is_proved_and_heeds_a_gap() {
    let scratch = with_crowd();
    let solve = "gridwright ghosts solve --objective makespan-then-costs --threads 1 --node-limit 1e7";
    holds(&scratch.run(&format!("{solve} examples/corridor.maze")).err, "sum of costs 9 (proved the least");
    let loose = json(&scratch.ok(&format!("{solve} crowd --json --gap 1000")));
    assert_eq!([&loose["tie_status"], &loose["stop"]], ["feasible", "gap"]);
    assert!(loose["tie_bound"].as_u64().unwrap() < loose["sum_of_costs"].as_u64().unwrap());
}

#[test]
fn a_plan_is_improved_in_its_own_file_and_an_illegal_one_is_left_alone() {
    let scratch = with_crowd();
    let solve = format!("gridwright ghosts solve crowd {SUM} --json -o plan");
    let sum = || json(&scratch.read("plan"))["sum_of_costs"].as_u64().unwrap();
    scratch.ok("gridwright ghosts solve crowd --json --node-limit 20000 -o plan");
    let first = sum();
    scratch.ok(&format!("{solve} --improve plan --node-limit 300000"));
    let improved = sum();
    scratch.ok(&format!("{solve} --improve plan --node-limit 1"));
    assert!(improved < first && sum() == improved);

    let before = scratch.read("plan");
    holds(
        &scratch.fails(2, "gridwright ghosts solve examples/corridor.maze --improve plan --json -o plan"),
        "cannot be improved",
    );
    assert_eq!(scratch.read("plan"), before);
}

#[test]
fn improving_a_file_in_place_makes_it_if_need_be_and_never_drops_a_plan() {
    let scratch = with_crowd();
    let solve = |agents: u32| {
        format!(
            "gridwright ghosts solve --map examples/warehouse.map --scen examples/warehouse.scen --agents {agents}"
        )
    };
    scratch.ok(&format!("{} --format tracker --improve sent -o sent", solve(2)));
    let both = scratch.read("sent") + &scratch.ok(&format!("{} --format tracker", solve(3)));
    holds(&scratch.fails(2, &format!("{} --improve sent -o sent", solve(2))), "only the answer");
    scratch.write("sent", &both);
    holds(&scratch.fails(2, &format!("{} --format tracker --improve sent -o sent", solve(2))), "other plans");
    scratch.ok(&format!("{} --format tracker --improve sent -o better", solve(2)));
    assert_eq!(scratch.read("sent"), both);
}

#[test]
fn a_certificate_proves_its_bound_and_a_forged_one_proves_no_more_than_is_true() {
    let scratch = with_crowd();
    scratch.ok(&format!(
        "gridwright ghosts solve crowd {SUM} --json --node-limit 500000 -o plan --certificate prices"
    ));
    let result = json(&scratch.read("plan"));
    let bound = |file: &str| -> u64 {
        let line = scratch.ok(&format!("gridwright ghosts check crowd --certificate {file}"));
        line.trim().strip_prefix("at least ").unwrap().parse().unwrap()
    };
    let mut prices = json(&scratch.read("prices"));
    scratch.write("pretty", format!("\u{feff}{prices:#}").replace('\n', "\r\n"));
    prices["step"] = 1.into();
    scratch.write("forged", prices.to_string());
    scratch
        .write("none", r#"{"format":"gridwright-certificate","version":1,"step":1,"cells":[],"edges":[]}"#);
    assert!(bound("none") < bound("prices") && bound("prices") <= result["bound"].as_u64().unwrap());
    assert!(
        bound("pretty") == bound("prices") && bound("forged") <= result["sum_of_costs"].as_u64().unwrap()
    );
    scratch.write("titled", format!("My prices\n\n{}", scratch.read("prices")));
    let [plain, titled] =
        ["prices", "titled"].map(|file| format!("gridwright ghosts check crowd --certificate {file}"));
    assert_eq!(scratch.ok(&titled), scratch.ok(&plain));
    let both = scratch.ok("gridwright ghosts check crowd --plan plan --certificate prices");
    assert_eq!(both, format!("{} (at least {})\n", result["sum_of_costs"], bound("prices")));

    prices["version"] = 2.into();
    scratch.write("later", prices.to_string());
    holds(&scratch.fails(2, "gridwright ghosts check crowd --certificate later"), "version 2");
    holds(
        &scratch.fails(2, "gridwright ghosts solve crowd --certificate prices"),
        "--objective sum-of-costs",
    );
    holds(
        &scratch.fails(
            2,
            &format!("gridwright ghosts solve examples/three-cases.maze {SUM} --certificate prices"),
        ),
        "one case",
    );
}

#[test]
fn a_gap_ends_the_search_of_either_puzzle_without_a_claim_of_proof() {
    let scratch = with_crowd();
    // In a tree the first plan is far longer than any bound.
    scratch.ok("gridwright ghosts generate --width 10 --height 10 --ghosts 12 --seed 2 -o tree");
    for (line, key) in [
        (format!("ghosts solve crowd {SUM}"), "sum_of_costs"),
        ("ghosts solve tree".to_owned(), "makespan"),
        ("town solve examples/valley.game".to_owned(), "score"),
    ] {
        let percent = if key == "score" { 95.0 } else { 2000.0 };
        let result = json(
            &scratch.ok(&format!("gridwright {line} --json --threads 1 --node-limit 1e8 --gap {percent}")),
        );
        let [value, bound] = [key, "bound"].map(|key| result[key].as_f64().unwrap());
        assert_eq!([&result["status"], &result["stop"]], ["feasible", "gap"], "{line}");
        assert!((value - bound).abs() <= bound * percent / 100.0);
    }
}
