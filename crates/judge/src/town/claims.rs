//! Reading what someone's simulator claims after each move: the score, the board, or both.
//!
//! A full row of a board looks like a score, so no line says by itself which it is. The claims repeat one
//! layout, though. Each layout is tried on the whole text, and the one that fits it best is taken.

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Grid, Size};
use gridwright_town::{Board, Game, Level, Move};

/// What is claimed after one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    pub score: Option<i64>,
    pub board: Option<Board>,
}

impl Claim {
    pub(super) fn agrees(&self, score: i64, board: &Board) -> bool {
        self.score.is_none_or(|claimed| claimed == score)
            && self.board.as_ref().is_none_or(|claimed| claimed == board)
    }
}

#[derive(Clone, Copy)]
enum Part {
    Score,
    Board,
}

const LAYOUTS_WITH_BOARDS: [&[Part]; 3] =
    [&[Part::Board], &[Part::Score, Part::Board], &[Part::Board, Part::Score]];

/// One claim for each move of `plan`. Lines that are neither whole numbers nor rows of the board are passed
/// over, so that the claims may stand among a program's other remarks. The starting board may come first.
pub fn read_claims(mut reader: Reader, game: &Game, plan: &[Move]) -> Result<Vec<Claim>, InputError> {
    let size = game.board.size();
    let mut lines = Vec::new();
    while let Some(line) = reader.filled_line()? {
        let data = Data { numbers: numbers(line), row: row(line, size) };
        if data.numbers.is_some() || data.row.is_some() {
            lines.push(data);
        }
    }
    let scores = lines.iter().filter_map(|line| line.numbers.as_ref()).flatten();
    let scores: Vec<Claim> = scores.map(|&score| Claim { score: Some(score), board: None }).collect();
    let fit = |claims: &[Claim], uses_every_line: bool| {
        (
            claims.len() == plan.len(),
            uses_every_line,
            agreeing(game, plan, claims),
            likeness(game, plan, claims),
        )
    };
    let mut best = (fit(&scores, lines.iter().all(|line| line.numbers.is_some())), scores);

    let mut after_start = &lines[..];
    let opens_with_start = take_board(&mut after_start, size).is_some_and(|board| board == game.board);
    for lines in [Some(&lines[..]), opens_with_start.then_some(after_start)].into_iter().flatten() {
        for claims in LAYOUTS_WITH_BOARDS.into_iter().filter_map(|layout| lay_out(lines, layout, size)) {
            let fit = fit(&claims, true);
            if fit > best.0 {
                best = (fit, claims);
            }
        }
    }
    Ok(best.1)
}

/// The ways in which one line can be read.
struct Data {
    numbers: Option<Vec<i64>>,
    row: Option<Vec<Option<Level>>>,
}

fn numbers(line: Line) -> Option<Vec<i64>> {
    line.words().map(|word| word.text().parse().ok()).collect()
}

fn row(line: Line, size: Size) -> Option<Vec<Option<Level>>> {
    let cell = |mark: char| if mark == '.' { Some(None) } else { Some(Level::new(mark.to_digit(10)? as u8)) };
    let cells: Vec<_> =
        line.text.chars().filter(|mark| !mark.is_whitespace()).map(cell).collect::<Option<_>>()?;
    (cells.len() == usize::from(size.columns)).then_some(cells)
}

/// The claims, if `lines` are `layout` over and over and nothing else.
fn lay_out(mut lines: &[Data], layout: &[Part], size: Size) -> Option<Vec<Claim>> {
    let mut claims = Vec::new();
    while !lines.is_empty() {
        let mut claim = Claim::default();
        for part in layout {
            match part {
                Part::Board => claim.board = Some(take_board(&mut lines, size)?),
                Part::Score => {
                    let &[score] = lines.split_off_first()?.numbers.as_deref()? else { return None };
                    claim.score = Some(score);
                }
            }
        }
        claims.push(claim);
    }
    Some(claims)
}

fn take_board(lines: &mut &[Data], size: Size) -> Option<Board> {
    let rows = lines.split_off(..usize::from(size.rows))?;
    let rows: Vec<&[_]> = rows.iter().map(|line| line.row.as_deref()).collect::<Option<_>>()?;
    Some(Grid::new(size, rows.concat()))
}

/// How many cells of the first claimed board are as before or after the first move.
fn likeness(game: &Game, plan: &[Move], claims: &[Claim]) -> usize {
    let (Some(Claim { board: Some(board), score: Some(_) }), Some(Ok(after))) =
        (claims.first(), plan.get(..1).map(|first| game.replay(first)))
    else {
        return 0;
    };
    board
        .size()
        .cells()
        .filter(|&cell| [game.board[cell], after.board()[cell]].contains(&board[cell]))
        .count()
}

/// How many of the first claims are right.
pub(super) fn agreeing(game: &Game, plan: &[Move], claims: &[Claim]) -> usize {
    let mut position = game.start();
    let is_right = |&(&played, claim): &(&Move, &Claim)| {
        position.play(played).is_ok() && claim.agrees(position.score(), position.board())
    };
    plan.iter().zip(claims).take_while(is_right).count()
}

#[cfg(test)]
mod tests {
    use gridwright_town::format::{read_game, read_plan};

    use super::*;

    /// Both boards of this plan are full, so that they look like scores.
    #[test]
    fn each_layout_is_told_from_the_others() {
        let game = read_game(Reader::new("1 2\n0 1\n3.\n2\n1 2\n".as_bytes())).unwrap();
        let plan = read_plan(Reader::new("PUT 1 2\nBOMBER 1 2\nPUT 1 2\nEND".as_bytes())).unwrap().moves;
        for (text, scores, boards) in [
            ("4 2\nthinking\n22", true, false),
            ("31\n3.\n32", false, true),
            ("3.\n31\n3.\n32", false, true),
            ("4\n31\n2\n30\n22\n32", true, true),
            ("3 1\n4\n\n3 .\n2\n\n3 2\n22\n", true, true),
            ("3.\n4\n31\n2\n3.\n22\n32", true, true),
        ] {
            let claims = read_claims(Reader::new(text.as_bytes()), &game, &plan).unwrap();
            assert_eq!(agreeing(&game, &plan, &claims), 3, "{text}");
            assert_eq!((claims[0].score.is_some(), claims[0].board.is_some()), (scores, boards), "{text}");
        }
        let wrong_board = read_claims(Reader::new("4\n31\n2\n..\n22\n32".as_bytes()), &game, &plan).unwrap();
        assert_eq!(agreeing(&game, &plan, &wrong_board), 1);
    }
}
