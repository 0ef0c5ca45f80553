//! Which algorithms play a game, on which part of its board, and for what share of the time.
//!
//! This is the only file that names more than one algorithm. A new one is a module with a `resume` method,
//! a line in [`stages()`], and a weight for each shape in `shape.rs`.

use gridwright_base::{Budget, Incumbent, Portfolio, ProofKind, Rounds, Turn};

use super::anneal::Anneal;
use super::backward::{self, Descents};
use super::construct::Construct;
use super::episodes::Episodes;
use super::evaluation::Evaluation;
use super::exact::{self, Endgame, Exact};
use super::forward::{self, Forward};
use super::kit::Completion;
use super::opening::cleared;
use super::options::Algorithm::{self, Auto, Backward, Beam, Regions};
use super::params::{opening, portfolio as params, stages};
use super::shape::{Weights, buildings, is_large, is_line};
use super::window::{Subgame, Window};
use super::{greedy, lookahead, uniform_line};
use crate::Game;
use crate::bound::Survey;

/// What is planned for when there is no limit.
const UNLIMITED_NODES: u64 = 1 << 30;
/// About what one run of `regions` takes for a tile. A shorter round would only cut it short.
const NODES_A_TILE: u64 = 40;
/// About the least that a beam takes for a tile, in either direction.
const BEAM_NODES_A_TILE: u64 = 600;

/// A larger board all but surely has room for every level somewhere, so it needs no survey and no episodes.
const LARGEST_SURVEYED: usize = 2500;

type Resume<'a> = Box<dyn FnMut(&mut Incumbent<Game>, &mut Budget) -> Turn + 'a>;

/// A weight and a stage.
type Entrant<'a> = (f64, Resume<'a>);

/// The entrant for an algorithm's `resume` method.
macro_rules! entrant {
    ($weight:expr, $algorithm:expr) => {{
        let mut algorithm = $algorithm;
        let resume: Resume = Box::new(move |incumbent, budget| algorithm.resume(incumbent, budget));
        ($weight, resume)
    }};
}

pub(super) fn solve(
    incumbent: &mut Incumbent<Game>,
    algorithm: Algorithm,
    evaluation: Evaluation,
    budget: &mut Budget,
) {
    let game = incumbent.puzzle();
    let is_given = incumbent.plan().is_some_and(|plan| !plan.is_empty());
    if algorithm == Algorithm::Exact
        && is_given
        && budget.nodes_left().is_some_and(|left| left < exact::estimate(game))
    {
        budget.portion(0.5, |budget| Endgame.resume(incumbent, budget));
    }
    // Every search has this plan to fall back on. Where `regions` is sure to beat it, it is kept short.
    let empty = game.board.values().iter().filter(|cell| cell.is_none()).count();
    let is_roomy =
        !backward::fits(game.board.size()) && 2 * empty > game.board.size().area() && !is_line(game);
    let is_brief = is_roomy && matches!(algorithm, Auto | Regions);
    budget.portion(if is_brief { 0.1 } else { 1.0 }, |budget| greedy::solve(incumbent, budget, evaluation));
    // On so few cells nothing plays better than `exact`, which loses the prices that a short turn cannot finish.
    if algorithm == Auto && game.board.size().area() <= params::MOST_CELLS_OF_EXACT_FIRST.get() {
        budget.portion(0.95 * stages::EXACT.get().min(1.0), |budget| {
            Exact::new(game).resume(incumbent, budget)
        });
    }
    match algorithm {
        _ if incumbent.is_settled() => {}
        Algorithm::Greedy => {}
        Algorithm::Exact => _ = Exact::new(game).resume(incumbent, budget),
        Algorithm::Lookahead => lookahead::solve(incumbent, budget),
        Algorithm::Anneal => _ = Anneal::default().resume(incumbent, budget),
        Auto | Beam | Backward | Regions => {
            if let Some(room) = &Window::without_walls(game) {
                take_turns(&room.game, Some(&Subgame::new(room)), incumbent, algorithm, evaluation, budget);
            }
            take_turns(game, None, incumbent, algorithm, evaluation, budget);
        }
    }
}

