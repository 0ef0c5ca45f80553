use gridwright_judge::town::{BadPlan, Fault, Finding, Stress, text_of, validate};
use gridwright_town::Points;
use libtest_mimic::Trial;

use crate::{AMPLE, program, trial};

const STRESS: Stress = Stress { seed: 0, points: Points::CONTEST, claims: true, patience: AMPLE };

pub fn trials() -> Vec<Trial> {
    let slips = [
        ("geometric", "five times"),
        ("no-chain", "chain stops"),
        ("dear-bombs", "not half"),
        ("high-stars", "one level too high"),
        ("high-stars+boards", "one level too high"),
    ];
    let slips = slips.map(|(mistake, slip)| {
        trial(format!("town::names::{mistake}"), move || {
            let report = caught(STRESS, mistake).to_string();
            let (_, causes) = report.split_once("Likely cause: ").expect(&report);
            assert!(causes.contains(slip) && causes.lines().count() == 1, "{report}");
        })
    });
    let others = [
        trial("town::an_illegal_plan_is_shrunk", an_illegal_plan_is_shrunk),
        trial("town::a_misspelt_move_is_shown", a_misspelt_move_is_shown),
        trial("town::a_right_simulator_passes", a_right_simulator_passes),
    ];
    slips.into_iter().chain(others).collect()
}

fn caught(stress: Stress, mistake: &str) -> Box<Finding> {
    let program = program("town", mistake);
    let finding = stress.games().take(100).find_map(|game| stress.play(&program, &game).unwrap().err());
    let finding = finding.expect("the mistake is caught");
    let game = &finding.0.input;
    assert!(finding.0.is_minimal && game.board.size().area() <= 9 && game.queue.len() <= 9, "{finding}");
    assert_eq!(validate(text_of(game).as_bytes()), []);
    finding
}

fn an_illegal_plan_is_shrunk() {
    let finding = caught(Stress { claims: false, ..STRESS }, "pairs-merge");
    assert!(matches!(finding.0.failure, Fault::Plan(BadPlan::Illegal(_), _)), "{finding}");
    assert!(finding.to_string().contains("already holds a building"), "{finding}");
}

fn a_misspelt_move_is_shown() {
    let report = caught(STRESS, "spelling").to_string();
    assert!(report.contains("the spelling is `BOMBER`\n  BOMB 1 1"), "{report}");
}

fn a_right_simulator_passes() {
    for (points, mistake) in [(Points::CONTEST, "boards"), (Points::GEOMETRIC, "geometric")] {
        let (stress, program) = (Stress { points, ..STRESS }, program("town", mistake));
        let scores = stress.games().take(60).map(|game| stress.play(&program, &game).unwrap().unwrap());
        assert!(scores.max() > Some(500_000));
    }
}
