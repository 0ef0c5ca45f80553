//! `gridwright town check`.

use std::io::{self, Write};
use std::path::PathBuf;

use gridwright_judge::checker::{Judge, testlib};
use gridwright_judge::town::{self as judge, Evidence, Thresholds};

use serde::Serialize;

use super::source::GameSource;
use crate::cli::judging::{Protocol, Rejection, json_line, print_unless_closed};
use crate::cli::output::{self, Output};
use crate::cli::{Exit, input};
use crate::town::{Action, CheckedPlan, Effect, Game, Move, Position};
use crate::{Cell, Error};

const CONTEST_FULL_MARKS: u32 = 10;

#[derive(clap::Args)]
#[command(override_usage = "gridwright town check [OPTIONS] [GAME] --plan <PLAN>")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: GameSource,
    /// The plan: one move a line, then END
    #[arg(long, value_name = "PLAN", required_unless_present = "protocol")]
    plan: Option<PathBuf>,
    /// Print the merges, the score and the board after each move
    #[arg(long, conflicts_with = "protocol")]
    trace: bool,
    /// Your simulator's score, board or both after each move: find the first that departs from the rules
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    claims: Option<PathBuf>,
    /// Nine least scores, for grades 10 down to 2: print the grade after the score
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    thresholds: Option<PathBuf>,
    /// Print a line of JSON, with the score of a legal plan or the fault of an illegal one
    #[arg(long, conflicts_with_all = ["protocol", "trace"])]
    json: bool,
    #[command(flatten)]
    protocol: Protocol,
    /// The points that the checker gives for grade 10 [default: what the judge wants, or 10]
    #[arg(long, value_name = "N", conflicts_with = "plan",
          value_parser = clap::value_parser!(u32).range(1..=i64::from(testlib::MAX_POINTS)))]
    full_marks: Option<u32>,
}

#[derive(Serialize)]
struct Verdict {
    status: &'static str,
    objective: &'static str,
    score: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grade: Option<u8>,
    #[serde(flatten)]
    rejection: Option<Rejection>,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let Some(path) = &self.plan else { return self.run_as_checker() };
        let paths = [&self.source.file, path].into_iter().chain(&self.claims).chain(&self.thresholds);
        input::refuse_two_standard(&paths.map(PathBuf::as_path).collect::<Vec<_>>())?;
        let game = self.source.load()?;
        let plan = CheckedPlan::read(input::open(path)?, &game)?;
        let read_claims = |reader| judge::read_claims(reader, &game.inner, plan.moves());
        let claims = self.claims.as_ref().map(|path| input::open(path)?.parse(read_claims)).transpose()?;
        let thresholds =
            self.thresholds.as_ref().map(|path| input::open(path)?.parse(Thresholds::read)).transpose()?;
        let mut output = Output::open(None)?;
        let traced = if self.trace { trace(&mut output, &game, plan.moves()) } else { Ok(()) };
        let mut rejection = plan.fault().map(|fault| Rejection::new(fault, Some(plan.moves().len() + 1)));
        if let Some(claims) = &claims
            && let evidence = (Evidence { game: &game.inner, plan: plan.moves(), claims })
            && let Some(mut departure) = evidence.first_departure()
        {
            departure.explain(&[evidence]);
            rejection = Some(Error::argument(departure.to_string().trim_end()).into());
        }
        let score = rejection.is_none().then(|| plan.score());
        let grade = thresholds.zip(score).map(|(thresholds, score)| thresholds.grade(score));
        let status = if score.is_some() { "legal" } else { "illegal" };
        let verdict = Verdict { status, objective: "score", score, grade, rejection };
        let text = match (score, grade) {
            _ if self.json => json_line(&verdict),
            (Some(score), Some(grade)) => format!("{score}\ngrade {grade} of 10\n"),
            (Some(score), None) => format!("{score}\n"),
            (None, _) => String::new(),
        };
        print_unless_closed(&mut output, &text)?;
        verdict.rejection.map_or(traced.map(|()| Exit::ANSWERED), |rejection| Ok(rejection.report()))
    }

    fn run_as_checker(&self) -> Result<Exit, Error> {
        let wanted = self.protocol.judge()?.and_then(Judge::full_marks);
        if wanted.is_some() && self.full_marks.is_some() {
            return Err(
                Error::argument("this judge has a scale of its own").with_cure("leave --full-marks out")
            );
        }
        let full_marks = wanted.or(self.full_marks).unwrap_or(CONTEST_FULL_MARKS);
        self.protocol.run(|test| judge::check(test, self.source.points, full_marks.into()))
    }
}

fn trace(output: &mut Output, game: &Game, legal_moves: &[Move]) -> Result<(), Error> {
    let mut position = game.start();
    output.write(&output::in_memory(|text| writeln!(text, "start").and_then(|()| show(text, &position))))?;
    for (&played, number) in legal_moves.iter().zip(1..) {
        let effect = position.play(played).map_err(Error::argument)?;
        output.write(&output::in_memory(|text| {
            tell(text, number, played, &effect).and_then(|()| show(text, &position))
        }))?;
    }
    Ok(())
}

fn tell(out: &mut impl Write, number: usize, played: Move, effect: &Effect) -> io::Result<()> {
    let verb = if played.action == Action::Bomb { "removes" } else { "builds" };
    writeln!(out, "move {number}: {played} {verb} level {}, {:+} points", effect.level, effect.points)?;
    for merge in &effect.merges {
        let mut cells = merge.cells.clone();
        cells.sort_unstable();
        let place = |Cell { row, column }| format!("({} {})", row + 1, column + 1);
        let places: Vec<String> = cells.into_iter().map(place).collect();
        writeln!(
            out,
            "  merges with level {} at {} into level {}",
            merge.level,
            places.join(" "),
            merge.level + 1
        )?;
    }
    Ok(())
}

fn show(out: &mut impl Write, position: &Position) -> io::Result<()> {
    let next = position.queue().next().map_or("none".to_owned(), |level| level.to_string());
    writeln!(
        out,
        "  score {}, stars {}, bombs {}, next {next}",
        position.score(),
        position.stars(),
        position.bombs()
    )?;
    for row in position.board() {
        let cells: String =
            row.into_iter().map(|level| char::from(b".123456789"[usize::from(level)])).collect();
        writeln!(out, "  {cells}")?;
    }
    Ok(())
}
