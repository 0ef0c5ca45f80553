//! Ghosts in small, crowded mazes. The brute force shares no code with the searches or the referee.

use gridwright_base::{Cell, Grid, Limits, Outcome, Random, Size, Status};
use gridwright_ghosts::generate::{Recipe, Shape};
use gridwright_ghosts::{Agent, Algorithm, Maze, Plan, Puzzle, solve, sum_of_costs_bound};

/// For each number of ghosts from 1: how often it is drawn, and the most open cells that it gets.
const CROWDS: [(u32, usize); 6] = [(1, 24), (8, 24), (24, 12), (5, 8), (1, 7), (1, 6)];

/// Enough for every algorithm to settle every case.
pub(super) const AMPLE_NODES: u64 = 200_000_000;

pub(super) fn check(seed: u64) -> Result<(), String> {
    let mut random = Random::new(seed);
    let (cells, agents) = draw(&mut random);
    let optimum = brute_force(&cells, &agents);
    let puzzle = Puzzle::new(surround(&cells, &mut random), agents).map_err(|invalid| invalid.to_string())?;
    let fault = |what: String| format!("{}{what}; brute force gives {optimum:?}", picture(&puzzle));
    for &algorithm in Algorithm::ALL {
        let scant_nodes = 1 << random.below(12);
        for nodes in [AMPLE_NODES, 1 + random.below(scant_nodes) as u64] {
            let outcome = solve(&puzzle, algorithm, &Limits { seed, ..Limits::of_nodes(nodes) });
            if outcome.rejected > 0
                || !is_true(&outcome, optimum, &puzzle)
                || nodes == AMPLE_NODES && outcome.stop.is_some()
            {
                return Err(fault(format!("{} within {nodes} nodes gives {outcome:?}", algorithm.name())));
            }
        }
    }
    // No plan costs less than its agents need one by one.
    let alone: Option<usize> = puzzle.agents().iter().map(|&agent| brute_force(&cells, &[agent])).sum();
    match (sum_of_costs_bound(&puzzle), alone) {
        (bound, Some(alone)) if bound > alone as u64 => {
            Err(fault(format!("the sum of costs is bounded by {bound}")))
        }
        _ => Ok(()),
    }
}

fn is_true(outcome: &Outcome<Plan>, optimum: Option<usize>, puzzle: &Puzzle) -> bool {
    let Some(optimum) = optimum.map(|optimum| optimum as i64) else { return outcome.plan.is_none() };
    let is_legal =
        |plan: &Plan| is_legal(plan, puzzle) && outcome.value == Some(plan.paths[0].len() as i64 - 1);
    outcome.bound <= optimum
        && outcome.plan.as_ref().is_none_or(is_legal)
        && match outcome.status {
            Status::Optimal => outcome.value == Some(optimum),
            Status::Feasible => outcome.value >= Some(optimum) && outcome.stop.is_some(),
            Status::Unknown => outcome.stop.is_some(),
            Status::Unsolvable => false,
        }
}

pub(super) fn is_legal(Plan { paths }: &Plan, puzzle: &Puzzle) -> bool {
    let walks = |(path, agent): (&Vec<Cell>, &Agent)| {
        (path.len(), path.first(), path.last()) == (paths[0].len(), Some(&agent.start), Some(&agent.goal))
            && path.windows(2).all(|step| step[0].distance(step[1]) <= 1 && puzzle.maze().is_open(step[1]))
    };
    let keep_apart = |one: &[Cell], other: &[Cell]| {
        one.windows(2).zip(other.windows(2)).all(|(a, b)| !conflict((a[0], a[1]), (b[0], b[1])))
    };
    paths.len() == puzzle.agents().len()
        && paths.iter().zip(puzzle.agents()).all(walks)
        && (0..paths.len()).all(|one| (0..one).all(|other| keep_apart(&paths[one], &paths[other])))
}

fn conflict<T: PartialEq>((from, to): (T, T), (other_from, other_to): (T, T)) -> bool {
    to == other_to || from == other_to && to == other_from
}

