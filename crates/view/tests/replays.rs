//! Replays in every medium, of plans legal and not.

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Limits, Random, Size};
use gridwright_ghosts::format::contest::Cases;
use gridwright_ghosts::{Plan, Puzzle};
use gridwright_town::format::{read_game, read_plan};
use gridwright_town::generate::Recipe;
use gridwright_town::{Action, Game, Move};
use gridwright_view::{GhostsReplay, Replay, Screen, TownReplay};

fn corridor() -> Puzzle {
    Cases::new(Reader::new(&b"5 2 2\naB Ab\n## ##\n"[..])).next().unwrap().unwrap()
}

/// Paths along the top row.
fn along(columns: &[&[u16]]) -> Plan {
    let path = |columns: &&[u16]| columns.iter().map(|&column| Cell::new(0, column)).collect();
    Plan { paths: columns.iter().map(path).collect() }
}

fn chain() -> (Game, Vec<Move>) {
    let game = read_game(Reader::new(&b"2 5\n1 1\n11.22\n....3\n3\n1 1 2\n"[..])).unwrap();
    (game, read_plan(Reader::new(&b"PUT 1 3\nBOMBER 2 5\nPUT 1 3\nEND\n"[..])).unwrap().moves)
}

fn last_frame(replay: &impl Replay) -> String {
    replay.text(Screen::default())(usize::MAX)
}

#[test]
fn each_fault_of_ghosts_ends_the_replay_and_is_told_in_letters() {
    let cases: [(&[&[u16]], usize, &str); 9] = [
        (&[&[0]], 0, "the plan has 1 paths for 2 agents"),
        (&[&[], &[4]], 0, "the path of agent A has 0 cells"),
        (&[&[0, 1], &[4, 4, 4]], 1, "the path of agent A has 2 cells"),
        (&[&[0, 2], &[4, 4, 4]], 0, "step 1: agent A jumps"),
        (&[&[0], &[9]], 0, "agent B begins at [0, 9]"),
        (&[&[0, 0, 0], &[4, 4, 5]], 1, "step 2: agent B walks into the wall"),
        (&[&[0, 1, 2], &[4, 3, 2]], 1, "step 2: agents A and B both stand on [0, 2]"),
        (&[&[0, 1, 2, 3], &[4, 3, 3, 2]], 2, "step 3: agents A and B trade places"),
        (&[&[0, 1], &[4, 4]], 1, "agent A ends at [0, 1]"),
    ];
    let puzzle = corridor();
    for (columns, steps, words) in cases {
        let plan = along(columns);
        let replay = GhostsReplay::new(&puzzle, &plan);
        let fault = replay.fault().unwrap();
        assert!(replay.steps() == steps && fault.starts_with(words), "{} steps, {fault}", replay.steps());
        assert!(replay.svg(steps).contains(words) && replay.html("").contains(words));
        assert!(replay.gif().starts_with(b"GIF89a") && last_frame(&replay).contains("illegal plan"));
    }
}

#[test]
fn text_marks_the_fault_and_needs_no_colour() {
    let (puzzle, plan) = (corridor(), along(&[&[0, 1, 2], &[4, 3, 2]]));
    let replay = GhostsReplay::new(&puzzle, &plan);
    assert_eq!(replay.text(Screen::default())(0), "a B   A b\n####  ####\nstep 0 of 1, 0 of 2 home\n");
    assert_eq!(last_frame(&replay), "  a !!b\n####  ####\nstep 1 of 1, illegal plan\n");
}

#[test]
fn a_town_is_told_move_by_move_in_any_order() {
    let (game, plan) = chain();
    let replay = TownReplay::new(&game, &plan).bounded(Some(1500));
    let mut frame = replay.text(Screen::default());
    assert!(frame(2).starts_with(". . 3!. .\n. . . . .<\nmove 2 of 2: BOMBER 2 5, level 3, -50\n"));
    assert_eq!(
        frame(1),
        ". . 3<. .\n. . . . 3\nmove 1 of 2: PUT 1 3, level 1 > 2 > 3, +124\n\
         score 124 (at most 1,500), stars 1, bombs 1\nnext 1 2 (2 left)\n"
    );
    assert!(replay.fault().unwrap().starts_with("move 3, `PUT 1 3`"));
}

#[test]
fn a_frame_fits_a_small_screen() {
    let game = Recipe { size: Size::new(30, 30), ..Recipe::CLASSIC }.generate(0);
    let replay = TownReplay::new(&game, &[]);
    let frame = replay.text(Screen { colour: false, size: Some(Size::new(12, 25)) })(0);
    assert!(frame.lines().count() < 12 && frame.lines().all(|line| line.len() <= 25), "{frame}");
    assert!(frame.contains("(the top left corner"));
}

#[test]
fn towns_of_any_shape_are_drawn_whatever_is_played() {
    let mut random = Random::new(1);
    for (rows, columns) in [(1, 1), (1, 1000), (200, 2), (7, 7)] {
        let game = Recipe { size: Size::new(rows, columns), filled: 0.5, ..Recipe::CLASSIC }.generate(2);
        let (mut position, mut plan) = (game.start(), Vec::new());
        for _ in 0..3 {
            let mut legal: Vec<Move> = position.legal_moves().collect();
            random.shuffle(&mut legal);
            position.play(legal[0]).unwrap();
            plan.push(legal[0]);
        }
        plan.push(Move { action: Action::Put, cell: Cell::new(u16::MAX, 3) });
        let replay = TownReplay::new(&game, &plan).reviewed_within(Limits::of_nodes(100_000));
        assert_eq!(replay.steps(), 3);
        assert!(replay.svg(3).contains("off the board") && replay.html("").contains("off the board"));
        assert!(replay.gif().starts_with(b"GIF89a"));
    }
}
