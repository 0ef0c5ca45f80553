//! Telling what a file is from its first lines. Nothing else guesses a format.
//!
//! Titles and comments are passed over until a line shows the kind. A file that shows none is `Unknown`, and any
//! reader may try it, so that a damaged file gets the complaint of the format that was asked for.

use super::{InputError, Line, Reader, Word};

const MOST_TITLE_LINES: usize = 8;
/// Stands above and below text that was copied from Markdown.
pub(super) const FENCE: &str = "```";

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Ghosts cases in the contest's format.
    Contest,
    /// An instance of the USC and SFU course project.
    Course,
    /// An instance of libMultiRobotPlanning.
    Yaml,
    /// A MovingAI map.
    Map,
    /// A MovingAI scenario.
    Scenario,
    /// A Triple Town game.
    Town,
    /// Its moves, a line each or as JSON.
    TownPlan,
    GhostsPlan(Notation),
    Certificate,
    /// The JSON file that names a lifelong problem's map, agents and tasks.
    LifelongProblem,
    /// The steps of a lifelong run.
    LifelongResult,
    /// Nothing but blank lines and comments.
    Empty,
    Unknown,
}

/// How a ghosts plan is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// A line a step, as in LaCAM's log.
    Steps,
    /// A line an agent: EECBS's paths, or our moves.
    Paths,
    Json,
    /// libMultiRobotPlanning's YAML.
    Schedule,
    /// The MAPF tracker's CSV.
    Table,
    /// The MAPF tracker's YAML or JSON.
    Records,
    /// The comment that stands for a case without a plan.
    Absent,
}

impl Notation {
    pub const NO_PLAN: &str = "# no plan";
}

impl Kind {
    /// What it is called, and what to do with such a file.
    pub fn describe(self) -> (&'static str, &'static str) {
        let (solve, movingai) =
            ("use `gridwright ghosts solve FILE`", "use `gridwright ghosts solve --map MAP --scen SCENARIO`");
        match self {
            Self::Contest => ("a file of ghosts mazes", solve),
            Self::Course => ("a ghosts instance of the course project", solve),
            Self::Yaml => ("a ghosts instance in YAML", solve),
            Self::Map => ("a MovingAI map", movingai),
            Self::Scenario => ("a MovingAI scenario", movingai),
            Self::Town => ("a Triple Town game", "use `gridwright town solve GAME`"),
            Self::TownPlan => ("a plan for a town", "use `gridwright town check GAME --plan PLAN`"),
            Self::GhostsPlan(_) => ("a plan for ghosts", "use `gridwright ghosts check FILE --plan PLAN`"),
            Self::Certificate => ("a certificate", "use `gridwright ghosts check FILE --certificate FILE`"),
            Self::LifelongProblem => {
                ("a lifelong problem", "use `gridwright lifelong run PROBLEM --steps N`")
            }
            Self::LifelongResult => {
                ("a lifelong result", "use `gridwright lifelong check PROBLEM --plan RESULT`")
            }
            Self::Empty => ("an empty file", ""),
            Self::Unknown => ("a file in no known format", ""),
        }
    }

    /// The kind that a key of JSON or YAML shows, and whether it leaves no doubt. Only JSON's ends in a quote.
    fn of_key(key: &str) -> Option<(Self, bool)> {
        Some(match (key.trim_end_matches('"'), key.ends_with('"')) {
            ("dimensions" | "roadmap", _) => (Self::Yaml, true),
            ("map" | "goal", _) => (Self::Yaml, false),
            ("schedule", _) => (Self::GhostsPlan(Notation::Schedule), true),
            ("solution_plan" | "scen_type", _) => (Self::GhostsPlan(Notation::Records), true),
            ("paths", true) => (Self::GhostsPlan(Notation::Json), true),
            ("status", true) => (Self::GhostsPlan(Notation::Json), false),
            ("plan", true) => (Self::TownPlan, true),
            ("mapFile" | "agentFile" | "taskFile", true) => (Self::LifelongProblem, true),
            ("actionModel" | "actualPaths", true) => (Self::LifelongResult, true),
            ("edges", true) => (Self::Certificate, true),
            _ => return None,
        })
    }