/// The least makespan, by breadth-first search. A joint position is a number with a digit for each agent.
pub(super) fn brute_force(cells: &[Cell], agents: &[Agent]) -> Option<usize> {
    let base = cells.len();
    let within_a_step = |cell: &Cell| (0..base).filter(|&other| cell.distance(cells[other]) <= 1).collect();
    let moves: Vec<Vec<usize>> = cells.iter().map(within_a_step).collect();
    let number = |end: fn(&Agent) -> Cell| {
        let digit =
            |agent| cells.iter().position(|&cell| cell == end(agent)).expect("agents are on open cells");
        agents.iter().fold(0, |number, agent| number * base + digit(agent))
    };
    let goal = number(|agent| agent.goal);
    let mut seen = vec![false; base.pow(agents.len() as u32)];
    let mut layer = vec![number(|agent| agent.start)];
    let mut steps = vec![(0, 0); agents.len()];
    for makespan in 0.. {
        if layer.is_empty() || layer.contains(&goal) {
            return (!layer.is_empty()).then_some(makespan);
        }
        for mut position in std::mem::take(&mut layer) {
            for step in steps.iter_mut().rev() {
                (step.0, position) = (position % base, position / base);
            }
            for_each_step(&moves, &mut steps, 0, 0, &mut |next| {
                if !std::mem::replace(&mut seen[next], true) {
                    layer.push(next);
                }
            });
        }
    }
    unreachable!("the joint positions run out")
}

/// Completes `steps` from `agent` on in every legal way, and visits the positions that they lead to.
pub(super) fn for_each_step(
    moves: &[Vec<usize>],
    steps: &mut [(usize, usize)],
    agent: usize,
    number: usize,
    visit: &mut impl FnMut(usize),
) {
    let Some(&(from, _)) = steps.get(agent) else { return visit(number) };
    for &to in &moves[from] {
        if !steps[..agent].iter().any(|&other| conflict((from, to), other)) {
            steps[agent].1 = to;
            for_each_step(moves, steps, agent + 1, number * moves.len() + to, visit);
        }
    }
}

/// Open cells, which need not be connected, and agents anywhere on them.
pub(super) fn draw(random: &mut Random) -> (Vec<Cell>, Vec<Agent>) {
    let ghosts = 1 + random.weighted(&CROWDS.map(|crowd| crowd.0));
    loop {
        let size = Size::new(random.between(1, 5) as u16, random.between(1, 6) as u16);
        let cells: Vec<Cell> = if random.chance(0.3) {
            size.cells().filter(|_| random.chance(0.8)).collect()
        } else {
            let size = Size::new(size.rows + 2, size.columns + 2);
            Recipe { shape: random.pick(Shape::ALL), size, ghosts }.maze(random.bits()).open_cells().collect()
        };
        let has_junction = |cell: &Cell| cells.iter().filter(|&&other| cell.distance(other) == 1).count() > 2;
        if (ghosts..=CROWDS[ghosts - 1].1).contains(&cells.len())
            && (cells.iter().any(has_junction) || random.chance(0.05))
        {
            let (mut starts, mut goals) = (cells.clone(), cells.clone());
            random.shuffle(&mut starts);
            random.shuffle(&mut goals);
            return (cells, (0..ghosts).map(|at| Agent { start: starts[at], goal: goals[at] }).collect());
        }
    }
}

/// The maze of `cells`. A hall that nobody can reach, or much wall, changes no answer but does change which
/// search `auto` picks.
pub(super) fn surround(cells: &[Cell], random: &mut Random) -> Maze {
    let extent = |side: fn(&Cell) -> u16| cells.iter().map(side).max().unwrap_or(0) + 1;
    let tight = Size::new(extent(|cell| cell.row), extent(|cell| cell.column));
    let rows = [tight.rows, 15, 30, 60, 120, 140][random.weighted(&[50, 40, 4, 2, 1, 3])];
    let size = Size::new(rows, if rows == tight.rows { tight.columns } else { 8 });
    let mut open = Grid::from_fn(size, |cell| (9..13).contains(&cell.row) && cell.column < 4);
    cells.iter().for_each(|&cell| open[cell] = true);
    Maze::new(open)
}

pub(super) fn picture(puzzle: &Puzzle) -> String {
    let row =
        |row: &[bool]| row.iter().map(|&open| if open { '.' } else { '#' }).chain(['\n']).collect::<String>();
    let rows: String = puzzle.maze().grid().rows().take(15).map(row).collect();
    format!("{rows}{:?}\n{:?}\n", puzzle.maze().size(), puzzle.agents())
}
