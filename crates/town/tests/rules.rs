//! The plain rules, case by case.

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Random, Size};
use gridwright_town::format::{read_game, read_plan};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Game, Illegal, Level, Move, Points, Position};

/// A game with one star and one bomb. Slashes part the rows.
fn game(board: &str, queue: &str) -> Game {
    let rows: Vec<&str> = board.split('/').collect();
    let (columns, tiles) = (rows[0].len(), queue.split_whitespace().count());
    let text = format!("{} {columns}\n1 1\n{}\n{tiles}\n{queue}", rows.len(), rows.join("\n"));
    read_game(Reader::new(text.as_bytes())).unwrap()
}

fn moves(plan: &str) -> Vec<Move> {
    let file = read_plan(Reader::new(format!("{}\nEND", plan.replace(',', "\n")).as_bytes())).unwrap();
    assert_eq!(file.fault, None);
    file.moves
}

fn picture(position: &Position) -> String {
    let letter = |cell: &Option<Level>| cell.map_or(".".into(), |level| level.to_string());
    position.board().rows().map(|row| row.iter().map(letter).collect()).collect::<Vec<String>>().join("/")
}

#[test]
fn moves_give_these_boards_and_points() {
    let cases = [
        ("a star earns its level and the merge", "22.", "", "STAR 1 3", "..3", 120),
        ("a starting group stays", "111..", "1", "PUT 1 5", "111.1", 4),
        ("whatever is played", "111..", "2", "PUT 1 5", "111.2", 20),
        ("until a move joins it", "111..", "1", "PUT 1 4", "...2.", 24),
        ("level 5 is not five times level 4", "44.", "4", "PUT 1 3", "..5", 2000),
        ("a bomb makes room", "121", "1", "BOMBER 1 2,PUT 1 2", ".2.", 14),
        ("corners do not touch", "1./.1/1.", "1", "PUT 1 2", ".2/../1.", 24),
        ("four merge into one", "1.11", "1", "PUT 1 2", ".2..", 24),
        ("a chain stays on its cell", "11.22", "1", "PUT 1 3", "..3..", 124),
        ("a chain skips no level", "11.33", "1", "PUT 1 3", "..233", 24),
        (
            "a chain of four",
            "..1../..1../22.33/..4../..4..",
            "1",
            "PUT 3 3",
            "...../...../..5../...../.....",
            2124,
        ),
        ("a star takes the highest level", "11.22", "", "STAR 1 3", "113..", 120),
        ("so it sets off no chain", "33./..2/1.2", "", "STAR 2 2", ".../.42/1.2", 600),
        ("a star without a merge is level 1", "2.3", "", "STAR 1 2", "213", 4),
        ("level 9 never merges", "99.", "9", "PUT 1 3", "999", 500_000),
        ("nor does a star merge it", "99.", "", "STAR 1 3", "991", 4),
        ("a chain stops at level 9", "88.99", "8", "PUT 1 3", "..999", 600_000),
        ("a bomb costs half", "5.", "", "BOMBER 1 1", "..", -750),
    ];
    for (rule, board, queue, plan, after, points) in cases {
        let game = game(board, queue);
        let position = game.replay(&moves(plan)).unwrap();
        assert_eq!((picture(&position).as_str(), position.score()), (after, points), "{rule}");
    }
}

#[test]
fn the_point_table_decides_the_score() {
    let odd = Points::new([1, 1, 1, 7, 0, 1, 1, 1, 1]).unwrap();
    for (points, plan, score) in
        [(Points::GEOMETRIC, "PUT 1 3", 3000), (odd, "PUT 1 3", 7), (odd, "BOMBER 1 1", -3)]
    {
        assert_eq!(Game { points, ..game("44.", "4") }.replay(&moves(plan)).unwrap().score(), score);
    }
}

#[test]
fn the_first_illegal_move_is_named_with_its_cause() {
    let cases = [
        ("PUT 2 1", 0, Illegal::OffBoard),
        ("STAR 1 5", 0, Illegal::OffBoard),
        ("PUT 1 1", 0, Illegal::Occupied(Level::new(3).unwrap())),
        ("BOMBER 1 2", 0, Illegal::NothingToBomb),
        ("PUT 1 2,PUT 1 3", 1, Illegal::QueueEmpty),
        ("STAR 1 2,STAR 1 3,PUT 9 9", 1, Illegal::NoStar),
        ("BOMBER 1 1,PUT 1 1,BOMBER 1 1", 2, Illegal::NoBomb),
    ];
    for (plan, index, why) in cases {
        let fault = game("3...", "2").replay(&moves(plan)).unwrap_err();
        assert_eq!((fault.index, fault.why), (index, why), "{plan}");
    }
}

#[test]
fn a_chain_reports_the_cells_of_each_merge() {
    let effect = game("11.22", "1").start().play(moves("PUT 1 3")[0]).unwrap();
    let merges: Vec<_> = effect.merges.iter().map(|merge| (merge.level.get(), merge.cells.clone())).collect();
    assert_eq!(
        merges,
        [(1, [1, 0]), (2, [3, 4])]
            .map(|(level, columns)| (level, columns.map(|column| Cell::new(0, column)).to_vec()))
    );
}

#[test]
fn undo_restores_every_position_of_a_game() {
    let recipe = Recipe {
        size: Size::new(3, 4),
        queue: 40,
        weights: weights(&[3, 1]),
        filled: 0.5,
        ..Recipe::CLASSIC
    };
    for seed in 0..50 {
        let (game, mut random) = (recipe.generate(seed), Random::new(seed));
        let mut position = game.start();
        let mut history = Vec::new();
        while let legal @ [_, ..] = &position.legal_moves().collect::<Vec<_>>()[..] {
            let (played, before) = (random.pick(legal), (position.remainder(), position.score()));
            history.push((played, position.play(played).unwrap(), before));
        }
        for (played, effect, before) in history.into_iter().rev() {
            position.undo(played, &effect);
            assert_eq!((position.remainder(), position.score()), before);
        }
    }
}