    /// The kind that opens with `line`, whatever stands above it.
    fn of_line(line: Line) -> Option<Self> {
        let words: Vec<Word> = line.words().take(12).collect();
        let is = |keys: &[&str]| keys.iter().any(|key| words[0].text().eq_ignore_ascii_case(key));
        let numbers = words.iter().filter(|word| word.is_number()).count();
        let is_agent = numbers < words.len() && (numbers >= 5 || line.text.contains(".map"));
        let opening: String = line.text.chars().filter(|mark| !mark.is_whitespace()).take(400).collect();
        let opening = opening.to_ascii_lowercase();
        let is_agents_path = opening.strip_prefix("agent").is_some_and(|rest| {
            rest.starts_with(|mark: char| mark.is_ascii_digit()) && rest.contains(['(', '['])
        });
        let is_table = ["solution_plan", "solution_cost"].iter().any(|name| opening.contains(name))
            || opening.split([',', ';']).eq(["agents", "path"]);
        Some(match words[..] {
            _ if line.text.trim_start().starts_with(Notation::NO_PLAN) => Self::GhostsPlan(Notation::Absent),
            _ if opening.starts_with('#') => return None,
            [_, _, _] if numbers == 3 => Self::Contest,
            [_, _] if is(&["height", "width"]) && numbers == 1 => Self::Map,
            [_, version] if is(&["version"]) && version.text().parse::<f32>().is_ok() => Self::Scenario,
            [bucket, ..] if bucket.is_number() && is_agent => Self::Scenario,
            [_, _, _] if is(&["put", "star", "bomber"]) && numbers == 2 => Self::TownPlan,
            [only] if only.text() == "END" => Self::TownPlan,
            _ if is_agents_path || opening.starts_with("[(") => Self::GhostsPlan(Notation::Paths),
            _ if opening.starts_with("[[(") || opening.starts_with("[[[") => Self::GhostsPlan(Notation::Json),
            _ if is_step(&opening) => Self::GhostsPlan(Notation::Steps),
            _ if is_table && !opening.contains(':') => Self::GhostsPlan(Notation::Table),
            _ => return None,
        })
    }

    /// Two numbers open both a course file and a town, and are one short of a contest's header.
    fn after_two_numbers(reader: &mut Reader) -> Result<Self, InputError> {
        let Some(line) = reader.filled_line()? else { return Ok(Self::Unknown) };
        if is_wall(line) {
            return Ok(Self::Contest);
        }
        if line.text.trim_start().starts_with(|mark| ".@TGSEOW#".contains(mark)) {
            return Ok(Self::Course);
        }
        let is_cell = |mark: char| mark == '.' || mark.is_ascii_digit() || mark.is_whitespace();
        let is_town =
            are_two_numbers(line) && reader.filled_line()?.is_some_and(|row| row.text.chars().all(is_cell));
        Ok(if is_town { Self::Town } else { Self::Unknown })
    }
}

impl Reader<'_> {
    /// The kind of what follows. It reads only as far as it takes to tell, and leaves that to be read again.
    pub fn kind(&mut self) -> Result<Kind, InputError> {
        self.look_ahead(find_content).map(|(kind, _)| kind)
    }

    /// Moves past any title. A file of a known kind that is not `wanted` is refused; `what` names what is.
    pub fn expect(&mut self, what: &str, wanted: impl Fn(Kind) -> bool) -> Result<Kind, InputError> {
        let (kind, first_line) = self.look_ahead(find_content)?;
        while let Some(line) = self.line()? {
            if line.number >= first_line {
                self.put_back();
                break;
            }
        }
        let ((name, cure), line) = (kind.describe(), self.last_line());
        match kind {
            _ if kind == Kind::Unknown || wanted(kind) => Ok(kind),
            Kind::Empty => Err(line.error(1, format!("the file is empty, and must hold {what}"))),
            _ => Err(line.error(1, format!("this looks like {name}, not {what}")).with_cure(cure)),
        }
    }
}

/// The kind, and the number of the line where its content begins.
fn find_content(reader: &mut Reader) -> Result<(Kind, usize), InputError> {
    let (mut first_line, mut first_wall, mut headless_maze, mut titles) = (None, None, None, 0);
    let mut document = Document::default();
    while let Some(line) = reader.filled_line()? {
        let (text, number) = (line.text.trim(), line.number);
        match Kind::of_line(line) {
            Some(kind @ Kind::GhostsPlan(Notation::Steps)) => {
                return Ok((kind, document.start.unwrap_or(number)));
            }
            // A maze without its header must not pass for comments above the next.
            Some(Kind::Contest) => return Ok((Kind::Contest, headless_maze.unwrap_or(number))),
            Some(kind) => return Ok((kind, number)),
            None if are_two_numbers(line) => return Ok((Kind::after_two_numbers(reader)?, number)),
            None => {}
        }
        if text.starts_with('#') || text.starts_with(FENCE) {
            first_wall = first_wall.or(is_wall(line).then_some(number));
            if text.ends_with('#') && text.contains(char::is_alphabetic) {
                headless_maze = first_wall;
            }
            continue;
        }
        first_line.get_or_insert(number);
        if document.takes(line) {
            if document.is_settled {
                break;
            }
        } else if !is_title(line) {
            return Ok(document.verdict().unwrap_or((Kind::Unknown, number)));
        } else if titles == MOST_TITLE_LINES {
            break;
        } else {
            titles += 1;
            if document.kind.is_none() {
                document = Document::default();
            }
        }
    }
    let headless = headless_maze.map(|line| (Kind::Contest, line));
    let unknown = first_line.map(|line| (Kind::Unknown, line));
    Ok(document.verdict().or(unknown).or(headless).unwrap_or((Kind::Empty, usize::MAX)))
}

/// A run of lines that may be JSON, YAML or the header of LaCAM's log.
#[derive(Default)]
struct Document {
    start: Option<usize>,
    has_opening_mark: bool,
    kind: Option<Kind>,
    is_settled: bool,
}

