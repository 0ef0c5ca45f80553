//! Finding the moves of a plan that lose points.
//!
//! The best score still to be had after each number of moves lies between a *floor*, which some known plan
//! reaches, and a proved *ceiling*. A floor holds for every earlier position, and a ceiling for every later one.
//! A move is a loss only if the floor before it is above the ceiling after it. Neither line shows anything by
//! itself: a ceiling may drop because it was loose, and a floor because a search ran short. But such drops say
//! where a search could prove most, and it goes there next, for longer each time.

use std::collections::{BTreeMap, BTreeSet};

use gridwright_base::{Budget, Limits};
use gridwright_town::bound::upper_bound;
use gridwright_town::{Game, Move, Options, solve};
use serde::Serialize;

use super::TownReplay;

/// Of the whole review's limits, for the first search from a position. Each later one gets `GROWTH` times more.
const FIRST_SHARE: f64 = 1.0 / 64.0;
const GROWTH: f64 = 4.0;
/// What a search or a bound costs before its first node, for each cell, tile and move.
const SETUP_NODES: u64 = 10;
/// Of the limits, for the bounds that need no search.
const BOUNDS_SHARE: f64 = 1.0 / 8.0;
/// How much poorer a sign of a loss than a drop of the ceiling is a gap at either end, and a drop of the floor.
const END_DISCOUNT: i64 = 8;
const FLOOR_DISCOUNT: i64 = 32;

/// `web/town/timeline.js` describes the same shape.
#[derive(Serialize)]
pub struct Review {
    /// Where the ceiling changes.
    ceilings: Vec<(usize, i64)>,
    losses: Vec<Loss>,
    /// The best score found from the start.
    best: i64,
    /// The least and the most that the plan's moves lose beyond `losses`.
    unplaced: [i64; 2],
    /// The first and the last move that may have a share in that.
    unsettled: [Option<usize>; 2],
}

#[derive(Debug, PartialEq, Serialize)]
struct Loss {
    /// Counted from 1.
    #[serde(rename = "move")]
    number: usize,
    least: i64,
    most: i64,
}

struct Reviewer<'a> {
    game: &'a Game,
    moves: &'a [Move],
    /// After each number of moves.
    floors: Vec<i64>,
    ceilings: Vec<i64>,
    searched: BTreeMap<usize, Search>,
}

struct Search {
    share: f64,
    /// A whole plan, its score, and how many of the reviewed moves it begins with.
    plan: Vec<Move>,
    score: i64,
    shared: usize,
}

impl Review {
    pub fn of(replay: &TownReplay, limits: &Limits) -> Self {
        let (mut reviewer, mut budget) = (Reviewer::new(replay), Budget::new(limits));
        budget.portion(BOUNDS_SHARE, |budget| reviewer.place_drops(budget));
        while let Some(at) = reviewer.most_promising()
            && budget.spend(reviewer.setup())
            && !budget.is_exhausted()
        {
            reviewer.search(at, limits, &mut budget);
        }
        let (Reviewer { floors, ceilings, .. }, end) = (reviewer, replay.moves.len());
        let between = |before: usize, after: usize| {
            [floors[before] - ceilings[after], ceilings[before] - floors[after]]
        };
        let losses: Vec<_> = (1..=end)
            .map(|number| (number, between(number - 1, number)))
            .map(|(number, [least, most])| Loss { number, least, most })
            .filter(|loss| loss.least > 0)
            .collect();
        let placed: i64 = losses.iter().map(|loss| loss.least).sum();
        let unplaced = if end == 0 { [0; 2] } else { between(0, end).map(|lost| (lost - placed).max(0)) };
        let mut open = (1..=end).filter(|&number| {
            let [least, most] = between(number - 1, number);
            least.max(0) < most
        });
        let unsettled = [open.clone().next(), open.next_back()];
        let mut ceilings: Vec<_> = ceilings.into_iter().enumerate().collect();
        ceilings.dedup_by_key(|&mut (_, ceiling)| ceiling);
        Self { ceilings, losses, best: floors[0], unplaced, unsettled }
    }
}

impl<'a> Reviewer<'a> {
    fn new(&TownReplay { game, moves, bound, .. }: &TownReplay<'a>) -> Self {
        let (mut position, mut floors) = (game.start(), vec![0]);
        floors.extend(moves.iter().map_while(|&played| position.play(played).ok().map(|_| position.score())));
        for at in (0..moves.len()).rev() {
            floors[at] = floors[at].max(floors[at + 1]);
        }
        let ceilings = vec![upper_bound(game).score.min(bound.unwrap_or(i64::MAX)); floors.len()];
        Self { game, moves, floors, ceilings, searched: BTreeMap::new() }
    }

    fn setup(&self) -> u64 {
        SETUP_NODES * (self.game.board.size().area() + self.game.queue.len() + self.moves.len()) as u64
    }

    /// The score after `at` moves, and the game that is left.
    fn after(&self, at: usize) -> (i64, Game) {
        let position = self.game.replay(&self.moves[..at]).expect("a replay's moves are legal");
        (position.score(), position.remainder())
    }

    fn lower_ceilings(&mut self, at: usize, ceiling: i64) {
        self.ceilings[at..].iter_mut().for_each(|old| *old = ceiling.min(*old));
    }

