//! Common slips in a simulator, and naming those behind wrong claims.
//!
//! One wrong number fits many slips. So whole plans are played again with each slip, or a few together, and
//! these are named only if they give every claim that the simulator made, the right ones included.

use std::collections::BTreeSet;

use gridwright_base::Cell;
use gridwright_town::{Action, Board, Game, Level, Move, Points};
use strum::VariantArray;

use super::Claim;

/// The write-up's simulator makes this many at once.
const MOST_SLIPS_TOGETHER: usize = 3;

/// Each is documented by the words that a report has for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, VariantArray)]
pub enum Slip {
    /// each level is worth five times the last; see --points
    GeometricPoints,
    /// a star builds one level too high: the merge's result, not the level that merges
    StarTooHigh,
    /// a star builds the lowest level that would merge, not the highest
    StarTakesLowest,
    /// a star always builds level 1
    StarIsLevelOne,
    /// the building that a star places earns no points
    StarEarnsNothing,
    /// a group that the move does not touch merges too, and its result replaces the building just played
    MergesAnywhere,
    /// the merge is missed
    NoMerge,
    /// the chain stops after its first merge
    NoChain,
    /// two buildings merge, where it takes three
    PairsMerge,
    /// buildings that touch by a corner merge
    CornersTouch,
    /// the building that a merge makes earns no points
    MergesEarnNothing,
    /// the building placed earns no points of its own
    PlacingEarnsNothing,
    /// a bomb costs nothing
    FreeBombs,
    /// a bomb costs all of the building's points, not half
    DearBombs,
    /// a bomb earns what it should cost
    BombsEarn,
    /// the claim is the move's own points, not the total so far
    OwnPoints,
}

/// A plan, and what a simulator said of it.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub game: &'a Game,
    pub plan: &'a [Move],
    pub claims: &'a [Claim],
}

/// The smallest sets of slips that give every claim. There are several where the claims cannot tell them apart.
pub(super) fn explanations(evidence: &[Evidence]) -> Vec<Vec<Slip>> {
    let mut sets = vec![Vec::new()];
    for _ in 0..MOST_SLIPS_TOGETHER {
        sets = sets.iter().flat_map(|set| extensions(set)).collect();
        let fitting: Vec<Vec<Slip>> =
            sets.iter().filter(|set| evidence.iter().all(|one| gives(set, one))).cloned().collect();
        if !fitting.is_empty() {
            return fitting;
        }
    }
    Vec::new()
}

/// `set` with each slip that comes after its last.
fn extensions(set: &[Slip]) -> impl Iterator<Item = Vec<Slip>> {
    let next = set.last().map_or(0, |&last| last as usize + 1);
    Slip::VARIANTS[next..].iter().map(move |&slip| [set, &[slip]].concat())
}

fn gives(slips: &[Slip], &Evidence { game, plan, claims }: &Evidence) -> bool {
    let points = if slips.contains(&Slip::GeometricPoints) { Points::GEOMETRIC } else { game.points };
    let mut simulator = Simulator { slips, points, board: game.board.clone(), has_built: false };
    let (mut queue, mut total) = (game.queue.iter().copied(), 0);
    for (&played, claim) in plan.iter().zip(claims) {
        let Some(gain) = simulator.play(played, &mut queue) else { break };
        total += gain;
        if !claim.agrees(if simulator.makes(Slip::OwnPoints) { gain } else { total }, &simulator.board) {
            return false;
        }
    }
    true
}

/// The rules, with some slips. It builds on any cell, as a simulator that trusts its plan does.
struct Simulator<'a> {
    slips: &'a [Slip],
    points: Points,
    board: Board,
    has_built: bool,
}

