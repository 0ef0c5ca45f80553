//! Finding the moves of a plan that lose points.
//!
//! A search from the position after some moves gives a *floor*, a score that can be reached from there and so
//! from every earlier position, and a *ceiling*, which holds for every later one. A ceiling that drops shows
//! nothing, since it may just have been loose. So the review looks for drops of the floor, and halves the
//! stretch of each until one move is left. The loss is proved as far as the floor before that move lies above
//! the ceiling after it.

use std::collections::BTreeMap;

use gridwright_base::{Budget, Limits};
use gridwright_town::{Move, Options, solve};
use serde::Serialize;

use super::TownReplay;

/// Of the whole review's limits, for the search from the start and for each other.
const FIRST_SHARE: f64 = 1.0 / 4.0;
const LATER_SHARE: f64 = 1.0 / 32.0;
/// What a search costs before its first node, for each cell, tile and move.
const SETUP_NODES: u64 = 10;

/// `web/town/timeline.js` describes the same shape.
#[derive(Serialize)]
pub struct Review {
    ceilings: Vec<(usize, i64)>,
    losses: Vec<Loss>,
    /// The best score found from the start.
    best: i64,
}

#[derive(Debug, PartialEq, Serialize)]
struct Loss {
    /// The moves before the stretch. It has one move unless the limits came first.
    after: usize,
    #[serde(rename = "move")]
    last: usize,
    points: i64,
    proved: i64,
}

struct Reviewer<'a> {
    replay: &'a TownReplay<'a>,
    limits: &'a Limits,
    budget: Budget<'a>,
    /// After each number of moves.
    floors: Vec<i64>,
    searched: BTreeMap<usize, Search>,
}

struct Search {
    ceiling: i64,
    line: Vec<Move>,
}

impl Review {
    pub fn of(replay: &TownReplay, limits: &Limits) -> Self {
        let (mut position, end) = (replay.game.start(), replay.moves.len());
        let mut floors = vec![0];
        floors.extend(
            replay.moves.iter().map_while(|&played| position.play(played).ok().map(|_| position.score())),
        );
        for at in (0..end).rev() {
            floors[at] = floors[at].max(floors[at + 1]);
        }
        let mut reviewer =
            Reviewer { replay, limits, budget: Budget::new(limits), floors, searched: BTreeMap::new() };
        // Late positions are easier, so a search from one may see a loss that the first missed.
        for at in [0, end, end - end / 8, end / 2] {
            if reviewer.floors[end] < reviewer.ceiling(at) && !reviewer.searched.contains_key(&at) {
                reviewer.search(at);
            }
        }
        while let Some(loss) = reviewer.largest_unplaced_loss() {
            if !reviewer.search(loss.after.midpoint(loss.last)) {
                break;
            }
        }
        Self {
            ceilings: reviewer.searched.iter().map(|(&at, search)| (at, search.ceiling)).collect(),
            losses: reviewer.losses().collect(),
            best: reviewer.floors[0],
        }
    }
}

