//! Validating test files, and the verdicts of the two checkers.

use gridwright_base::Random;
use gridwright_base::text::{InputError, Reader};
use gridwright_judge::checker::{Test, Verdict};
use gridwright_judge::{ghosts, town};
use gridwright_town::Points;
use gridwright_town::generate::PRESETS;

const CASE: &str = "7 4 2\n#######\n#aB Ab#\n### ###\n#######\n";
const MAZES: &str = "7 4 2\n#######\n#aB Ab#\n### ###\n#######\n4 4 1\n####\n#aA#\n####\n####\n0 0 0\n";
const GAME: &str = "1 3\n0 1\n11.\n2\n1 3\n";
/// It scores 124 in `GAME`.
const PLAN: &str = "PUT 1 3\nPUT 1 1\nEND\n";

#[track_caller]
fn assert_faults(found: Vec<InputError>, wanted: &[(usize, usize, &str)]) {
    let fits = |(error, (line, column, cause)): (&InputError, &(usize, usize, &str))| {
        (error.line, error.column) == (*line, *column) && error.cause.contains(cause)
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

#[test]
fn each_broken_promise_is_named_where_it_is() {
    let faults = |case: &str| ghosts::validate(format!("{case}0 0 0\n").as_bytes());
    assert_faults(faults(CASE), &[]);
    assert_faults(faults("4 3 1\n####\n#aA#\n####\n"), &[(1, 1, "height is 3")]);
    let wall = "#".repeat(17);
    let wide = format!("17 4 1\n{wall}\n#aA{}\n{wall}\n{wall}\n", &wall[3..]);
    assert_faults(faults(&wide), &[(1, 1, "width is 17")]);
    assert_faults(faults("10 4 4\n##########\n#aAbBcCdD#\n##########\n##########\n"), &[(1, 1, "4 ghosts")]);
    assert_faults(faults("4 4 1\n####\n#aA#\n## #\n## #\n"), &[(5, 3, "border")]);
    assert_faults(faults("6 4 1\n######\n#aA# #\n######\n######\n"), &[(3, 5, "corridor is cut off")]);
    assert_faults(faults("5 5 1\n#####\n#aA##\n# # #\n#   #\n#####\n"), &[(4, 3, "wall is cut off")]);
    assert_faults(faults("5 4 1\n#####\n#aA #\n#   #\n#####\n"), &[(3, 2, "no wall (the first of 2")]);
    assert_faults(
        faults(&format!("{CASE}6 4 2\n######\n#abBA#\n######\n######\n")),
        &[(6, 1, "case 2: it is unsolvable")],
    );
    assert_faults(faults(&CASE.repeat(10)), &[]);
    assert_faults(faults(&CASE.repeat(12)), &[(51, 1, "more than 10 cases")]);
    assert_faults(faults(""), &[(1, 1, "no case")]);
    assert_faults(faults(&CASE.replace('B', "A")), &[(3, 5, "twice")]);
}

#[test]
fn what_the_readers_forgive_is_named_too() {
    let faults = |file: String| ghosts::validate(file.as_bytes());
    assert_faults(faults(MAZES.replace("0 0 0\n", "")), &[(10, 5, "`0 0 0` must follow")]);
    assert_faults(faults(MAZES.replace('\n', "\r\n")), &[(1, 1, "carriage return")]);
    assert_faults(faults(MAZES.trim_end().into()), &[(11, 1, "no newline")]);
    assert_faults(faults(format!("\u{feff}{MAZES}")), &[(1, 1, "byte-order mark")]);
    assert_faults(faults(format!("Sample Input\n{MAZES}")), &[(1, 1, "before the first header")]);
    assert_faults(faults(format!("{MAZES}\n7\n")), &[(12, 1, "should have ended")]);
    assert_faults(
        faults(MAZES.replace("4 4 1", "\n4 4 1 ")),
        &[(6, 1, "blank line"), (7, 6, "blanks follow")],
    );
    assert_faults(faults(MAZES.replace("B A", "B.A")), &[(3, 4, "`.Ab#` should be written ` Ab#`")]);
    let utf16: Vec<u8> = format!("\u{feff}{MAZES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_faults(ghosts::validate(&utf16), &[(1, 1, "UTF-16")]);

    let faults = |file: String| town::validate(file.as_bytes());
    assert_faults(faults(format!("7\n{GAME}")), &[]);
    assert_faults(faults(GAME.replace("11.", "110")), &[(3, 3, "`0` should be written `.`")]);
    assert_faults(faults(GAME.replace("2\n1 3", "2\n1\n3")), &[(5, 2, "go on with ` 3`"), (6, 1, "ended")]);
}

#[test]
fn a_damaged_file_is_valid_only_if_it_is_still_exactly_as_we_write_it() {
    let mut random = Random::new(3);
    for _ in 0..3000 {
        let mut file = GAME.as_bytes().to_vec();
        let (place, byte) = (random.below(file.len()), random.pick(b" \n\r\t\x1a0,.12\xa0"));
        if random.chance(0.5) {
            file.insert(place, byte)
        } else {
            file[place] = byte
        }
        let rewritten =
            gridwright_town::format::read_game(Reader::new(&file[..])).map(|game| town::text_of(&game));
        let is_exact = rewritten.is_ok_and(|text| text.as_bytes() == file);
        assert_eq!(town::validate(&file).is_empty(), is_exact, "{:?}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn every_preset_gives_a_valid_game() {
    for preset in PRESETS {
        assert_faults(town::validate(town::text_of(&preset.recipe.generate(1)).as_bytes()), &[]);
    }
}

fn test<'a>(input: &'a str, output: &'a [u8], answer: &'a str) -> Test<'a> {
    Test {
        input: Reader::new(input.as_bytes()),
        output: Reader::new(output),
        answer: Reader::new(answer.as_bytes()),
    }
}

fn check_town(output: &[u8], answer: &str) -> Verdict {
    town::check(test(GAME, output, answer), Points::CONTEST, 10.0)
}

#[test]
fn the_ghosts_checker_blames_whoever_is_wrong() {
    let check = |output: &str, answer| ghosts::check(test(MAZES, output.as_bytes(), answer));
    assert!(matches!(check(" 5\r\n\r\n1", "5\n1\n"), Verdict::Accepted(_)));
    for output in ["", "5", "5 2", "5 1 1", "05 1", "+5 1", "5.0 1", "-1 1"] {
        assert!(matches!(check(output, "5\n1\n"), Verdict::Wrong(_)), "{output}");
    }
    assert!(matches!(check("3 1", "4 1"), Verdict::Wrong(_)));
    for answer in ["4 1", "5", "5 x", ""] {
        assert!(matches!(check("5 1", answer), Verdict::Failure(_)), "{answer}");
    }
}

#[test]
fn the_grade_is_the_highest_whose_threshold_is_reached() {
    let grade = |plan: &str, answer| match check_town(plan.as_bytes(), answer) {
        Verdict::Scored { points, is_full, .. } if is_full == (points == 10.0) => points,
        other => panic!("{other:?}"),
    };
    assert_eq!(grade(PLAN, "124 9 8 7 6 5 4 3 2"), 10.0);
    assert_eq!(grade(PLAN, "900\n125\n124\n124\n6\n5\n4\n3\n2\n"), 8.0);
    assert_eq!(grade(PLAN, "900 900 900 900 900 900 900 900 124"), 2.0);
    assert_eq!(grade(PLAN, "900 900 900 900 900 900 900 900 125"), 1.0);
    assert_eq!(grade("END", "9 8 7 6 5 4 3 2 1"), 0.0);
    assert_eq!(grade("BOMBER 1 1\nEND", "9 8 7 6 5 4 3 2 1"), 0.0);
    assert_eq!(grade(PLAN, PLAN), 10.0);
    assert_eq!(grade("PUT 1 3\nBOMBER 1 3\nPUT 1 1\nEND", PLAN), 9.0);
}

#[test]
fn a_bad_answer_file_is_the_jurys_failure() {
    for answer in ["", "9 8 7", "9 8 7 6 5 4 3 2 1 0", "1 2 3 4 5 6 7 8 9", "PUT 1 1\nEND"] {
        assert!(matches!(check_town(PLAN.as_bytes(), answer), Verdict::Failure(_)), "{answer}");
    }
}

#[test]
fn garbage_is_a_wrong_answer() {
    let mut random = Random::new(0);
    let noise = (0..300).map(|length| (0..length).map(|_| random.bits() as u8).collect::<Vec<u8>>());
    let near_misses =
        ["PUT 1 1\nEND", "PUT 1 3", "PUT 0 0\nEND", "PUT 99999999999999999999 1\nEND", "END\nEND"];
    for output in noise.chain(near_misses.map(Vec::from)) {
        assert!(matches!(check_town(&output, PLAN), Verdict::Wrong(_)), "{output:?}");
        assert!(matches!(ghosts::check(test(MAZES, &output, "5 1")), Verdict::Wrong(_)), "{output:?}");
    }
}
