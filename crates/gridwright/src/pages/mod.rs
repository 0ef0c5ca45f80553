//! The answers to the pages' questions, for the command's server and for the static page alike.

mod files;

pub use gridwright_view::Refusal;
use gridwright_view::{Answers, GhostsReplay, Opening, Replay, TownReplay};
use serde_json::{Value, from_slice, json};

use self::files::{Assembled, Files, Work};
use crate::ghosts::Algorithm;
use crate::support::in_memory;
use crate::{Limits, Solution, town};

/// Answers questions, with searches within fixed limits.
pub struct Site {
    limits: Limits,
    answers: Answers,
}

impl Site {
    pub fn new(limits: Limits) -> Self {
        Self { answers: Answers::new(limits.resolve()), limits }
    }

    /// The JSON that answers a question of a page for playing.
    pub fn ask(&self, route: &str, body: &[u8]) -> Result<String, Refusal> {
        let answer = match route {
            "/open" => open(from_slice(body)?)?,
            _ => self.answers.to(route, body)?,
        };
        Ok(answer.to_string())
    }

    /// As [`Self::ask`], with the questions that only the static page has.
    pub fn ask_statically(&self, route: &str, body: &[u8]) -> Result<String, Refusal> {
        let answer = match route {
            "/page" => json!(first_opening(from_slice(body)?).html(0)),
            "/watch" => self.watch(from_slice(body)?)?,
            _ => return self.ask(route, body),
        };
        Ok(answer.to_string())
    }

    /// A replay of the files' plan, or else of the solver's.
    fn watch(&self, files: Files) -> Result<Value, Refusal> {
        let solves = files.solve;
        let Assembled::Whole { name, work, is_scenario, .. } = files.assemble()? else {
            return Err(Refusal::new(400, "a part of the puzzle is missing"));
        };
        let agents = match &*work {
            Work::Ghosts(puzzle, _) if is_scenario => Some(puzzle.agents().len()),
            _ => None,
        };
        let (page, verdict, plan) = match *work {
            Work::Town(game, Some(plan)) if !solves => {
                let replay = TownReplay::new(&game.inner, &plan.moves).cut_short_by(plan.fault);
                (Some(replay.html(&name)), judged(&replay), Vec::new())
            }
            Work::Ghosts(puzzle, Some(plan)) if !solves => {
                let replay = GhostsReplay::new(&puzzle.inner, &plan);
                (Some(replay.html(&name)), judged(&replay), Vec::new())
            }
            Work::Town(game, _) => {
                let solution = game.solve(&town::Options::default(), &self.limits);
                let page = game.replay_html(solution.moves(), solution.bound(), &name);
                (Some(page), solved(&solution), in_memory(|out| town::write_plan(out, solution.moves())))
            }
            Work::Ghosts(puzzle, _) => {
                let solution = puzzle.solve(Algorithm::default(), &self.limits);
                let page = solution.plan().map(|plan| puzzle.replay_html(plan, solution.bound(), &name));
                let plan = page.is_some().then(|| in_memory(|out| solution.write_json(out, &puzzle)));
                (page, solved(&solution), plan.unwrap_or_default())
            }
        };
        Ok(
            json!({ "page": page, "verdict": verdict, "plan": String::from_utf8_lossy(&plan), "agents": agents }),
        )
    }
}

fn first_opening(kind: &str) -> Opening {
    match kind {
        "town" => Opening::fresh_town(0, Default::default()),
        _ => Opening::fresh_ghosts(0),
    }
}

/// Reads files to play them. What is too large for that is refused, unless the page can watch it instead.
fn open(files: Files) -> Result<Value, Refusal> {
    let watches = files.watches;
    let (name, work, used) = match files.assemble()? {
        Assembled::Whole { name, work, used, .. } => (name, work, used),
        Assembled::Part { lacks, used } => return Ok(json!({ "lacks": lacks, "used": used })),
    };
    let opening = match *work {
        Work::Town(game, plan) => {
            let plan = plan.unwrap_or_default();
            Opening::town(&name, &TownReplay::new(&game.inner, &plan.moves).cut_short_by(plan.fault))
        }
        Work::Ghosts(puzzle, plan) => Opening::ghosts(&name, &puzzle.inner, plan.as_ref()),
    };
    match opening {
        Ok(opening) => Ok(json!({ "page": watches.then(|| opening.html(0)), "opening": opening })),
        Err(_) if watches => Ok(json!({ "used": used })),
        Err(large) => Err(Refusal::new(400, format!("{large}; `gridwright view` shows any size"))),
    }
}

fn judged(replay: &impl Replay) -> String {
    replay.fault().map_or_else(|| "The plan is legal.".to_owned(), |fault| format!("Illegal plan: {fault}"))
}

fn solved<Plan>(solution: &Solution<Plan>) -> String {
    match (solution.value(), solution.bound()) {
        (Some(value), Some(bound)) => {
            format!("{}: {value}, against a bound of {bound}.", solution.status().name())
        }
        (_, None) => format!("There is no plan: {}.", solution.reason()),
        (None, _) => "No plan was found in time. Give the solver longer, or fewer agents.".to_owned(),
    }
}