    /// Halves the stretch over which the plain bound falls most, until each fall is that of one move.
    fn place_drops(&mut self, budget: &mut Budget) {
        let (mut bounded, mut next) = (BTreeSet::from([0]), Some(self.moves.len()));
        while let Some(at) = next {
            let (score, rest) = self.after(at);
            self.lower_ceilings(at, score + upper_bound(&rest).score);
            bounded.insert(at);
            let fall = |&(&first, &last): &(&usize, &usize)| self.ceilings[first] - self.ceilings[last];
            next = (bounded.iter().zip(bounded.iter().skip(1)))
                .filter(|stretch| stretch.1 - stretch.0 > 1 && fall(stretch) > 0)
                .max_by_key(fall)
                .map(|(first, &last)| first.midpoint(last))
                .filter(|_| budget.spend(self.setup()));
        }
    }

    fn next_share(&self, at: usize) -> f64 {
        self.searched.get(&at).map_or(FIRST_SHARE, |search| search.share * GROWTH)
    }

    /// The position from which a search may settle the most points for its cost.
    fn most_promising(&self) -> Option<usize> {
        let (Self { floors, ceilings, .. }, end) = (self, self.moves.len());
        let doubt = |at: usize| ceilings[at] - floors[at];
        let before_drops = (0..end).map(|at| (at, ceilings[at] - ceilings[at + 1]));
        let lasts = self.searched.keys().copied().skip(1).chain([end]);
        let within_drops = self.searched.keys().zip(lasts).map(|(&first, last)| {
            let level = floors[first..last].partition_point(|&floor| floor == floors[first]);
            ((first + level + last) / 2, (floors[first] - floors[last]) / FLOOR_DISCOUNT + 1)
        });
        let ends = [0, end].map(|at| (at, doubt(at) / END_DISCOUNT + 1));
        (before_drops.chain(within_drops).chain(ends))
            .map(|(at, promise)| (at, promise.min(doubt(at)) as f64 / self.next_share(at)))
            .filter(|&(_, promise)| promise > 0.0)
            .max_by(|(_, one), (_, other)| one.total_cmp(other))
            .map(|(at, _)| at)
    }

    fn search(&mut self, at: usize, whole: &Limits, budget: &mut Budget) {
        let (share, (before, rest)) = (self.next_share(at), self.after(at));
        let limits = Limits {
            time: whole
                .time
                .map(|time| time.mul_f64(share.min(1.0)).min(time.saturating_sub(budget.elapsed()))),
            nodes: whole
                .nodes
                .map(|nodes| ((nodes as f64 * share) as u64).min(nodes.saturating_sub(budget.spent()))),
            observer: None,
            ..whole.clone()
        };
        let known = self.searched.values().find(|known| known.shared >= at && known.score == self.floors[at]);
        let start = known.map_or(self.moves, |known| &known.plan)[at..].to_vec();
        let outcome = solve(&rest, &Options { start, ..Options::default() }, &limits);
        budget.spend(outcome.nodes);

        let plan = [&self.moves[..at], &outcome.plan.unwrap_or_default()].concat();
        let shared = plan.iter().zip(self.moves).take_while(|(found, played)| found == played).count();
        let score = before + outcome.value.unwrap_or(0);
        self.floors[..=shared].iter_mut().for_each(|floor| *floor = score.max(*floor));
        self.lower_ceilings(at, before + outcome.bound);
        self.searched.insert(at, Search { share, plan, score, shared });
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::text::Reader;
    use gridwright_base::{Random, Size};
    use gridwright_town::format::read_game;
    use gridwright_town::generate::Recipe;
    use gridwright_town::{Action, Position};

    use super::*;
    use crate::town::replay::REVIEW_NODES;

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
                (points > 0).then_some(Loss { number: after + 1, least: points, most: points })
            };
            let expected: Vec<_> = (0..plan.len()).filter_map(loss).collect();
            assert_eq!(review(1_000_000_000).losses, expected, "seed {seed}");
            losses += expected.len();

            let hurried = review(200 + 100 * seed);
            assert!(hurried.ceilings.iter().all(|&(at, ceiling)| ceiling >= best[at]));
            let mut rest = best[0] - best[plan.len()];
            for Loss { number, least, most } in hurried.losses {
                assert!((least..=most).contains(&(best[number - 1] - best[number])));
                rest -= least;
            }
            assert!((hurried.unplaced[0]..=hurried.unplaced[1]).contains(&rest));
        }
        assert!(losses > 15);
    }

    #[test]
    fn a_planted_blunder_is_the_only_loss_at_the_default_limits() {
        let best = |game: &Game| solve(game, &Options::default(), &Limits::of_nodes(REVIEW_NODES));
        for (seed, at) in [(1, 150), (2, 499), (3, 800)] {
            let game = Recipe::CLASSIC.generate(seed);
            let optimum = best(&game);
            let mut plan = optimum.plan.unwrap()[..at].to_vec();
            let board = game.replay(&plan).unwrap().board().clone();
            let highest = board.size().cells().max_by_key(|&cell| board[cell]).unwrap();
            plan.push(Move { action: Action::Bomb, cell: highest });
            plan.extend(best(&game.replay(&plan).unwrap().remainder()).plan.unwrap());
            let lost = optimum.bound - game.replay(&plan).unwrap().score();
            let review = Review::of(&TownReplay::new(&game, &plan), &Limits::of_nodes(REVIEW_NODES));
            let [Loss { number, least, .. }] = review.losses[..] else { panic!("{:?}", review.losses) };
            assert_eq!(number, at + 1);
            // To prove the last points, a short search would have to find the optimum again.
            assert!((lost - lost / 20..=lost).contains(&least), "seed {seed}: {least} of {lost}");
        }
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
