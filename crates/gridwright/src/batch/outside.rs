//! Other people's solvers: a command made from a template, ended at its limit, whose plan is refereed.
//!
//! The template is split into words once, and values are put inside the words. No shell sees either, so no name of a
//! file can become a command.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use gridwright_judge::{Halt, Misconduct, NamedFiles, Program};

use super::Row;
use super::instance::{Kind, Loaded, legal_plan};
use super::task::{Finding, Settings, text};
use crate::ghosts::{self, Objective};
use crate::{Cancel, Error, Input, Milestone, Status, Stop, lifelong, town};

const COMMON: [&str; 4] = ["seed", "time", "time_ms", "output"];
const PLACEHOLDERS: [(Kind, &[&str]); 3] = [
    (Kind::Ghosts, &["map", "scenario", "scen", "yaml", "agents"]),
    (Kind::Town, &["game"]),
    (Kind::Lifelong, &["problem", "steps"]),
];

/// A program that is told its limit stops searching then, and has so long, and this share of the limit, to write.
const GRACE: (Duration, f64) = (Duration::from_secs(1), 0.05);
/// Before its first step a lifelong planner may take as long as so many steps, as ours does.
const PREPARING_STEPS: u32 = 200;
/// What a program is told if there is no limit. It fits 32 bits as milliseconds.
const LONGEST: Duration = Duration::from_secs(2_000_000);

/// The puzzle that a template is for, which its placeholders show.
pub(super) fn kind_of(template: &str) -> Result<Kind, Error> {
    let words = words(template)?;
    let used = Vec::from_iter(words.iter().flat_map(|word| pieces(word)).filter_map(|(_, name)| name));
    let fits =
        |(_, own): &(Kind, &[&str])| used.iter().all(|name| own.contains(name) || COMMON.contains(name));
    PLACEHOLDERS.into_iter().find(fits).map(|(kind, _)| kind).ok_or_else(|| {
        let list = |names: &[&str]| format!("{{{}}}", names.join("}, {"));
        let own =
            PLACEHOLDERS.map(|(kind, names)| format!("; for {}, {}", kind.name(), list(names))).concat();
        Error::argument(format!("no puzzle has all of {}", list(&used)))
            .with_cure(format!("a command may hold {}{own}", list(&COMMON)))
    })
}

fn words(template: &str) -> Result<Vec<String>, Error> {
    let words = shell_words::split(template).ok().filter(|words| !words.is_empty());
    words.ok_or_else(|| {
        Error::argument(format!("`{template}` is no command: it is empty, or a quote is left open"))
    })
}

/// Each stretch of plain text in `word`, and the name of the `{placeholder}` that follows it.
fn pieces(word: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    word.split_inclusive('}').map(|piece| {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_lowercase() || it == '_');
        match piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{')) {
            Some((before, name)) if is_name(name) && !before.ends_with('$') => (before, Some(name)),
            _ => (piece, None),
        }
    })
}

/// An error means that the program could not be started. Whatever it does once started is a finding.
pub(super) fn run(
    template: &str,
    puzzle: &Loaded,
    settings: &Settings,
    cancel: &Cancel,
) -> Result<Finding, Error> {
    let folder = tempfile::Builder::new().prefix("gridwright-").tempdir();
    let folder = folder.map_err(|cause| Error::io("write", std::env::temp_dir(), cause))?;
    let (output, limit) = (folder.path().join("plan.txt"), settings.time.unwrap_or(LONGEST));
    let (mut arguments, mut is_told_the_time, mut writes_a_file) = (Vec::new(), false, false);
    for word in words(template)? {
        let mut argument = OsString::new();
        for (plain, name) in pieces(&word) {
            argument.push(plain);
            is_told_the_time |= matches!(name, Some("time" | "time_ms"));
            writes_a_file |= name == Some("output");
            match name {
                None => {}
                Some("seed") => argument.push(settings.seed.to_string()),
                Some("time") => argument.push(limit.as_secs_f64().to_string()),
                Some("time_ms") => argument.push(limit.as_millis().to_string()),
                Some("output") => argument.push(&output),
                Some(name) => argument.push(part_of(puzzle, name, folder.path())?),
            }
        }
        arguments.push(argument);
    }
    let limit = match puzzle {
        Loaded::Lifelong(fleet) => limit.saturating_mul((fleet.steps as u32).saturating_add(PREPARING_STEPS)),
        _ => limit,
    };
    let limit = limit.min(LONGEST);
    let grace = if is_told_the_time { GRACE.0 + limit.mul_f64(GRACE.1) } else { Duration::ZERO };
    let (path, time_limit) = (arguments.remove(0), limit.saturating_add(grace));
    let program =
        Program { path, arguments, files: NamedFiles::default(), time_limit, cancel: cancel.clone() };
    let started = Instant::now();
    let run = match program.run_by_the_clock() {
        Ok(run) => run,
        Err(Halt::Cancelled) => return Ok(Finding::unknown(Some(Stop::Cancelled))),
        Err(halt) => return Err(Error::argument(halt)),
    };
    let seconds = started.elapsed().as_micros() as f64 / 1e6;
    let plan = if writes_a_file { fs::File::open(&output).ok().filter(|_| output.is_file()) } else { None };
    let plan = match plan {
        Some(file) => Input::reader("the plan", file),
        None => Input::reader("the plan", if writes_a_file { &[] } else { &run.output[..] }),
    };
    let mut finding = match (&run.misconduct, referee(puzzle, plan, settings.objective.parse()?)) {
        (Some(fault @ (Misconduct::Crashed(_) | Misconduct::Flooded)), _) => {
            let last_words = String::from_utf8_lossy(&run.errors);
            let last = last_words.trim_end().lines().last().map(|line| format!(": {line:.200}"));
            Finding::failure(Row::CRASHED, format!("{fault}{}", last.unwrap_or_default()))
        }
        // What it had written by then counts if it is whole.
        (Some(Misconduct::TimedOut(_)), refereed) => {
            let mut finding = refereed.ok().flatten().unwrap_or(Finding::unknown(None));
            finding.row.stop = Some(Stop::Time.name().to_owned());
            finding
        }
        (_, Ok(finding)) => finding.unwrap_or(Finding::unknown(None)),
        (_, Err(fault)) => Finding::failure(Row::ILLEGAL, fault),
    };
    finding.row.seconds = seconds;
    let one_shot = finding.row.value.filter(|_| !matches!(puzzle, Loaded::Lifelong(_)));
    finding.history.extend(one_shot.map(|value| Milestone { seconds, best: Some(value), bound: 0 }));
    Ok(finding)
}

