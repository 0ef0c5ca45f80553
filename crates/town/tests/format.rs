//! Game and plan files, as people save them.

use gridwright_base::text::{InputError, Reader};
use gridwright_town::format::{PlanFile, game_text, read_game, read_plan, write_plan};
use gridwright_town::generate::{PRESETS, Recipe};
use gridwright_town::{Game, Level};

const CLEAN: &str = "2 4\n3 1\n1..9\n.22.\n3\n2 1 7\n";

fn game(text: &str) -> Result<Game, InputError> {
    read_game(Reader::new(text.as_bytes()))
}

fn plan(text: &str) -> PlanFile {
    read_plan(Reader::new(text.as_bytes())).unwrap()
}

#[test]
fn a_game_is_read_field_by_field() {
    let game = game(CLEAN).unwrap();
    assert_eq!((game.board.size().rows, game.stars, game.bombs), (2, 3, 1));
    assert_eq!(game.board.values(), [1, 0, 0, 9, 0, 2, 2, 0].map(Level::new));
    assert_eq!(game.queue, [2, 1, 7].map(|level| Level::new(level).unwrap()));
}

#[test]
fn every_accepted_form_gives_the_clean_game() {
    let forms = [
        format!("10\n{CLEAN}"),
        format!("Sample Input 1\n\n{CLEAN}"),
        format!("输入样例 #1\n4\n{CLEAN}"),
        format!("\u{feff}{}\x1a", CLEAN.replace('\n', " \r\n\r\n")),
        CLEAN.replace('.', "0"),
        CLEAN.replace(' ', "\t\u{a0}\u{3000}"),
        CLEAN.replace("1..9", " 1 . 0\t9"),
        CLEAN.replace("2 1 7\n", "2,1,\n\n7"),
        CLEAN.replace("2 1 7", "2，1, 7,"),
    ];
    for form in forms {
        assert_eq!(game(&form), game(CLEAN), "{form:?}");
    }
    assert_eq!(game("1 1\n0 0\n.\n0").unwrap().queue, []);
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let changed = |from, to| CLEAN.replacen(from, to, 1);
    let cases = [
        (String::new(), 1, 1, "empty"),
        ("Sample Input\n".into(), 1, 1, "number of rows"),
        ("2 4\n3 1\n1..9".into(), 3, 5, "ends before row 2 of 2"),
        ("2 4\n3 1\n1..9\n.22.\n".into(), 4, 5, "ends before the queue's length"),
        (changed("2 4", "4 2"), 3, 5, "exchanged"),
        (changed("2 4", "0 4"), 1, 1, "at least one row"),
        (changed("2 4", "-2 4"), 1, 1, "whole number"),
        (changed("2 4", "2 1001"), 1, 3, "limit of 1000"),
        (changed("3 1", "3"), 2, 2, "bombs is missing"),
        (changed("3 1", "10000001 1"), 2, 1, "limit of 10000000"),
        (changed(".22.", ".22"), 4, 4, "row 2 has 3 cells"),
        (changed(".22.", ".2x."), 4, 3, "not 'x'"),
        (changed(".22.", ". 10 ."), 4, 3, "not `10`"),
        (changed("3\n2", "99999999999999999999999\n2"), 5, 1, "limit"),
        (changed("3\n2", "2"), 5, 3, "only the queue's length"),
        (changed("2 1 7", "2 1"), 6, 4, "after 2 of the 3"),
        (changed("2 1 7", "2 1 7 1"), 6, 7, "longer than the 3"),
        (changed("2 1 7", "2 0 7"), 6, 3, "from 1 to 9"),
        (changed("2 1 7", "217"), 6, 1, "put spaces"),
        (changed("2 1 7", "2 1 7\nSample Output"), 7, 1, "after the queue"),
        ("5 4 1\n#####\n".into(), 1, 1, "gridwright ghosts"),
        ("type octile\nheight 3\n".into(), 2, 1, "gridwright ghosts"),
        ("PUT 1 2\nEND\n".into(), 1, 1, "a plan"),
    ];
    for (text, line, column, cause) in cases {
        let error = game(&text).unwrap_err();
        assert!(
            (error.line, error.column) == (line, column) && error.to_string().contains(cause),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn written_games_are_read_back() {
    let empty = Recipe { queue: 0, ..Recipe::CLASSIC };
    for original in
        PRESETS.map(|preset| preset.recipe).iter().chain([&empty]).map(|recipe| recipe.generate(3))
    {
        assert_eq!(read_game(Reader::new(game_text(&original).as_bytes())), Ok(original));
    }
}

#[test]
fn a_plan_is_read_with_its_lines_and_written_clean() {
    let file = plan("\n PUT 1\t2 \r\n\r\nSTAR 30 4\nBOMBER 1 1\nEND\n\n");
    assert_eq!((&file.lines[..], file.fault), (&[2, 4, 5][..], None));
    let mut text = Vec::new();
    write_plan(&file.moves, &mut text).unwrap();
    assert_eq!(text, b"PUT 1 2\nSTAR 30 4\nBOMBER 1 1\nEND\n");
}

#[test]
fn a_faulty_plan_keeps_the_moves_before_the_fault() {
    let cases = [
        ("", 1, "does not finish with `END`"),
        ("put 1 2\nEND", 2, "the spelling is `PUT`"),
        ("BOMB 1 2\nEND", 2, "the spelling is `BOMBER`"),
        ("end", 2, "the spelling is `END`"),
        ("1 2\nEND", 2, "a line starts with"),
        ("PUT 1\nEND", 2, "the column is missing"),
        ("PUT 1 2 3\nEND", 2, "one move"),
        ("PUT 0 2\nEND", 2, "counted from 1"),
        ("PUT 1 -2\nEND", 2, "whole number"),
        ("PUT 65537 1\nEND", 2, "off the board"),
        ("END 824", 2, "nothing may follow"),
        ("END\nPUT 1 2", 3, "nothing may follow"),
    ];
    for (rest, line, cause) in cases {
        let file = plan(&format!("STAR 1 1\n{rest}"));
        let fault = file.fault.unwrap();
        assert!(
            file.moves.len() == 1 && fault.line == line && fault.to_string().contains(cause),
            "{rest:?}: {fault}"
        );
    }
}
