//! One game of the contest, with its files.

use std::path::{Path, PathBuf};

use gridwright_judge::town::{Thresholds, read_answer};

use super::ledger::Ledger;
use crate::cli::output::{Output, in_memory};
use crate::cli::report;
use crate::cli::town::keep;
use crate::keeper::{Merit, Prefer};
use crate::town::{CheckedPlan, Game, Move, Options, Points, Solution, write_plan};
use crate::{Error, Input, Limits};

/// A grade that can still be raised counts for as much as a tenth of the bound. Points that raise none count
/// for this share of their usual worth.
const WORTH_OF_UNGRADED_POINTS: f64 = 0.01;

pub(super) struct Entry {
    pub(super) name: String,
    game: Game,
    path: PathBuf,
    thresholds: Option<Thresholds>,
    best: Kept,
    ledger: Ledger,
    /// What the file of the plan was worth when the run began.
    first_score: i64,
}

/// A plan's file, as far as it is legal.
#[derive(Default)]
struct Kept {
    moves: Vec<Move>,
    score: i64,
    /// Whether a judge would take the file as it is.
    is_accepted: bool,
}

pub(super) fn plan_path(game: &Path) -> PathBuf {
    game.with_extension("out")
}

impl Entry {
    /// Fails now if the game cannot be read, or its plan could not be written.
    pub(super) fn open(path: &Path, points: Points) -> Result<Self, Error> {
        let game = Game::read(Input::file(path)?)?.with_points(points);
        let (best, fault) = Kept::read(&plan_path(path), &game)?;
        if let Some(fault) = fault {
            report::remark(format!(
                "note: {fault}\nstarting from the moves before that, which score {}",
                best.score
            ));
        }
        let mut ledger = Ledger::new(&game);
        ledger.recall(&path.with_extension("bound"), best.score);
        if !best.is_accepted || best.score < ledger.bound {
            Output::open(Some(&plan_path(path)))?;
        }
        Ok(Self {
            name: path.display().to_string().replace(char::is_control, " "),
            thresholds: thresholds(&path.with_extension("ans"), &game),
            first_score: if best.is_accepted { best.score } else { 0 },
            game,
            path: path.to_owned(),
            best,
            ledger,
        })
    }

    pub(super) fn search(&self, limits: &Limits) -> Solution {
        self.game.solve(&Options::new().improve(self.best.moves.clone()), limits)
    }

    pub(super) fn score(&self) -> i64 {
        self.best.score
    }

    pub(super) fn bound(&self) -> i64 {
        self.ledger.bound
    }

    pub(super) fn gain(&self) -> i64 {
        self.score() - self.first_score
    }

    pub(super) fn grade(&self) -> Option<u8> {
        self.thresholds.map(|thresholds| thresholds.grade(self.score()))
    }

    pub(super) fn searches(&self) -> u64 {
        self.ledger.searches
    }

    pub(super) fn is_proved(&self) -> bool {
        self.score() >= self.bound()
    }

    /// Whether its score is proved to be within `percent` of the best.
    pub(super) fn is_within(&self, percent: f64) -> bool {
        (self.bound() - self.score()) as f64 <= percent / 100.0 * self.bound() as f64
    }

    /// Whether its file holds a plan that a judge would take.
    pub(super) fn has_plan(&self) -> bool {
        self.best.is_accepted
    }

    /// How much there may be to gain, from 0 to about 1.
    pub(super) fn stake(&self) -> f64 {
        let gap = (self.bound() - self.score()) as f64 / self.bound().max(1) as f64;
        let Some(thresholds) = self.thresholds else { return gap };
        let grades = thresholds.grade(self.bound()).saturating_sub(thresholds.grade(self.score()));
        f64::from(grades) / 10.0 + WORTH_OF_UNGRADED_POINTS * gap
    }

    /// Stores what a search found, and says whether the score rose.
    pub(super) fn record(&mut self, solution: &Solution) -> Result<bool, Error> {
        let (path, before) = (plan_path(&self.path), self.score());
        let (moves, score) = (solution.moves().to_vec(), solution.value().unwrap_or(0));
        let text = in_memory(|text| write_plan(text, &moves));
        // A file with a bound is in JSON, which no judge takes, so it must make way.
        let for_a_judge = |merit: Merit| Some(merit).filter(|it| it.extras.last() == Some(&Merit::LACKING));
        self.best = if keep::offer(Output::open(Some(&path))?, &text, &self.game, Prefer::Best, for_a_judge)?
        {
            Kept { moves, score, is_accepted: true }
        } else {
            Kept::read(&path, &self.game)?.0
        };
        let ledger = self.path.with_extension("bound");
        match self.ledger.record(&ledger, solution.bound().unwrap_or(i64::MAX), self.best.score) {
            Ok(remark) => remark.iter().for_each(|remark| report::remark(format!("note: {remark}"))),
            Err(cause) => {
                report::remark(format!("note: the bound is not kept in {}: {cause}", ledger.display()))
            }
        }
        Ok(self.score() > before)
    }
}

impl Kept {
    fn read(path: &Path, game: &Game) -> Result<(Self, Option<Error>), Error> {
        if !path.exists() {
            return Ok((Self::default(), None));
        }
        let plan = CheckedPlan::read(Input::file(path)?, game)?;
        let (moves, score) = (plan.moves().to_vec(), plan.score());
        Ok((Self { moves, score, is_accepted: plan.is_accepted() }, plan.fault()))
    }
}

fn thresholds(path: &Path, game: &Game) -> Option<Thresholds> {
    let read = |input: Input| read_answer(&game.inner, input.reader).map_err(|fault| fault.to_string());
    let thresholds =
        path.exists().then(|| Input::file(path).map_err(|error| error.to_string()).and_then(read))?;
    thresholds
        .inspect_err(|fault| report::remark(format!("note: {} gives no grades: {fault}", path.display())))
        .ok()
}