impl Simulator<'_> {
    fn makes(&self, slip: Slip) -> bool {
        self.slips.contains(&slip)
    }

    /// The move's points, or `None` if no simulator could play it.
    fn play(&mut self, Move { action, cell }: Move, queue: &mut impl Iterator<Item = Level>) -> Option<i64> {
        self.board.get(cell)?;
        let level = match action {
            Action::Bomb => return Some(self.bomb(cell)),
            Action::Put => queue.next()?,
            Action::Star => self.star_level(cell),
        };
        self.board[cell] = Some(level);
        let is_unpaid = self.makes(Slip::PlacingEarnsNothing)
            || action == Action::Star && self.makes(Slip::StarEarnsNothing);
        let own = if is_unpaid { 0 } else { self.points.of(level) };
        let merged = self.merge_far_groups(cell) + self.merge_chain(cell);
        Some(if self.makes(Slip::MergesEarnNothing) { own } else { own + merged })
    }

    fn bomb(&mut self, cell: Cell) -> i64 {
        match self.board[cell].take() {
            None => 0,
            Some(_) if self.makes(Slip::FreeBombs) => 0,
            Some(level) if self.makes(Slip::DearBombs) => -self.points.of(level),
            Some(level) if self.makes(Slip::BombsEarn) => self.points.bomb_cost(level),
            Some(level) => -self.points.bomb_cost(level),
        }
    }

    fn star_level(&self, cell: Cell) -> Level {
        let merges =
            |&level: &Level| self.result_of(&self.group(cell, level, &mut BTreeSet::new()), level).is_some();
        let mut merging = Level::all().filter(merges);
        let level = if self.makes(Slip::StarTakesLowest) { merging.next() } else { merging.next_back() };
        level
            .filter(|_| !self.makes(Slip::StarIsLevelOne))
            .and_then(|level| if self.makes(Slip::StarTooHigh) { level.next() } else { Some(level) })
            .unwrap_or(Level::LOWEST)
    }

    /// Sweeps the board in reading order, as the write-up does, until no group is left. Only the starting board
    /// can hold a group away from the move, so this is needed once.
    fn merge_far_groups(&mut self, played: Cell) -> i64 {
        let mut points = 0;
        let mut must_sweep =
            self.makes(Slip::MergesAnywhere) && !std::mem::replace(&mut self.has_built, true);
        while std::mem::take(&mut must_sweep) {
            let mut seen = BTreeSet::new();
            for cell in self.board.size().cells() {
                let Some(level) = self.board[cell].filter(|_| !seen.contains(&cell)) else { continue };
                let group = self.group(cell, level, &mut seen);
                if let Some(gain) = self.merge(&group, level, played) {
                    points += gain;
                    must_sweep = true;
                }
            }
        }
        points
    }

    fn merge_chain(&mut self, played: Cell) -> i64 {
        if self.makes(Slip::NoMerge) {
            return 0;
        }
        let most = if self.makes(Slip::NoChain) { 1 } else { usize::MAX };
        let merge_once = || {
            let level = self.board[played]?;
            self.merge(&self.group(played, level, &mut BTreeSet::new()), level, played)
        };
        std::iter::from_fn(merge_once).take(most).sum()
    }

    /// Merges `group`, if it can merge, into a building on `target`. Returns that building's points.
    fn merge(&mut self, group: &[Cell], level: Level, target: Cell) -> Option<i64> {
        let next = self.result_of(group, level)?;
        for &cell in group {
            self.board[cell] = None;
        }
        self.board[target] = Some(next);
        Some(self.points.of(next))
    }

    fn result_of(&self, group: &[Cell], level: Level) -> Option<Level> {
        let least = if self.makes(Slip::PairsMerge) { 2 } else { 3 };
        level.next().filter(|_| group.len() >= least)
    }

    /// `cell`, and the buildings of `level` that connect to it and were not `seen` before.
    fn group(&self, cell: Cell, level: Level, seen: &mut BTreeSet<Cell>) -> Vec<Cell> {
        const SIDES_THEN_CORNERS: [[i16; 2]; 8] =
            [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];
        let steps = &SIDES_THEN_CORNERS[..if self.makes(Slip::CornersTouch) { 8 } else { 4 }];
        let (mut group, mut searched) = (vec![cell], 0);
        seen.insert(cell);
        while let Some(&member) = group.get(searched) {
            for &step in steps {
                let next = member.shifted(step);
                if self.board.get(next) == Some(&Some(level)) && seen.insert(next) {
                    group.push(next);
                }
            }
            searched += 1;
        }
        group
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::Random;
    use gridwright_base::text::Reader;
    use gridwright_town::format::{read_game, read_plan};

    use super::*;
    use crate::town::{games, read_claims};

    #[test]
    fn without_a_slip_the_simulator_keeps_the_rules() {
        let mut random = Random::new(3);
        for index in 0..100 {
            let game = games::draw(index, &mut random);
            let (mut position, mut plan, mut claims) = (game.start(), Vec::new(), Vec::new());
            while let legal @ [_, ..] = &position.legal_moves().collect::<Vec<_>>()[..] {
                plan.push(random.pick(legal));
                position.play(plan[plan.len() - 1]).unwrap();
                claims.push(Claim { score: Some(position.score()), board: Some(position.board().clone()) });
            }
            assert!(gives(&[], &Evidence { game: &game, plan: &plan, claims: &claims }), "{game:?}");
        }
    }

    fn explained(game: &str, plan: &str, claims: &str) -> Vec<Vec<Slip>> {
        let game = read_game(Reader::new(game.as_bytes())).unwrap();
        let plan = read_plan(Reader::new(plan.as_bytes())).unwrap().moves;
        let claims = read_claims(Reader::new(claims.as_bytes()), &game, &plan).unwrap();
        explanations(&[Evidence { game: &game, plan: &plan, claims: &claims }])
    }

    #[test]
    fn the_write_ups_faults_are_named() {
        assert_eq!(explained("1 3\n1 0\n22.\n0", "STAR 1 3", "223\n100"), [[Slip::StarTooHigh]]);
        assert_eq!(explained("1 5\n0 0\n111..\n1\n1", "PUT 1 5", "....2\n24"), [[Slip::MergesAnywhere]]);
        assert_eq!(explained("1 5\n0 0\n111..\n1\n2", "PUT 1 5", "....2\n40"), [[Slip::MergesAnywhere]]);
        assert_eq!(explained("1 3\n0 0\n44.\n1\n4", "PUT 1 3", "3000"), [[Slip::GeometricPoints]]);
    }

    #[test]
    fn earlier_and_later_moves_rule_slips_out() {
        let (game, plan) = ("1 4\n1 0\n2...\n2\n2 3", "PUT 1 2\nSTAR 1 3\nPUT 1 4");
        let ambiguous = explained(game, plan, "20 120 220");
        assert_eq!(ambiguous, [[Slip::StarTooHigh], [Slip::StarEarnsNothing]]);
        assert!(explained(game, plan, "20 120 221").is_empty());
    }
}
