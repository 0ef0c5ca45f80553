//! The puzzles of a file, whose first lines tell its format.

use gridwright_base::text::{InputError, Kind, Reader};

use super::{contest, course, yaml};
use crate::Puzzle;

const KNOWN_FORMATS: &str = "the formats read are the contest's, which opens with `width height ghosts`; the course \
    project's, with `rows columns` and rows of `.` and `@`; YAML, with `map` and `agents`; and MovingAI's, as \
    `--map MAP --scen SCENARIO`";

/// The cases of a file, in order. Only the contest's format holds more than one. A refusal is the last item.
pub struct Cases<'a> {
    /// It holds the reader for every format.
    contest: contest::Cases<'a>,
    kind: Option<Result<Kind, InputError>>,
    ended: bool,
}

impl<'a> Cases<'a> {
    /// Reads nothing yet.
    pub fn new(reader: Reader<'a>) -> Self {
        Self { contest: contest::Cases::new(reader), kind: None, ended: false }
    }

    /// Reads as far as it takes to tell.
    pub fn is_contest(&mut self) -> bool {
        self.kind() == Ok(Kind::Contest)
    }

    /// Once the cases have ended: a remark if more cases or agents follow them.
    pub fn unread(&mut self) -> Option<String> {
        let end = match self.kind().ok()? {
            Kind::Contest => "the line `0 0 0`, which ends the cases",
            _ => "the last of the agents declared",
        };
        while let Some(line) = self.contest.reader.filled_line().ok()? {
            let numbers = line.words().take_while(|word| word.is_number());
            if numbers.clone().count() >= 3 && numbers.into_iter().any(|word| word.text() != "0") {
                return Some(format!("line {} and the rest were not read: they follow {end}", line.number));
            }
        }
        None
    }

    fn kind(&mut self) -> Result<Kind, InputError> {
        let is_instance = |kind| matches!(kind, Kind::Contest | Kind::Course | Kind::Yaml);
        self.kind.get_or_insert_with(|| self.contest.reader.expect("ghosts cases", is_instance)).clone()
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Puzzle, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_contest() {
            return self.contest.next();
        }
        if std::mem::replace(&mut self.ended, true) {
            return None;
        }
        let (kind, reader) = (self.kind(), &mut self.contest.reader);
        Some(kind.and_then(|kind| {
            match kind {
                Kind::Course => course::read(reader),
                Kind::Yaml => yaml::read_instance(reader),
                _ => Err(reader
                    .last_line()
                    .error(1, "this file is in no format that is known")
                    .with_cure(KNOWN_FORMATS)),
            }
        }))
    }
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
            &format!("{}0 1 0 0\n", COURSE.replace('@', "T")),
            YAML,
            &YAML.replace("  ", "\t"),
            &YAML.replace("- [2, 0]", "- [2, 0]\n    - [-1, -1]\n    - [3, 2]"),
            &pasted,
            sorted,
            flow,
            &written[0],
            &written[1],
        ] {
            for title in ["", "Sample Input\n", "\nInput:\n\n", "# one\n"] {
                assert_eq!(read(&format!("{title}{text}")), Ok(vec![puzzle.clone()]), "{title}{text}");
            }
        }
        assert_eq!(read(&format!("#####\n# two\n#####\n---\n{YAML}")), Ok(vec![puzzle.clone()]));
        assert_eq!(read(&format!("```yaml\n{YAML}```\n")), Ok(vec![puzzle.clone()]));
        assert_eq!(read("Input:\n3 2 2\naB#\n.bA\n"), Ok(vec![puzzle]));
    }

    #[test]
    fn what_follows_the_last_case_gets_a_remark_if_it_is_more_of_them() {
        let unread = |text: String| {
            let mut cases = Cases::new(Reader::new(text.as_bytes()));
            assert!(cases.by_ref().all(|case| case.is_ok()));
            cases.unread().unwrap_or_default()
        };
        assert!(unread("2 1 1\naA\n0 0 0\n".repeat(2)).starts_with("line 4 "));
        assert!(unread(COURSE.replace("\n2\n", "\n1\n")).starts_with("line 6 "));
        assert_eq!(unread("2 1 1\naA\n0 0 0\n0 0 0\nSample Output\n1\n".into()), "");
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
            (&COURSE.replace("\n2\n", "\n3\n"), "ends before agent 3 of the 3"),
            (&COURSE.replace("2 3", "2 9999"), "limit"),
            (&YAML.replace("[1, 0]", "[2, 0]"), "line 9, column 5: the goal of agent 1 is on a wall"),
            (&YAML.replace("[3, 2]", "[2, 3]"), "fit only when exchanged"),
            (&YAML.replace("[2, 1]", "[1, 2]"), "x comes first"),
            (&YAML.replace("[3, 2]", "[3, 99999]"), "limit"),
            (&YAML.replace("[0, 0]", "[0, -1]"), "line 7"),
            (&YAML.replace("goal: [1, 0]", "potentialGoals: [[1, 0]]"), "goal"),
            (&YAML.replace("obstacles", "obstacle"), "line 3, column 3: `obstacle` would be ignored"),
            (&YAML.replace("  obstacles", "obstacles"), "`obstacles` would be ignored"),
            (&YAML.replace("  obstacles", "Blocked"), "`Blocked` would be ignored"),
            (&format!("{YAML}    walls: [[1, 1]]\n"), "`walls` would be ignored"),
            (&YAML.replace("    goal", "\tgoal"), "tabs"),
            ("1 2\n3 4\n", "no format"),
            (&format!("{YAML}---\n{YAML}"), "a second document"),
            (&format!("{YAML}dynamic_obstacles: {{a: [1]}}\n"), "moving ones"),
        ];
        for (text, cause) in refusals {
            let said = read(text).unwrap_err().to_string();
            assert!(said.contains(cause), "{text}\n{said}");
        }
    }
}
