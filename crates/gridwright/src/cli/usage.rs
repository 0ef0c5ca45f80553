//! Showing the command that was probably meant, from the words of one that was refused and the files that it names.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;

use crate::{FileKind, Input};

/// Whole command lines, each of which `root` accepts. `arguments` leaves out the program.
pub(super) fn suggestions(mut root: Command, arguments: &[OsString]) -> Vec<String> {
    root.build();
    let words: Vec<String> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let Some(call) = Call::sort(&root, &words) else { return Vec::new() };
    let mut lines = call.arrangements(&root);
    lines.retain(|line| root.clone().try_get_matches_from(["gridwright"].iter().chain(line)).is_ok());
    let shown = |line: Vec<&str>| line.into_iter().map(quoted).collect::<Vec<_>>().join(" ");
    lines.into_iter().map(|line| format!("gridwright {}", shown(line))).collect()
}

#[derive(Default)]
struct Call<'a> {
    puzzle: Option<&'a str>,
    verb: Option<&'a str>,
    files: Vec<(&'a str, FileKind)>,
    /// With their values, and whatever follows `--`.
    options: Vec<&'a str>,
}

impl<'a> Call<'a> {
    /// `None` if it is not about a puzzle, or is only a misspelt command, for which clap has its own tip.
    fn sort(root: &Command, words: &'a [String]) -> Option<Self> {
        let verbs = || root.get_subcommands().flat_map(Command::get_subcommands);
        let takes_value = |word: &str| {
            let mut options =
                verbs().flat_map(Command::get_arguments).filter(|it| it.get_action().takes_values());
            word == "-o"
                || options.any(|it| it.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long)))
        };
        let (mut call, mut words) = (Self::default(), words.iter().map(String::as_str));
        while let Some(word) = words.next() {
            if word.starts_with('-') && word != "-" {
                let values = if word == "--" { usize::MAX } else { takes_value(word).into() };
                call.options.extend([word].into_iter().chain(words.by_ref().take(values)));
            } else if let (None, Some(command)) = (call.puzzle, root.find_subcommand(word)) {
                call.puzzle = Some(command.has_subcommands().then_some(word)?);
            } else if call.verb.is_none() && verbs().any(|verb| verb.get_name() == word) {
                call.verb = Some(word);
            } else {
                call.files.push((word, kind_of(word)));
            }
        }
        let names_files =
            !call.files.is_empty() && call.files.iter().all(|(file, _)| Path::new(file).exists());
        (call.verb.is_some() || names_files).then_some(call)
    }

    /// One for each puzzle that it may be about.
    fn arrangements(&self, root: &'a Command) -> Vec<Vec<&'a str>> {
        let is_plan =
            |kind| matches!(kind, FileKind::TownPlan | FileKind::GhostsPlan(_) | FileKind::LifelongResult);
        let verb = self.verb.unwrap_or(if self.files.iter().any(|&(_, kind)| is_plan(kind)) {
            "check"
        } else {
            "solve"
        });
        let paths = || self.files.iter().map(|&(path, _)| path);
        let (mut placed, mut has_puzzle) = (Vec::new(), self.options.contains(&"--map"));
        for &(path, kind) in &self.files {
            let flag = match kind {
                FileKind::Map => Some("--map"),
                FileKind::Scenario => Some("--scen"),
                FileKind::Certificate => Some("--certificate"),
                _ if is_plan(kind) => Some(if verb == "solve" { "--improve" } else { "--plan" }),
                _ if !has_puzzle => None,
                _ if verb != "solve" => Some("--plan"),
                _ if !Path::new(path).exists() => Some("-o"),
                _ => return vec![["batch"].into_iter().chain(paths()).chain(self.options.clone()).collect()],
            };
            has_puzzle |= !is_plan(kind);
            placed.extend(flag.into_iter().chain([path]));
        }
        let rest = match verb {
            "stress" if !self.files.is_empty() => [self.options.clone(), vec!["--"], paths().collect()],
            "check" if self.files.len() == 3 && !placed.contains(&"--map") => {
                [self.options.clone(), vec!["--testlib"], paths().collect()]
            }
            _ => [placed, self.options.clone(), Vec::new()],
        };
        let puzzles = match self.files.iter().find_map(|&(_, kind)| puzzle_of(kind)).or(self.puzzle) {
            Some(puzzle) => vec![puzzle],
            None => root.get_subcommands().filter(|it| it.has_subcommands()).map(Command::get_name).collect(),
        };
        puzzles
            .into_iter()
            .filter(|&it| it != "help")
            .map(|puzzle| [vec![puzzle, verb], rest.concat()].concat())
            .collect()
    }
}

/// A pipe or device is not opened, for it may keep us waiting.
fn kind_of(path: &str) -> FileKind {
    match path.rsplit_once('.') {
        _ if Path::new(path).is_file() => {
            Input::file(path).and_then(|mut it| it.kind()).unwrap_or(FileKind::Unknown)
        }
        Some((_, "map")) => FileKind::Map,
        Some((_, "scen")) => FileKind::Scenario,
        _ => FileKind::Unknown,
    }
}

fn puzzle_of(kind: FileKind) -> Option<&'static str> {
    match kind {
        FileKind::Town | FileKind::TownPlan => Some("town"),
        FileKind::LifelongProblem | FileKind::LifelongResult => Some("lifelong"),
        FileKind::Empty | FileKind::Unknown => None,
        _ => Some("ghosts"),
    }
}

fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|mark| mark.is_alphanumeric() || "-_./,=:".contains(mark)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