/// Runs the stages of `algorithm` on `game`, which is the incumbent's own, or that of `room`.
fn take_turns(
    game: &Game,
    room: Option<&Subgame>,
    incumbent: &mut Incumbent<Game>,
    algorithm: Algorithm,
    evaluation: Evaluation,
    budget: &mut Budget,
) {
    if incumbent.is_settled() || budget.is_exhausted() {
        return;
    }
    let nodes = budget.nodes_left().unwrap_or(UNLIMITED_NODES);
    let window = window(game, algorithm, nodes);
    let subgame = window.as_ref().map(Subgame::new);
    let has_opening = algorithm == Auto && stages::CLEARED.get() > 0.0;
    let cleared =
        if has_opening { budget.portion(opening::TIME.get(), |budget| cleared(game, budget)) } else { None };
    let after_clearing = cleared.as_ref().map(Subgame::new);
    let mut entrants = stages(game, subgame.as_ref(), algorithm, evaluation, nodes);
    if let Some((cleared, subgame)) = cleared.as_ref().zip(after_clearing.as_ref()) {
        let later = stages(&cleared.game, None, algorithm, evaluation, nodes);
        entrants.iter_mut().for_each(|entrant| entrant.0 *= opening::WITHOUT.get());
        entrants.splice(
            ..0,
            later
                .into_iter()
                .map(|(weight, resume)| within(subgame, (weight * stages::CLEARED.get(), resume))),
        );
    }
    let mut portfolio = Portfolio::new(Rounds {
        first: params::FIRST_ROUND_NODES.get().max(NODES_A_TILE * game.queue.len() as u64),
        growth: params::ROUND_GROWTH.get(),
        leader_bonus: params::LEADER_BONUS.get(),
    });
    for (weight, mut resume) in entrants {
        portfolio.add(weight, move |incumbent, budget| match room {
            Some(room) => room.turn(incumbent, |inner| resume(inner, budget)),
            None => resume(incumbent, budget),
        });
    }
    portfolio.run(incumbent, budget);
}

fn within<'a>(subgame: &'a Subgame, (weight, mut resume): Entrant<'a>) -> Entrant<'a> {
    (weight, Box::new(move |outer, budget| subgame.turn(outer, |inner| resume(inner, budget))))
}

/// The part of the board that the beams play on, if the whole is too large for them or more than they need.
fn window(game: &Game, algorithm: Algorithm, nodes: u64) -> Option<Window> {
    match algorithm {
        Beam => Window::emptiest(game, forward::fits),
        Auto if BEAM_NODES_A_TILE * game.queue.len() as u64 > nodes => None,
        Auto | Backward => Window::emptiest(game, backward::board_for(game)),
        _ => None,
    }
}

/// The stages in their order, when there is time for `nodes` in all.
fn stages<'a>(
    game: &'a Game,
    window: Option<&'a Subgame>,
    algorithm: Algorithm,
    evaluation: Evaluation,
    nodes: u64,
) -> Vec<Entrant<'a>> {
    let size = game.board.size();
    let Weights { exact, regions, beam, descent, episodes } = Weights::of(game, nodes);
    let when = |holds: bool, weight: f64| if holds { weight } else { 0.0 };
    let under = |name: Algorithm, weight: f64| when(algorithm == name || algorithm == Auto, weight);
    let has_time_for_beams =
        algorithm != Auto || !is_large(game) || BEAM_NODES_A_TILE * game.queue.len() as u64 <= nodes;
    let [beam, descent, episodes] =
        [when(forward::fits(size), beam), descent, episodes].map(|weight| when(has_time_for_beams, weight));
    let completion: Completion = if forward::fits(size) { forward::complete } else { greedy::complete };
    // An open board loses nothing by a window. A cluttered one loses the buildings outside.
    let plays_whole =
        backward::fits(size) && (window.is_none() || game.board.values().iter().any(Option::is_some));
    let mut stages = vec![
        (
            under(Regions, when(is_line(game), stages::UNIFORM_LINE.get())),
            Box::new(uniform_line::solve) as Resume,
        ),
        entrant!(under(Auto, exact), Exact::new(game)),
        // Episodes give up their turn when they promise nothing, and only later stages gain by that.
        entrant!(under(Backward, when(size.area() <= LARGEST_SURVEYED, episodes)), Episodes::new(completion)),
        entrant!(under(Regions, regions), Construct::new(greedy::complete)),
        // On a cluttered board, a descent starts from a point of the beam's plan.
        entrant!(under(Backward, when(buildings(game) > 0, beam)), Forward::new(evaluation)),
    ];
    stages.extend(window.map(|window| match algorithm {
        Beam => within(window, entrant!(stages::BEAM.get(), Forward::new(evaluation))),
        _ => within(
            window,
            entrant!(if plays_whole { descent / 2.0 } else { descent }, Descents::new(forward::complete)),
        ),
    }));
    stages.extend([
        entrant!(under(Backward, when(plays_whole, descent)), Descents::new(completion)),
        entrant!(under(Beam, beam), Forward::new(evaluation)),
        (under(Auto, when(size.area() <= LARGEST_SURVEYED, stages::SURVEY.get())), survey(game)),
        entrant!(under(Auto, when(backward::fits(size), stages::ENDGAME.get())), Endgame),
        entrant!(under(Auto, when(backward::fits(size), stages::ANNEAL.get())), Anneal::default()),
    ]);
    stages
}

/// The stage that lowers the bound.
fn survey(game: &Game) -> Resume<'_> {
    let mut survey = None;
    Box::new(move |incumbent, budget| {
        let survey = survey.get_or_insert_with(|| Survey::new(game));
        while !survey.is_complete() && !incumbent.is_settled() && !budget.is_exhausted() {
            let bound = survey.deepen(budget);
            incumbent.tighten(bound.score, || ProofKind::Counting.because(bound.reason));
        }
        if survey.is_complete() { Turn::Retired } else { Turn::Paused }
    })
}
