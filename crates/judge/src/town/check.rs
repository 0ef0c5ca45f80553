//! Triple Town's checker.

use gridwright_base::text::{InputError, Reader};
use gridwright_town::format::{PlanFile, read_game, read_plan};
use gridwright_town::{Fault, Game, Points};

use super::Thresholds;
use crate::checker::{Test, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPlan {
    #[error(transparent)]
    Illegal(#[from] Fault),
    #[error(transparent)]
    Malformed(#[from] InputError),
}

/// Grades a plan. The jury's answer is nine thresholds, or a plan whose score earns grade 10. That grade is
/// worth `full_marks`.
pub fn check(Test { input, output, answer }: Test, points: Points, full_marks: f64) -> Verdict {
    let game = match read_game(input) {
        Ok(game) => Game { points, ..game },
        Err(error) => return Verdict::Failure(format!("the input file, {error}")),
    };
    let thresholds = match read_answer(&game, answer) {
        Ok(thresholds) => thresholds,
        Err(error) => return Verdict::Failure(format!("the answer file, {error}")),
    };
    match read_plan(output).map_err(BadPlan::from).and_then(|plan| score(&game, &plan)) {
        Ok(score) => {
            let grade = thresholds.grade(score);
            let remark = format!("score {score}, grade {grade} of 10");
            Verdict::Scored { points: full_marks * f64::from(grade) / 10.0, is_full: grade == 10, remark }
        }
        Err(fault) => Verdict::Wrong(fault.to_string()),
    }
}

/// An illegal move and a breach of the format may come in either order, and the first counts.
pub(super) fn score(game: &Game, plan: &PlanFile) -> Result<i64, BadPlan> {
    let score = game.replay(&plan.moves)?.score();
    plan.fault.clone().map_or(Ok(score), |fault| Err(fault.into()))
}

/// The thresholds that the jury's answer file sets.
pub fn read_answer(game: &Game, mut answer: Reader) -> Result<Thresholds, BadPlan> {
    let first = answer.filled_line()?;
    let is_plan = first.is_some_and(|line| line.text.trim_start().starts_with(char::is_alphabetic));
    if first.is_some() {
        answer.put_back();
    }
    if is_plan {
        score(game, &read_plan(answer)?).map(Thresholds::from_score)
    } else {
        Ok(Thresholds::read(answer)?)
    }
}