impl Reviewer<'_> {
    /// Searches from the position after `at` moves, unless the limits have been reached.
    fn search(&mut self, at: usize) -> bool {
        let TownReplay { game, moves, .. } = *self.replay;
        let size = game.board.size().area() + game.queue.len() + moves.len();
        if !self.budget.spend(SETUP_NODES * size as u64) {
            return false;
        }
        let position = game.replay(&moves[..at]).expect("a replay's moves are legal");
        let start = match self.searched.range(at..).next() {
            Some((&later, search)) => [&moves[at..later], &search.line].concat(),
            None => moves[at..].to_vec(),
        };
        let share = if at == 0 { FIRST_SHARE } else { LATER_SHARE };
        let limits = Limits {
            time: self.limits.time.map(|time| time.mul_f64(share)),
            nodes: self.limits.nodes.map(|nodes| (nodes as f64 * share) as u64),
            observer: None,
            ..self.limits.clone()
        };
        let outcome = solve(&position.remainder(), &Options { start, ..Options::default() }, &limits);
        self.budget.spend(outcome.nodes);
        self.budget.is_exhausted();

        let (line, reached) =
            (outcome.plan.unwrap_or_default(), position.score() + outcome.value.unwrap_or(0));
        let shared = line.iter().zip(&moves[at..]).take_while(|(found, played)| found == played).count();
        for floor in &mut self.floors[..=at + shared] {
            *floor = reached.max(*floor);
        }
        self.searched.insert(at, Search { ceiling: position.score() + outcome.bound, line });
        true
    }

    fn ceiling(&self, at: usize) -> i64 {
        let searched = self.searched.range(..=at).map(|(_, search)| search.ceiling);
        searched.chain(self.replay.bound).min().unwrap_or(i64::MAX)
    }

    /// A floor means little where no search has been, so each drop reaches to the next search.
    fn losses(&self) -> impl Iterator<Item = Loss> {
        let firsts = std::iter::once(0).chain(self.searched.keys().copied());
        firsts.zip(self.searched.keys().copied()).filter_map(|(first, last)| {
            let floor = self.floors[first];
            let after =
                first + self.floors[first..last].partition_point(|&own| own == floor).checked_sub(1)?;
            let (points, proved) =
                (floor - self.floors[last], floor.saturating_sub(self.ceiling(last)).max(0));
            (points > 0).then_some(Loss { after, last, points, proved })
        })
    }

    fn largest_unplaced_loss(&self) -> Option<Loss> {
        self.losses().filter(|loss| loss.last > loss.after + 1).max_by_key(|loss| loss.points)
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::text::Reader;
    use gridwright_base::{Random, Size};
    use gridwright_town::format::read_game;
    use gridwright_town::generate::Recipe;
    use gridwright_town::{Game, Position};

    use super::*;

    fn brute_force(position: &mut Position) -> i64 {
        let mut best = position.score();
        for played in position.legal_moves().collect::<Vec<_>>() {
            let effect = position.play(played).unwrap();
            best = best.max(brute_force(position));
            position.undo(played, &effect);
        }
        best
    }

    fn random_plan(game: &Game, random: &mut Random) -> Vec<Move> {
        let mut position = game.start();
        let next = || {
            let legal: Vec<_> = position.legal_moves().collect();
            let played = (!legal.is_empty()).then(|| random.pick(&legal))?;
            position.play(played).ok().map(|_| played)
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn losses_are_those_of_brute_force_and_a_hurried_review_proves_no_more() {
        let recipe =
            Recipe { size: Size::new(2, 3), queue: 3, stars: 1, bombs: 1, filled: 0.3, ..Recipe::CLASSIC };
        let mut losses = 0;
        for seed in 0..30 {
            let game = recipe.generate(seed);
            let plan = random_plan(&game, &mut Random::new(seed));
            let best: Vec<_> =
                (0..=plan.len()).map(|at| brute_force(&mut game.replay(&plan[..at]).unwrap())).collect();
            let review = |nodes| Review::of(&TownReplay::new(&game, &plan), &Limits::of_nodes(nodes));
            let loss = |after: usize| {
                let points = best[after] - best[after + 1];
                (points > 0).then_some(Loss { after, last: after + 1, points, proved: points })
            };
            let expected: Vec<_> = (0..plan.len()).filter_map(loss).collect();
            assert_eq!(review(1_000_000_000).losses, expected, "seed {seed}");
            losses += expected.len();

            let hurried = review(200 + 100 * seed);
            assert!(hurried.ceilings.iter().all(|&(at, ceiling)| ceiling >= best[at]));
            assert!(hurried.losses.iter().all(|loss| loss.proved <= best[loss.after] - best[loss.last]));
        }
        assert!(losses > 15);
    }

    #[test]
    fn a_plan_that_only_the_solver_can_prove_has_no_loss() {
        let text = format!("1 100\n0 0\n{}\n360\n{}\n", ".".repeat(100), "1 ".repeat(360));
        let game = read_game(Reader::new(text.as_bytes())).unwrap();
        let limits = Limits::of_nodes(20_000_000);
        let outcome = solve(&game, &Options::default(), &limits);
        let review = Review::of(&TownReplay::new(&game, &outcome.plan.unwrap()), &limits);
        assert_eq!((review.losses, review.ceilings), (vec![], vec![(0, outcome.value.unwrap())]));
    }
}
