//! The puzzles of a file, whose first lines tell its format.

use gridwright_base::text::{InputError, Line, Reader, Word};

use super::known::{KNOWN_FORMATS, unknown};
use super::{contest, course, movingai, yaml};
use crate::Puzzle;

/// The cases of a file, in order. Only the contest's format holds more than one. A refusal is the last item.
pub struct Cases<'a>(Option<Source<'a>>);

enum Source<'a> {
    Unopened(Reader<'a>),
    Contest(contest::Cases<'a>),
    Course(Reader<'a>, course::Header),
    /// With the lines that were taken from the reader already.
    Yaml(Reader<'a>, String),
    Refused(InputError),
}

impl<'a> Cases<'a> {
    /// Reads nothing yet.
    pub fn new(reader: Reader<'a>) -> Self {
        Self(Some(Source::Unopened(reader)))
    }

    /// Reads as far as it takes to tell.
    pub fn is_contest(&mut self) -> bool {
        self.0 = self.0.take().map(|source| match source {
            Source::Unopened(reader) => open(reader).unwrap_or_else(Source::Refused),
            opened => opened,
        });
        matches!(self.0, Some(Source::Contest(_)))
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Puzzle, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.is_contest();
        if let Some(Source::Contest(cases)) = &mut self.0 {
            return cases.next();
        }
        match self.0.take()? {
            Source::Course(reader, header) => Some(course::read(reader, header)),
            Source::Yaml(reader, opening) => Some(yaml::read_instance(reader, opening)),
            Source::Refused(error) => Some(Err(error)),
            Source::Unopened(_) | Source::Contest(_) => None,
        }
    }
}

/// Any format may stand below comments and one title.
fn open(mut reader: Reader) -> Result<Source, InputError> {
    // What to blame if no format follows, and a title that may prove to be the first line of YAML.
    let (mut refusal, mut opening) = (None::<InputError>, String::new());
    let mut may_be_title = true;
    while let Some(line) = reader.filled_line()? {
        if let Some(cure) = movingai::kind_of_file(line) {
            return Err(line.error(1, "this looks like a MovingAI file").with_cure(cure));
        }
        match (line.words().take_while(|word| word.is_number()).count(), line.words().count()) {
            (1, 1) | (2, 2) => return open_after_numbers(reader),
            (2.., _) => {
                reader.put_back();
                return Ok(Source::Contest(contest::Cases::new(reader)));
            }
            _ => {}
        }
        let is_title = may_be_title && contest::is_title(line) && !line.text.trim_start().starts_with('{');
        if is_wall(line) {
            refusal.get_or_insert_with(|| {
                line.error(1, contest::HEADER_WANTED).with_cure("is the header missing?")
            });
        } else if line.text.trim_start().starts_with('#') || is_title {
            refusal.get_or_insert_with(|| unknown(line));
            if yaml::could_open(line) {
                opening = "\n".repeat(line.number - 1) + line.text + "\n";
            }
            may_be_title &= line.text.trim_start().starts_with('#');
        } else if yaml::could_open(line) || !opening.is_empty() && line.text.starts_with([' ', '-']) {
            reader.put_back();
            return Ok(Source::Yaml(reader, opening));
        } else {
            return Err(refusal.unwrap_or_else(|| unknown(line)));
        }
    }
    Err(refusal.unwrap_or_else(|| reader.last_line().error(1, "the file is empty").with_cure(KNOWN_FORMATS)))
}

/// Two numbers open both a course file and a town, and are one short of a contest header.
fn open_after_numbers(mut reader: Reader) -> Result<Source, InputError> {
    let first = reader.last_line();
    let (header, refusal) = (course::Header::read(first), unknown(first));
    let short = first.error_at_end(contest::HEADER_WANTED);
    match reader.filled_line()? {
        Some(line) if course::is_row(line) => {
            reader.put_back();
            Ok(Source::Course(reader, header?))
        }
        Some(line) if line.words().count() == 2 && line.words().all(Word::is_number) => {
            let is_mark = |mark: char| mark == '.' || mark.is_ascii_digit() || mark.is_whitespace();
            if !reader.filled_line()?.is_some_and(|row| row.text.chars().all(is_mark)) {
                return Err(refusal);
            }
            let cause = "this looks like a Triple Town game".into();
            Err(InputError { cause, ..refusal }.with_cure("use `gridwright town solve`"))
        }
        Some(line) if is_wall(line) => Err(short),
        _ => Err(refusal),
    }
}

/// The top row of a contest maze, or a rule in a YAML comment.
fn is_wall(line: Line) -> bool {
    line.text.trim().bytes().all(|mark| mark == b'#')
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Cell, Size};

    use super::*;
    use crate::Agent;

    const COURSE: &str = "2 3\n. . @\n. . .\n2\n0 0 1 2\n1 1 0 1\n";
    const YAML: &str = "map:\n  dimensions: [3, 2]\n  obstacles:\n    - [2, 0]\nagents:\n  - name: a\n    start: [0, 0]\n    \
                        goal: [2, 1]\n  - name: b\n    start: [1, 1]\n    goal: [1, 0]\n";

    fn read(text: &str) -> Result<Vec<Puzzle>, InputError> {
        Cases::new(Reader::new(text.as_bytes())).collect()
    }

    #[test]
    fn every_format_gives_the_same_puzzle() {
        let puzzle = read("3 2 2\naB#\n.bA\n").unwrap().remove(0);
        assert_eq!(puzzle.maze().size(), Size::new(2, 3));
        assert_eq!(puzzle.agents()[0], Agent { start: Cell::new(0, 0), goal: Cell::new(1, 2) });
        let sorted = "agents:\n- goal: &g !!python/tuple [2, 1]\n  start:\n  - 0\n  - 0\n- {goal: [1, 0], start: [1, 1]}\n\
                      dynamic_obstacles: {}\nmap:\n  dimensions: [3, 2]\n  obstacles:\n  - !!python/tuple [2, 0]\n";
        let flow = r#"{"map": {"dimensions": [3, 2], "obstacles": [[2, 0]]}, "agents": [{"start": [0, 0], "goal": [2, 1]}, {"start": [1, 1], "goal": [1, 0]}]}"#;
        let pasted = YAML.replace(' ', "\u{a0}");
        let (mut course, mut yaml) = (Vec::new(), Vec::new());
        course::write(&mut course, &puzzle).unwrap();
        yaml::write_instance(&mut yaml, &puzzle).unwrap();
        let written = [course, yaml].map(|text| String::from_utf8(text).unwrap());
        for text in [
            COURSE,
            "2 3\n..@\n...\n\n2\n0 0 1 2\n1 1 0 1",
            &format!("{COURSE}\n// The least sum is 4.\n"),
            YAML,
            &pasted,
            sorted,
            flow,
            &written[0],
            &written[1],
        ] {
            for title in ["", "Sample Input\n", "\nInput:\n\n", "# one\n"]
                .into_iter()
                .filter(|&title| text != flow || !title.contains(':'))
            {
                assert_eq!(read(&format!("{title}{text}")), Ok(vec![puzzle.clone()]), "{title}{text}");
            }
        }
        assert_eq!(read(&format!("#####\n# two\n#####\n---\n{YAML}")), Ok(vec![puzzle.clone()]));
        assert_eq!(read("Input:\n3 2 2\naB#\n.bA\n"), Ok(vec![puzzle]));
    }

    #[test]
    fn a_refusal_names_the_place_and_guesses_no_other_format() {
        let refusals = [
            ("hello\nworld\n", "line 1, column 1: this file is in no format"),
            ("x,y\n1,2\n", "no format"),
            ("3 4\n0 1 0 0\n", "no format"),
            ("name: x\nversion: 2\n", "no format"),
            ("3 3\n1 1\n...\n", "Triple Town"),
            ("7 4\n#######\n", "three numbers"),
            ("#####\n#a A#\n#####\n", "header missing"),
            ("type octile\nheight 2\n", "--map"),
            ("roadmap:\n  edges: []\nagents:\n- {start: A, goal: B}\n", "only grids"),
            ("{agents: [{start: A, goal: B}], roadmap: {edges: []}}", "only grids"),
            ("schedule:\n  agent0: []\n", "--plan"),
            (&COURSE.replace("2 3", "3 2"), "fit only when exchanged"),
            (&COURSE.replace("0 0 1 2", "0 0 2 1").replace("1 1 0 1", "1 1 1 0"), "the row comes first"),
            (&COURSE.replace("1 1 0 1", "1 1 1 2"), "line 6, column 1: agents 0 and 1 have the same goal"),
            (&COURSE.replace("\n2\n", "\n3\n"), "ends after 2 of the 3 agents"),
            (&COURSE.replace("\n2\n", "\n1\n"), "line 6, column 1: there are more agents"),
            (&COURSE.replace("2 3", "2 9999"), "limit"),
            (&YAML.replace("[1, 0]", "[2, 0]"), "line 9, column 5: the goal of agent 1 is on a wall"),
            (&YAML.replace("[3, 2]", "[2, 3]"), "fit only when exchanged"),
            (&YAML.replace("[2, 1]", "[1, 2]"), "x comes first"),
            (&YAML.replace("[3, 2]", "[3, 99999]"), "limit"),
            (&YAML.replace("[0, 0]", "[0, -1]"), "line 7"),
            (&YAML.replace("goal: [1, 0]", "potentialGoals: [[1, 0]]"), "goal"),
            (&YAML.replace("obstacles", "obstacle"), "has `obstacle`, but no `obstacles`"),
            (&YAML.replace("  obstacles", "obstacles"), "outside `map`"),
            ("1 2\n3 4\n", "no format"),
            (&format!("{YAML}dynamic_obstacles: {{a: [1]}}\n"), "moving obstacles"),
        ];
        for (text, cause) in refusals {
            let said = read(text).unwrap_err().to_string();
            assert!(said.contains(cause), "{text}\n{said}");
        }
    }
}
