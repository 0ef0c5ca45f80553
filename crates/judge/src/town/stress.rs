//! Refereeing a program's plans for generated games, and explaining the first that fails.

use std::fmt;
use std::time::{Duration, Instant};

use gridwright_base::Random;
use gridwright_base::text::Reader;
use gridwright_town::format::{PlanFile, game_text, read_plan};
use gridwright_town::{Game, Move, Points};

use super::departure::rows_near;
use super::{BadPlan, Claim, Departure, Evidence, check, games, read_claims};
use crate::shrink::shrink;
use crate::{Halt, Misconduct, Program, Run, Shrunk, printable};

/// How many moves are shown before the one at fault.
const MOVES_SHOWN: usize = 12;
/// How many further games must bear out the cause of a wrong claim.
const WITNESS_GAMES: usize = 60;

#[derive(Clone, Copy, Debug)]
pub struct Stress {
    pub seed: u64,
    pub points: Points,
    /// Whether the program writes its score, its board or both after each move to standard error.
    pub claims: bool,
    /// How long shrinking may take.
    pub patience: Duration,
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// With the end of the program's standard error.
    Misconduct(Misconduct, String),
    /// With the program's moves.
    Plan(BadPlan, Vec<Move>),
    Claim(Box<Departure>, Vec<Move>),
}

/// A failure, shrunk. It is displayed as a whole report.
#[derive(Debug)]
pub struct Finding(pub Shrunk<Game, Fault>);

impl Stress {
    /// An endless run of small games, made to bring out faults.
    pub fn games(&self) -> impl Iterator<Item = Game> + use<> {
        let (mut random, points) = (Random::new(self.seed), self.points);
        (0..).map(move |index| Game { points, ..games::draw(index, &mut random) })
    }

    /// The program's score in `game`, or what it does wrong.
    pub fn play(&self, program: &Program, game: &Game) -> Result<Result<i64, Box<Finding>>, Halt> {
        let fault = match self.referee(program, game)? {
            Ok(score) => return Ok(Ok(score)),
            Err(fault) => fault,
        };
        let mut shrunk = shrink(game.clone(), fault.clone(), self.patience, |game| {
            Ok(self.referee(program, game)?.err().filter(|other| other.is_like(&fault)))
        })?;
        if let Fault::Claim(departure, _) = &mut shrunk.failure {
            self.explain(program, departure, [&shrunk.input, game])?;
        }
        Ok(Err(Box::new(Finding(shrunk))))
    }

    /// A shrunk game says too little to tell slips apart, so the program plays more than the `failed` ones.
    fn explain(&self, program: &Program, departure: &mut Departure, failed: [&Game; 2]) -> Result<(), Halt> {
        let start = Instant::now();
        let further = self.games().take(WITNESS_GAMES).take_while(|_| start.elapsed() < self.patience);
        let mut records = Vec::new();
        for game in failed.into_iter().cloned().chain(further) {
            let run = program.run(game_text(&game))?;
            if run.misconduct.is_none() {
                let plan = plan_of(&run).moves;
                records.push((claims_of(&run, &game, &plan), plan, game));
            }
        }
        let evidence: Vec<Evidence> =
            records.iter().map(|(claims, plan, game)| Evidence { game, plan, claims }).collect();
        // A program that plays at random may not fail again.
        if evidence.iter().any(|one| one.first_departure().is_some_and(|again| again.claim.is_some())) {
            departure.explain(&evidence);
        }
        Ok(())
    }

    fn referee(&self, program: &Program, game: &Game) -> Result<Result<i64, Fault>, Halt> {
        let run = program.run(game_text(game))?;
        if let Some(misconduct) = run.misconduct.clone() {
            return Ok(Err(Fault::Misconduct(misconduct, run.last_words())));
        }
        let plan = plan_of(&run);
        if self.claims {
            let claims = claims_of(&run, game, &plan.moves);
            if let Some(departure) = (Evidence { game, plan: &plan.moves, claims: &claims }).first_departure()
            {
                return Ok(Err(Fault::Claim(Box::new(departure), plan.moves)));
            }
        }
        Ok(check::score(game, &plan).map_err(|fault| Fault::Plan(fault, plan.moves)))
    }
}

// Captured output is in memory and far below the limit on a file, so reading it cannot fail.
fn plan_of(run: &Run) -> PlanFile {
    read_plan(Reader::new(&run.output[..])).expect("the output is readable")
}

fn claims_of(run: &Run, game: &Game, plan: &[Move]) -> Vec<Claim> {
    read_claims(Reader::new(&run.errors[..]), game, plan).expect("the output is readable")
}

impl Fault {
    fn is_like(&self, other: &Self) -> bool {
        use std::mem::discriminant;
        match (self, other) {
            (Self::Misconduct(one, _), Self::Misconduct(other, _)) => one.is_like(other),
            (Self::Plan(one, _), Self::Plan(other, _)) => discriminant(one) == discriminant(other),
            (Self::Claim(one, _), Self::Claim(other, _)) => one.claim.is_some() == other.claim.is_some(),
            _ => false,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shrunk { input: game, failure, .. } = &self.0;
        writeln!(out, "{}\n\n{}", self.0.heading(), game_text(game))?;
        match failure {
            Fault::Misconduct(misconduct, last_words) => write!(out, "Fault: {misconduct}\n{last_words}"),
            Fault::Plan(BadPlan::Malformed(error), _) => {
                let line: String = error.text.chars().take(80).collect();
                writeln!(out, "Malformed plan: {}\n  {}", printable(&error.to_string()), printable(&line))
            }
            Fault::Plan(BadPlan::Illegal(fault), moves) => {
                list(out, &moves[..=fault.index])?;
                writeln!(out, "Illegal plan: {fault}\nBy the rules the board is then:")?;
                let position =
                    game.replay(&moves[..fault.index]).expect("the moves before the first fault are legal");
                rows_near(position.board(), fault.played.cell).try_for_each(|row| writeln!(out, "  {row}"))
            }
            Fault::Claim(departure, moves) => {
                list(out, &moves[..=departure.index])?;
                let is_board = departure.claim.as_ref().is_some_and(|claim| claim.board.is_some());
                write!(out, "Wrong {}: {departure}", if is_board { "claim" } else { "score" })
            }
        }
    }
}

fn list(out: &mut fmt::Formatter<'_>, moves: &[Move]) -> fmt::Result {
    writeln!(out, "The program plays:")?;
    for (index, played) in moves.iter().enumerate().skip(moves.len().saturating_sub(MOVES_SHOWN + 1)) {
        writeln!(out, "{:>4}. {played}", index + 1)?;
    }
    writeln!(out)
}
