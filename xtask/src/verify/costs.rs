//! The objectives that count the sum of costs, on the small, crowded mazes of [`ghosts`](super::ghosts).

use std::collections::BTreeMap;

use gridwright_base::{Cell, Limits, Random, Status};
use gridwright_ghosts::{Agent, Objective, Options, Plan, Puzzle, solve_with};

use super::ghosts::{AMPLE_NODES, brute_force, draw, for_each_step, is_legal, picture, surround};

/// Larger cases take the brute force too long. They are cut down to fewer agents.
const MAX_POSITIONS: usize = 5_000;

pub(super) fn check(seed: u64) -> Result<(), String> {
    let mut random = Random::new(seed);
    let (cells, mut agents) = draw(&mut random);
    while cells.len().pow(agents.len() as u32) > MAX_POSITIONS {
        agents.pop();
    }
    let makespan = brute_force(&cells, &agents);
    let sums =
        makespan.map(|makespan| [usize::MAX, makespan].map(|horizon| least_sum(&cells, &agents, horizon)));
    let puzzle = Puzzle::new(surround(&cells, &mut random), agents).map_err(|invalid| invalid.to_string())?;
    for &objective in Objective::ALL {
        let scant_nodes = 1 << random.below(16);
        for nodes in [AMPLE_NODES, 1 + random.below(scant_nodes) as u64] {
            let options = Options { objective, is_certified: nodes < AMPLE_NODES, ..Options::default() };
            let (outcome, certificate) =
                solve_with(&puzzle, &options, &Limits { seed, ..Limits::of_nodes(nodes) });
            let figures = outcome
                .plan
                .as_ref()
                .filter(|plan| is_legal(plan, &puzzle))
                .map(|plan| (plan.makespan(), sum_of(plan)));
            let is_true = match (makespan, sums) {
                (Some(makespan), Some([sum, sum_within])) => {
                    let (optimum, value) = match objective {
                        Objective::SumOfCosts => (sum, figures.map(|figures| figures.1 as i64)),
                        _ => (makespan, figures.map(|figures| figures.0 as i64)),
                    };
                    let is_best_within =
                        objective != Objective::MakespanThenCosts || figures == Some((makespan, sum_within));
                    outcome.status != Status::Unsolvable
                        && (outcome.bound <= optimum as i64 && outcome.value == value)
                        && certificate.bound(&puzzle).is_some_and(|bound| bound <= sum as u64)
                        && (nodes < AMPLE_NODES || outcome.status == Status::Optimal && is_best_within)
                }
                _ => outcome.plan.is_none() && (nodes < AMPLE_NODES || outcome.status == Status::Unsolvable),
            };
            if !is_true || outcome.rejected > 0 {
                let (maze, name) = (picture(&puzzle), objective.name());
                return Err(format!(
                    "{maze}{name} within {nodes} nodes gives {outcome:?}; brute force {makespan:?}, {sums:?}"
                ));
            }
        }
    }
    Ok(())
}

fn sum_of(plan: &Plan) -> usize {
    let cost =
        |path: &Vec<Cell>| path.iter().rposition(|cell| Some(cell) != path.last()).map_or(0, |away| away + 1);
    plan.paths.iter().map(cost).sum()
}

/// The least sum of costs of a plan of at most `horizon` steps, of which there must be one.
///
/// A state is a joint position and the set of agents that have promised to stay on their goals. A step costs one for
/// each of the others. Each layer holds the states that its time reaches more cheaply than any earlier one did.
fn least_sum(cells: &[Cell], agents: &[Agent], horizon: usize) -> usize {
    let (base, everybody) = (cells.len(), (1usize << agents.len()) - 1);
    let digit = |cell: Cell| cells.iter().position(|&other| other == cell).expect("agents are on open cells");
    let within_a_step = |cell: &Cell| (0..base).filter(|&other| cell.distance(cells[other]) <= 1).collect();
    let moves: Vec<Vec<usize>> = cells.iter().map(within_a_step).collect();
    let goals: Vec<usize> = agents.iter().map(|agent| digit(agent.goal)).collect();
    let digit_of =
        |position: usize, agent: usize| position / base.pow((agents.len() - 1 - agent) as u32) % base;
    let at_home: Vec<usize> = (0..base.pow(agents.len() as u32))
        .map(|position| {
            (0..agents.len())
                .map(|agent| usize::from(digit_of(position, agent) == goals[agent]) << agent)
                .sum()
        })
        .collect();
    let mut cheapest = vec![usize::MAX; at_home.len() << agents.len()];
    let mut reach =
        |position: usize, staying: usize, cost: usize, layer: &mut BTreeMap<(usize, usize), usize>| {
            for more in
                (0..=everybody).filter(|more| more & staying == staying && more & at_home[position] == *more)
            {
                let known = &mut cheapest[position << agents.len() | more];
                if cost < *known {
                    *known = cost;
                    layer.insert((position, more), cost);
                }
            }
        };
    let (mut layer, mut least) = (BTreeMap::new(), usize::MAX);
    reach(agents.iter().fold(0, |number, agent| number * base + digit(agent.start)), 0, 0, &mut layer);
    for _ in 0..=horizon {
        if layer.is_empty() {
            break;
        }
        for ((position, staying), cost) in std::mem::take(&mut layer) {
            least = if staying == everybody { least.min(cost) } else { least };
            let mut steps = Vec::from_iter((0..agents.len()).map(|agent| (digit_of(position, agent), 0)));
            let cost = cost + agents.len() - staying.count_ones() as usize;
            if cost < least {
                for_each_step(&moves, &mut steps, 0, 0, &mut |next| reach(next, staying, cost, &mut layer));
            }
        }
    }
    least
}
