//! What a file of results for ghosts is worth to the keeper.
//!
//! Plans are replayed where the puzzles are at hand. Bounds are taken at their word, which can only make the keeper
//! spare a file: no result ever repeats one.

use serde::Deserialize;

use crate::Input;
use crate::ghosts::{Objective, Plans, Puzzle, rank};
use crate::keeper::Merit;

/// What a file says of one case.
#[derive(Clone, Copy, Default)]
struct Claim {
    /// What its plan was made for, if the file tells.
    objective: Option<Objective>,
    makespan: Option<i64>,
    sum: Option<i64>,
    makespan_bound: Option<i64>,
    sum_bound: Option<i64>,
}

/// The merit of a file with a result for each of `puzzles`, in a run that seeks `objective`. Without the puzzles, as
/// in a long stream of cases, only lines of JSON and bare answers can be judged.
pub(super) fn merit(input: Input, puzzles: Option<&[Puzzle]>, objective: Objective) -> Option<Merit> {
    let (mut reader, mut claims, mut text) = (input.reader, Vec::new(), String::new());
    let mut has_plans = false;
    while let Some(line) = reader.line().ok()? {
        let line = line.text.trim_end();
        if puzzles.is_some() {
            text.extend([line, "\n"]);
        }
        if let Some(claim) = from_answer(line, objective).filter(|_| !has_plans) {
            claims.push(claim);
        } else if let Some(claim) = from_json(line) {
            has_plans = true;
            claims.push(claim);
        } else if !line.is_empty() {
            puzzles?;
            has_plans = true;
            note_heading(line, &mut claims);
        }
    }
    if let Some(puzzles) = puzzles.filter(|_| has_plans) {
        if claims.is_empty() {
            claims = from_table(&text);
        }
        claims.resize(puzzles.len(), Claim::default());
        let mut plans = Plans::new(Input::text(&text)).ok()?;
        for (puzzle, claim) in puzzles.iter().zip(&mut claims) {
            let plan = plans.next_for(puzzle)?.ok()?;
            claim.makespan =
                plan.as_ref().map(|plan| puzzle.check(plan)).transpose().ok()?.map(|it| it as i64);
            claim.sum = plan.map(|plan| plan.sum_of_costs() as i64);
        }
        if plans.pass().ok()? {
            return None;
        }
    }
    let plans = claims.iter().map(|claim| claim.value(objective)).collect();
    Some(Merit { plans, extras: claims.iter().flat_map(Claim::extras).collect() })
}

impl Claim {
    fn value(&self, objective: Objective) -> i64 {
        rank(objective, self.makespan, self.sum).unwrap_or(Merit::LACKING)
    }

    /// The bounds, and the plan's value by each objective that it may have been made for.
    fn extras(&self) -> impl Iterator<Item = i64> {
        let values = Objective::ALL.iter().map(|&objective| {
            if self.objective.is_none_or(|own| own == objective) {
                self.value(objective)
            } else {
                Merit::LACKING
            }
        });
        [self.makespan_bound, self.sum_bound]
            .map(|bound| bound.unwrap_or(Merit::LACKING))
            .into_iter()
            .chain(values)
    }

    /// `value` and `bound` speak of the objective.
    fn of(objective: Objective, value: Option<i64>, bound: Option<i64>) -> Self {
        let blank = Self { objective: Some(objective), ..Self::default() };
        if objective == Objective::SumOfCosts {
            return Self { sum: value, sum_bound: bound, ..blank };
        }
        Self { makespan: value, makespan_bound: bound, ..blank }
    }
}

/// `97`, `97 (at least 92)`, `-1` or `unknown`.
fn from_answer(line: &str, objective: Objective) -> Option<Claim> {
    let (value, bound) = match line.strip_suffix(')').and_then(|line| line.split_once(" (at least ")) {
        _ if line == "unknown" => (None, None),
        _ if line == "-1" => (None, Some(i64::MAX)),
        Some((value, bound)) => (Some(value.parse().ok()?), Some(bound.parse().ok()?)),
        None => (Some(line.parse().ok()?), line.parse().ok()),
    };
    Some(Claim::of(objective, value, bound))
}

fn from_json(line: &str) -> Option<Claim> {
    #[derive(Deserialize)]
    struct Json {
        status: String,
        objective: Option<String>,
        makespan: Option<i64>,
        sum_of_costs: Option<i64>,
        bound: Option<i64>,
        sum_of_costs_bound: Option<i64>,
    }
    let json: Json = serde_json::from_str(line).ok()?;
    if json.makespan.is_none() && !["unsolvable", "unknown"].contains(&&*json.status) {
        return None;
    }
    let objective = json.objective.as_deref().unwrap_or("makespan").parse().ok()?;
    let claim =
        Claim::of(objective, None, if json.status == "unsolvable" { Some(i64::MAX) } else { json.bound });
    let sum_bound = claim.sum_bound.max(json.sum_of_costs_bound);
    Some(Claim { makespan: json.makespan, sum: json.sum_of_costs, sum_bound, ..claim })
}

/// Notes the bound in a line above a plan in the format `moves` or `lacam`.
fn note_heading(line: &str, claims: &mut Vec<Claim>) {
    if ["# makespan ", "# no plan", "agents="].iter().any(|opening| line.starts_with(opening)) {
        claims.push(Claim { objective: Some(Objective::SumOfCosts), ..Claim::default() });
    }
    let Some(claim) = claims.last_mut() else { return };
    let Some((key, rest)) = line.split_once(", at least ").or(line.split_once("_lb=")) else { return };
    let bound = rest.split(':').next().and_then(|bound| bound.parse().ok()).filter(|&bound| bound > 0);
    if !key.contains("makespan") {
        claim.sum_bound = bound;
    } else if bound.is_some() {
        // These formats do not say whether the sum was sought too.
        (claim.objective, claim.makespan_bound) = (Some(Objective::MakespanThenCosts), bound);
    }
}

/// The bounds in the tracker's CSV.
fn from_table(text: &str) -> Vec<Claim> {
    #[derive(Deserialize)]
    struct Row {
        lower_cost: i64,
    }
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize().map_while(Result::ok);
    rows.map(|Row { lower_cost }| Claim { sum_bound: Some(lower_cost), ..Claim::default() }).collect()
}
