//! The contest format: the forms that it accepts, and what it says of the rest.

use gridwright_base::text::{InputError, Reader};
use gridwright_base::{Cell, Grid, Size};
use gridwright_ghosts::format::contest::{Cases, Unwritable, write};
use gridwright_ghosts::{Agent, Algorithm, Maze, Puzzle, solve};

const CLEAN: &str = "6 4 2\n######\n#a  B#\n#A#b##\n######\n";

fn read(text: &str) -> Result<Vec<Puzzle>, InputError> {
    Cases::new(Reader::new(text.as_bytes())).collect()
}

fn redrawn(text: &str) -> String {
    read(text).unwrap().iter().map(|puzzle| write(puzzle).unwrap()).collect()
}

#[test]
fn a_case_is_read_and_solved_by_every_algorithm() {
    let puzzle = &read(CLEAN).unwrap()[0];
    assert_eq!(puzzle.agents()[1], Agent { start: Cell::new(2, 3), goal: Cell::new(1, 4) });
    for &algorithm in Algorithm::ALL {
        assert_eq!(solve(puzzle, algorithm, &Default::default()).value, Some(2));
    }
}

#[test]
fn untidy_files_give_the_clean_cases() {
    let twice = CLEAN.repeat(2);
    for text in [
        format!("{twice}0 0 0\nSample Output\n2\n2\n"),
        format!("1601 - Sample Input\n\n{CLEAN}\n\n{CLEAN}\n"),
        format!("样例输入\n{twice}"),
        twice.replace('\n', " \t\r\n"),
        twice.replace("2\n", "2\n\n"),
        twice.replace("6 4 2", "  6\t4\u{3000} 2"),
        twice.replace("a  B", "a.\u{3000}B"),
        twice.replace(' ', "\u{a0}"),
        twice.trim_end().to_owned(),
    ] {
        assert_eq!(redrawn(&text), twice, "{text}");
    }
}

#[test]
fn trimmed_rows_of_a_maze_without_a_border_are_corridor() {
    assert_eq!(redrawn("3 4 1\n\na#\n\n A\n\n3 2 1\naA\n\n"), "3 4 1\n   \na# \n   \n A \n3 2 1\naA \n   \n");
    assert_eq!(redrawn("3 2 1\n\na#\n A\n"), "3 2 1\na# \n A \n");
}

#[test]
fn twenty_six_ghosts_fit() {
    let text = format!("26 2 26\n{}\n{}\n", String::from_iter('a'..='z'), String::from_iter('A'..='Z'));
    assert_eq!(redrawn(&text), text);
}

#[test]
fn a_refusal_has_its_place_and_cause() {
    let changed = |old, new| CLEAN.replace(old, new);
    for (text, line, column, words) in [
        (changed("a  B", "a B"), 3, 6, "collapsed"),
        (changed("6 4", "4 6"), 1, 1, "exchanged"),
        ("4 3 1\n###\n#a#\n#A#\n###\n".into(), 1, 1, "exchanged"),
        (changed("6 4", "7 4"), 2, 7, "correct the width"),
        (changed("6 4", "5 4"), 2, 6, "6 cells"),
        (changed("6 4", "6 3"), 5, 1, "more rows"),
        (changed("6 4", "6 5") + CLEAN, 5, 7, "4 of its 5 rows"),
        (changed("#A#b", "\n#A#b"), 6, 1, "more rows"),
        (changed("B", " "), 1, 1, "no goal `B`"),
        (changed("a", " "), 1, 1, "no start `a`"),
        (changed("a ", "ab"), 4, 4, "twice"),
        (changed("a ", "ac"), 3, 3, "surplus"),
        (changed("a ", "a\t"), 3, 3, "`\\t`"),
        (changed("4 2", "4 27"), 1, 5, "limit of 26"),
        (changed("4 2", "4 0"), 1, 5, "at least 1"),
        (changed("4 2", "4 x"), 1, 5, "whole number"),
        (changed("4 2", "4 2 1"), 1, 7, "should hold only"),
        (changed("6 4 2\n", ""), 1, 1, "this is a row"),
        ("4097 1 1\n".into(), 1, 1, "limit of 4096"),
        ("4096 4096 1\n".into(), 1, 12, "cut short"),
        ("\n".into(), 1, 1, "empty"),
        ("Sample Input\n".into(), 1, 1, "whole number"),
        ("2 2\n0 0\n..\n..\n1\n1\n".into(), 1, 1, "town solve"),
        ("type octile\nheight 1\n".into(), 2, 1, "--map"),
    ] {
        let error = read(&text).unwrap_err();
        assert_eq!((error.line, error.column), (line, column), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn earlier_cases_come_before_a_refusal_and_nothing_after_it() {
    let text = format!("{CLEAN}6 4\n{CLEAN}");
    let cases: Vec<_> = Cases::new(Reader::new(text.as_bytes())).map(|case| case.is_ok()).collect();
    assert_eq!(cases, [true, false]);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let standing = |count| {
        let agents = (0..count).map(|row| Agent { start: Cell::new(row, 0), goal: Cell::new(row, 0) });
        write(&Puzzle::new(Maze::new(Grid::filled(Size::new(27, 1), true)), agents.collect()).unwrap())
    };
    assert_eq!(standing(1), Err(Unwritable::StartOnGoal(Cell::new(0, 0))));
    assert_eq!(standing(27), Err(Unwritable::TooManyGhosts));
}