/// The value of a placeholder that stands for a part of the puzzle. A file is written into `folder`.
fn part_of(puzzle: &Loaded, name: &str, folder: &Path) -> Result<OsString, Error> {
    let (file, contents) = match (puzzle, name) {
        (Loaded::Ghosts(puzzle), "agents") => return Ok(puzzle.agents().len().to_string().into()),
        (Loaded::Ghosts(puzzle), "map") => ("job.map", text(|out| puzzle.maze().write_map(out))),
        (Loaded::Ghosts(puzzle), "yaml") => ("job.yaml", text(|out| puzzle.write_yaml(out))),
        (Loaded::Ghosts(puzzle), _) => {
            part_of(&Loaded::Ghosts(puzzle.clone()), "map", folder)?;
            ("job.scen", text(|out| puzzle.write_scenario(out, "job.map")))
        }
        (Loaded::Lifelong(fleet), "steps") => return Ok(fleet.steps.to_string().into()),
        (Loaded::Lifelong(fleet), _) => {
            for (name, bytes) in lifelong::problem_files(&fleet.problem, "job") {
                fs::write(folder.join(&name), bytes)
                    .map_err(|cause| Error::io("write", folder.join(name), cause))?;
            }
            return Ok(folder.join("job.json").into());
        }
        (Loaded::Town(game), _) => ("job.in", text(|out| game.write(out))),
    };
    let path = folder.join(file);
    fs::write(&path, contents).map_err(|cause| Error::io("write", &path, cause))?;
    Ok(path.into())
}

/// What a legal plan is worth, or `None` if the program gave none. Its claims of a bound are not taken.
fn referee(puzzle: &Loaded, mut plan: Input, objective: Objective) -> Result<Option<Finding>, Error> {
    if plan.kind()? == crate::FileKind::Empty {
        return Ok(None);
    }
    let feasible = |value| Finding {
        row: Row { status: Status::Feasible.name().to_owned(), value: Some(value), ..Row::default() },
        ..Finding::default()
    };
    Ok(Some(match puzzle {
        Loaded::Lifelong(fleet) => super::fleet::finding(&fleet.replay(plan)?),
        Loaded::Town(game) => {
            let moves = town::read_plan(plan)?;
            let score = game.check(&moves).map_err(Error::argument)?;
            Finding { plan: Some(text(|out| town::write_plan(out, &moves))), ..feasible(score) }
        }
        Loaded::Ghosts(puzzle) => {
            let Some(plan) = legal_plan(puzzle, plan)? else { return Ok(None) };
            let is_sum = objective == Objective::SumOfCosts;
            let value = if is_sum { plan.sum_of_costs() as i64 } else { plan.makespan() as i64 };
            let solution = ghosts::Solution::restore(
                puzzle,
                plan,
                objective,
                0,
                "an outside solver's plan",
                Duration::ZERO,
            );
            feasible(value).with_paths(puzzle, &solution.map_err(Error::argument)?)
        }
    }))
}
