//! `gridwright town improve`: the contest as it is played, with one output file for each input.

mod entry;
mod ledger;
mod turns;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::cli::Exit;
use crate::cli::limits::LimitOptions;
use crate::cli::output::Output;
use crate::town::Points;
use crate::{Error, columns, keeper};
use entry::Entry;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |limit| limit.help("Time for all the games together; `inf` goes on until Ctrl-C [default: 10 for each]")))]
#[command(mut_arg("node_limit", |limit| limit.help("Work for all the games together, in place of time")))]
pub(in crate::cli) struct Args {
    /// The games. NAME.in's best plan is kept in NAME.out, and graded by NAME.ans if there is one
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// The point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    points: Points,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let (output, mut limits) = (Output::open(None)?, self.limits.limits());
        let games = distinct(self.games.iter().flat_map(|pattern| expand(pattern)))?;
        let mut entries: Vec<Entry> =
            games.iter().map(|path| Entry::open(path, self.points)).collect::<Result<_, _>>()?;
        if let (None, Some(each)) = (self.limits.resources.time_limit, limits.time_allowed()) {
            limits = limits.time(each.saturating_mul(entries.len() as u32));
        }
        let worked = turns::take_turns(&mut entries, &limits);
        let shown = output.write_whole(table(&entries).as_bytes());
        worked.and(shown).map(|()| Exit::ANSWERED)
    }
}

/// Windows' shells leave `*` to the program.
fn expand(pattern: &Path) -> Vec<PathBuf> {
    let matches = pattern.to_str().filter(|_| !pattern.exists()).and_then(|pattern| glob::glob(pattern).ok());
    let paths: Vec<PathBuf> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

/// Each game once, with `2` before `10`. No two may share a plan's file, and none may be one.
fn distinct(paths: impl Iterator<Item = PathBuf>) -> Result<Vec<PathBuf>, Error> {
    let refuse = |cause: String| Error::argument(cause).with_cure("name only the games, as in `*.in`");
    let (mut games, mut plans) = (HashMap::new(), HashMap::new());
    for path in paths {
        let real = path.canonicalize().map_err(|cause| Error::io("read", &path, cause))?;
        games.entry(real).or_insert(path);
    }
    let mut sorted = Vec::from_iter(games.values().cloned());
    sorted.sort_by(|one, other| {
        natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then(one.cmp(other))
    });
    for game in &sorted {
        let (name, plan) = (game.display(), entry::plan_path(game));
        let real = keeper::resolve(&plan).map_err(|cause| Error::io("write", &plan, cause))?;
        if let Some(replaced) = games.get(&real) {
            let whose =
                if replaced == game { "its own plan".to_owned() } else { format!("the plan of {name}") };
            return Err(refuse(format!("{} would be replaced by {whose}", replaced.display())));
        }
        if let Some(other) = plans.insert(real, game) {
            let (other, plan) = (other.display(), plan.display());
            return Err(refuse(format!("{other} and {name} would both keep their plan in {plan}")));
        }
    }
    Ok(sorted)
}

fn table(entries: &[Entry]) -> String {
    let total = |part: fn(&Entry) -> i64| entries.iter().map(part).fold(0, i64::saturating_add);
    let grades: Vec<u32> = entries.iter().filter_map(Entry::grade).map(u32::from).collect();
    let row = |name: &str, [score, bound, gain]: [i64; 3], grade: String, remark: &str| {
        vec![name.into(), score.to_string(), bound.to_string(), format!("{gain:+}"), grade, remark.into()]
    };
    let mut rows = vec![
        ["game", "score", "bound", "gain", if grades.is_empty() { "" } else { "grade" }, ""]
            .map(String::from)
            .to_vec(),
    ];
    for entry in entries {
        let grade = entry.grade().map(|grade| grade.to_string()).unwrap_or_default();
        let remark = if entry.is_proved() { "proved" } else { "" };
        rows.push(row(&entry.name, [entry.score(), entry.bound(), entry.gain()], grade, remark));
    }
    if entries.len() > 1 {
        let grade = if grades.is_empty() { String::new() } else { grades.iter().sum::<u32>().to_string() };
        rows.push(row("total", [total(Entry::score), total(Entry::bound), total(Entry::gain)], grade, ""));
    }
    columns::plain(&rows)
}
