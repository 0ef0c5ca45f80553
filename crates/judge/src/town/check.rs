//! Triple Town's checker.

use gridwright_base::text::Reader;
use gridwright_town::format::{read_game, read_plan};
use gridwright_town::{Game, Points};

use super::Thresholds;
use super::referee::{BadPlan, score};
use crate::checker::{Test, Verdict};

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
    match read_and_score(&game, output) {
        Ok(score) => {
            let grade = thresholds.grade(score);
            let remark = format!("score {score}, grade {grade} of 10");
            Verdict::Scored { points: full_marks * f64::from(grade) / 10.0, is_full: grade == 10, remark }
        }
        Err(fault) => Verdict::Wrong(fault.to_string()),
    }
}

fn read_and_score(game: &Game, plan: Reader) -> Result<i64, BadPlan> {
    score(game, &read_plan(plan)?)
}

/// The thresholds that the jury's answer file sets.
pub fn read_answer(game: &Game, mut answer: Reader) -> Result<Thresholds, BadPlan> {
    let first = answer.filled_line()?;
    let is_plan = first.is_some_and(|line| line.text.trim_start().starts_with(char::is_alphabetic));
    if first.is_some() {
        answer.put_back();
    }
    if is_plan {
        read_and_score(game, answer).map(Thresholds::from_score)
    } else {
        Ok(Thresholds::read(answer)?)
    }
}