impl Document {
    /// Whether `line` belongs to it.
    fn takes(&mut self, line: Line) -> bool {
        if line.text.starts_with(['{', '[']) || line.text.starts_with("---") {
            if !std::mem::replace(&mut self.has_opening_mark, true) {
                self.start = Some(line.number);
            } else if self.kind.is_some() {
                self.is_settled = true;
                return true;
            }
        } else if line.text.contains([':', '=']) {
            self.start.get_or_insert(line.number);
        } else {
            return self.start.is_some()
                && line.text.starts_with(|mark: char| mark.is_whitespace() || "-]}".contains(mark));
        }
        for (before, _) in line.text.match_indices(':').map(|(at, _)| line.text.split_at(at)) {
            let before = before.trim_end().trim_end_matches('\'');
            let name = before.strip_suffix('"').unwrap_or(before);
            let start = name.trim_end_matches(|mark: char| mark.is_alphanumeric() || mark == '_').len();
            if let Some((kind, is_certain)) = Kind::of_key(&before[start..]).filter(|_| !self.is_settled) {
                (self.kind, self.is_settled) = (Some(kind), is_certain);
            }
        }
        true
    }

    fn verdict(&self) -> Option<(Kind, usize)> {
        self.kind.zip(self.start)
    }
}

fn is_wall(line: Line) -> bool {
    line.text.trim().bytes().all(|mark| mark == b'#')
}

fn are_two_numbers(line: Line) -> bool {
    line.words().take(3).count() == 2 && line.words().all(Word::is_number)
}

/// `opening` has no spaces.
fn is_step(opening: &str) -> bool {
    let after_time = opening.trim_start_matches(|mark: char| mark.is_ascii_digit());
    after_time.len() < opening.len() && (after_time.starts_with(":(") || after_time.starts_with(":["))
        || ["solved=", "starts=", "solution="].iter().any(|key| opening.starts_with(key))
}

/// Words, a rule, or the number of a test. Any other line of numbers is content, if damaged.
fn is_title(line: Line) -> bool {
    let letters =
        line.text.chars().filter(|mark| mark.is_alphabetic() || *mark == char::REPLACEMENT_CHARACTER);
    match (line.words().take_while(|word| word.is_number()).count(), line.words().count()) {
        (0, _) => letters.count() > 0 || !line.text.contains(|mark: char| mark.is_ascii_digit()),
        (1, words) => words == 1 || letters.count() > 1,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Notation::*;
    use super::*;

    #[test]
    fn each_kind_is_told_below_any_title_and_read_from_its_first_line() {
        let files = [
            ("5 3 1\n#####\n", Kind::Contest),
            ("2 3\n. . @\n", Kind::Course),
            ("agents:\n\t- start: [0, 0]\nmap:\n\tdimensions: [3, 2]\n", Kind::Yaml),
            ("{\"agents\": [{\"start\": [0, 0], \"goal\": [1, 0]}]}\n", Kind::Yaml),
            ("HEIGHT 2\nwidth 4\n", Kind::Map),
            ("version 1.0\n", Kind::Scenario),
            ("0 my lab 4 2 0 0 2 1\n", Kind::Scenario),
            ("1 3\n0 0\n11.\n", Kind::Town),
            ("PUT 1 2\nEND\n", Kind::TownPlan),
            ("{\n  \"status\": \"optimal\",\n  \"plan\": []\n}\n", Kind::TownPlan),
            ("{\"status\":\"unsolvable\"}\n{\"plan\":[]}\n", Kind::GhostsPlan(Json)),
            ("{\"proof\":{\"agents\":[]},\"paths\":null}\n", Kind::GhostsPlan(Json)),
            ("agents=2\nsolved=1\n", Kind::GhostsPlan(Steps)),
            ("Agent 0: [(0, 0)]\n", Kind::GhostsPlan(Paths)),
            ("---\nstatistics:\n  cost: 1\nschedule:\n", Kind::GhostsPlan(Schedule)),
            ("\"Agents\";\"Solution_Plan\"\n", Kind::GhostsPlan(Table)),
            ("- agents: 1\n  solution_plan: 3r\n", Kind::GhostsPlan(Records)),
            ("# no plan: unknown\n", Kind::GhostsPlan(Absent)),
            ("3 4\n0 1 0 0\n", Kind::Unknown),
        ];
        for (file, kind) in files {
            for title in [
                "",
                "\nSample Input\n",
                "1601 - 样例\n7\n",
                "#####\n# a note\n```text\n",
                "Map\n-----\nof the lab\n",
            ] {
                let text = format!("{title}{file}");
                let mut reader = Reader::new(text.as_bytes());
                assert_eq!((reader.kind(), reader.expect("", |_| true)), (Ok(kind), Ok(kind)), "{text}");
                assert_eq!(reader.line().unwrap().map(|line| line.text), file.lines().next(), "{text}");
            }
        }
    }

    #[test]
    fn a_maze_without_its_header_is_no_comment() {
        let mut reader = Reader::new("#####\n#d D#\n#####\n5 3 1\n".as_bytes());
        assert_eq!(reader.expect("", |_| true), Ok(Kind::Contest));
        assert_eq!(reader.line().unwrap().unwrap().number, 1);
    }
}
