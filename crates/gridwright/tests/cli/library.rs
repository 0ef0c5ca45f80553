//! The library gives what the command gives.

use gridwright::Input;
use gridwright::ghosts::{Generator, Options, Plans, Puzzle};
use gridwright::town::{self, Game};

use crate::support::{Scratch, repository};

#[test]
fn pictures_are_the_commands() {
    let scratch = Scratch::new();
    scratch.write("moves", "PUT 1 2\nPUT 1 3\nEND\n");
    scratch.ok("gridwright ghosts solve examples/corridor.maze --json -o paths");
    let file = |name| Input::file(scratch.path(name)).unwrap();
    let (game, moves) =
        (Game::read(file("examples/village.game")).unwrap(), town::read_plan(file("moves")).unwrap());
    let puzzle = Puzzle::read(file("examples/corridor.maze")).unwrap();
    let plan = Plans::new(file("paths")).unwrap().next_for(&puzzle).unwrap().unwrap().unwrap();

    scratch.ok("view='gridwright ghosts view examples/corridor.maze --plan paths'; $view --step 2 -o a.svg && $view -o a.gif");
    assert_eq!(puzzle.replay_svg(&plan, 2), scratch.read("a.svg"));
    assert!(puzzle.replay_gif(&plan) == std::fs::read(scratch.path("a.gif")).unwrap());
    // The command adds a bound to a town's pictures.
    assert_ne!(game.replay_svg(&moves, 1), game.replay_svg(&moves, 2));
    assert_eq!(game.replay_svg(&moves, 2), game.replay_svg(&moves, usize::MAX));
    assert!(game.replay_gif(&moves).starts_with(b"GIF89a"));
}

#[test]
fn a_hard_case_is_longer_and_still_valid() {
    let generator = Generator::new().size(9, 9);
    let (plain, hard) = (generator.generate(1).unwrap(), generator.generate_hard(1, 40).unwrap());
    let answer = |puzzle: &Puzzle| puzzle.solve(Options::new(), &Default::default()).value();
    assert!(answer(&hard) > answer(&plain));
    let text = hard.to_contest().unwrap();
    assert!(Puzzle::validate("hard", format!("{text}0 0 0\n").as_bytes()).is_empty());
    assert_eq!(Puzzle::validate("hard", text.as_bytes())[0].place().unwrap().file, "hard");
    assert!(generator.size(2, 9).generate_maze(1).is_err());
}

#[test]
fn the_command_reaches_the_rules_formats_and_solvers_only_through_the_library() {
    let pattern = repository().join("crates/gridwright/src/cli/**/*.rs");
    let files: Vec<_> = glob::glob(pattern.to_str().unwrap()).unwrap().map(Result::unwrap).collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        for way_round in ["gridwright_base", "gridwright_ghosts", "gridwright_town", ".inner."] {
            assert!(!text.contains(way_round), "{} uses {way_round}", file.display());
        }
    }
}

#[test]
fn a_checked_plan_keeps_what_is_legal_and_places_its_fault() {
    let game = Game::new(&[[1, 1, 0]], &[1, 1], 0, 0).unwrap();
    let checked = |text| {
        let plan = town::CheckedPlan::read(Input::text(text), &game).unwrap();
        assert_eq!((plan.moves().len(), plan.score()), (1, 24), "{text}");
        (plan.fault().map(|fault| fault.place().unwrap().line), plan.is_accepted())
    };
    assert_eq!(checked("PUT 1 3\nEND\n"), (None, true));
    assert_eq!(checked(r#"{"plan": ["PUT 1 3", "END"]}"#), (None, false));
    assert_eq!(checked("PUT 1 3\n"), (Some(1), false));
    assert_eq!(checked("PUT 1 3\nPUT 1 3\nEND\n"), (Some(2), false));
    assert_eq!(checked("PUT 1 3\nPTU 1 1\nEND\n"), (Some(2), false));
    assert!(game.score_bound() >= 28);
}
