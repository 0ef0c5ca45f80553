//! Small random games and their optimum by brute force, which shares no code with the solver or its rules.
//! `cargo xtask verify` uses this file too.

pub mod planted;

use gridwright_base::{Budget, Grid, Limits, Outcome, Random, Size, Status};
use gridwright_town::bound::{Bound, Survey};
use gridwright_town::{Algorithm, Evaluation, Game, Level, Move, Options, Points, solve};
use hashbrown::HashMap;

const SHAPES: [(u16, u16); 14] = [
    (1, 1),
    (1, 2),
    (1, 3),
    (3, 1),
    (1, 4),
    (1, 5),
    (7, 1),
    (2, 2),
    (2, 3),
    (3, 2),
    (2, 4),
    (3, 3),
    (3, 4),
    (4, 5),
];

/// A game that brute force can solve, often under an odd point table.
pub fn small_game(random: &mut Random) -> Game {
    if random.chance(0.15) { long_game(random) } else { crowded_game(random) }
}

/// Its levels are few and neighbouring, so that it has merges.
fn crowded_game(random: &mut Random) -> Game {
    let (rows, columns) = random.pick(&SHAPES);
    let size = Size::new(rows, columns);
    let (lowest, span) = (random.pick(&[1, 1, 1, 2, 5, 6, 7, 8]), random.between(1, 5));
    let level = |random: &mut Random| Level::new((lowest + random.below(span)).min(9) as u8).unwrap();
    let least_filled = if size.area() > 9 { 0.75 } else { 0.0 };
    let (filled, walls) = (random.fraction().max(least_filled), random.pick(&[0.0, 0.0, 0.3]));
    let board = Grid::from_fn(size, |_| {
        random.chance(filled).then(|| if random.chance(walls) { Level::TOP } else { level(random) })
    });
    let (tiles, items) = match size.area() {
        ..=4 => (12, 4),
        5..=6 => (7, 2),
        7..=9 => (4, 1),
        _ => (2, 1),
    };
    let has_items = random.chance(0.7);
    let [stars, bombs] = [(); 2].map(|()| if has_items { random.between(0, items) as u32 } else { 0 });
    let span_of_queue = random.between(1, span);
    let queue = (0..random.between(0, if has_items { tiles } else { tiles + 4 }))
        .map(|_| Level::new((lowest + random.below(span_of_queue)).min(9) as u8).unwrap())
        .collect();
    Game { board, stars, bombs, queue, points: any_points(random) }
}

/// A queue of few levels that is long for its board, so that chains, order and room decide.
fn long_game(random: &mut Random) -> Game {
    let (rows, columns) = random.pick(&[(1, 5), (1, 6), (8, 1), (2, 2), (2, 3), (2, 4), (3, 3)]);
    let lowest = random.pick(&[1, 1, 1, 3, 6, 7]);
    let (walls, mix) = (random.pick(&[0.0, 0.25]), random.pick(&[[1, 0, 0], [6, 1, 0], [3, 2, 1]]));
    let board = Grid::from_fn(Size::new(rows, columns), |_| match random.chance(walls) {
        true => Some(Level::TOP),
        false => Level::new(lowest + random.below(3) as u8).filter(|_| random.chance(0.15)),
    });
    let (stars, bombs) = random.pick(&[(0, 0), (0, 0), (1, 0), (0, 1)]);
    let longest = if rows * columns <= 6 { 30 } else { 12 - 3 * (stars + bombs) as usize };
    let queue =
        (0..random.between(5, longest)).filter_map(|_| Level::new(lowest + random.weighted(&mix) as u8));
    Game { board, stars, bombs, queue: queue.collect(), points: any_points(random) }
}

fn any_points(random: &mut Random) -> Points {
    match random.below(4) {
        0 => Points::CONTEST,
        1 => Points::GEOMETRIC,
        2 => Points::new([(); 9].map(|()| random.below(10) as u32)).unwrap(),
        _ => Points::new([(); 9].map(|()| random.pick(&[0, 1, 7, 1000, 1_000_000_000]))).unwrap(),
    }
}

/// Runs every algorithm on `game`, and says what is wrong if a score or a bound disagrees with brute force.
pub fn check(game: &Game, random: &mut Random) -> Result<(), String> {
    let (optimum, bound) = (optimum(game), surveyed(game));
    if bound.score < optimum {
        return Err(format!("{bound:?} is below the optimum, {optimum}"));
    }
    for &algorithm in Algorithm::ALL {
        let must_prove = matches!(algorithm, Algorithm::Auto | Algorithm::Exact);
        // A search that is cut short at any point must still tell the truth.
        let short = 1 + (random.below(2000) >> random.below(8)) as u64;
        for nodes in [short].into_iter().chain(must_prove.then_some(1 << 30)) {
            let options = Options { algorithm, evaluation: random.pick(Evaluation::ALL), start: Vec::new() };
            let outcome = solve(game, &options, &Limits { seed: random.bits(), ..Limits::of_nodes(nodes) });
            let is_true =
                is_honest(game, &outcome) && outcome.value <= Some(optimum) && optimum <= outcome.bound;
            if !is_true || (nodes != short && outcome.status != Status::Optimal) {
                return Err(format!("{} gives {outcome:?}, but the optimum is {optimum}", algorithm.name()));
            }
        }
    }
    Ok(())
}

/// The bound after a short survey. In `auto` a small game is proved before that gets its turn.
pub fn surveyed(game: &Game) -> Bound {
    Survey::new(game).deepen(&mut Budget::new(&Limits::of_nodes(100_000)))
}

/// Whether no illegal plan was offered on the way, and the last one has the score and status claimed.
fn is_honest(game: &Game, outcome: &Outcome<Vec<Move>>) -> bool {
    let score = outcome.plan.as_ref().and_then(|plan| Some(game.replay(plan).ok()?.score()));
    outcome.rejected == 0
        && score.is_some()
        && score == outcome.value
        && (outcome.status == Status::Optimal) == (score == Some(outcome.bound))
}

pub fn optimum(game: &Game) -> i64 {
    let (size, given) = (game.board.size(), game.board.values());
    let touching =
        |cell| (0..size.area()).filter(|&other| size.cell(cell).distance(size.cell(other)) == 1).collect();
    let cells = std::array::from_fn(|cell| given.get(cell).copied().flatten().map_or(0, Level::get));
    let mut search =
        BruteForce { game, sides: (0..size.area()).map(touching).collect(), known: HashMap::new() };
    search.best(State { cells, placed: 0, stars: game.stars, bombs: game.bombs })
}

type Cells = [u8; 20];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    cells: Cells,
    placed: usize,
    stars: u32,
    bombs: u32,
}

struct BruteForce<'a> {
    game: &'a Game,
    sides: Vec<Vec<usize>>,
    known: HashMap<State, i64>,
}

impl BruteForce<'_> {
    fn best(&mut self, state: State) -> i64 {
        if let Some(&best) = self.known.get(&state) {
            return best;
        }
        let mut best = 0;
        for cell in 0..self.sides.len() {
            let standing = state.cells[cell];
            if standing != 0 && state.bombs > 0 {
                let mut next = State { bombs: state.bombs - 1, ..state };
                next.cells[cell] = 0;
                best = best.max(self.best(next) - self.points(standing) / 2);
            }
            if let (0, Some(level)) = (standing, self.game.queue.get(state.placed)) {
                best = best.max(self.build(State { placed: state.placed + 1, ..state }, cell, level.get()));
            }
            if standing == 0 && state.stars > 0 {
                let level = (1..9).rev().find(|&level| self.clear(&mut { state.cells }, cell, level) >= 3);
                best =
                    best.max(self.build(State { stars: state.stars - 1, ..state }, cell, level.unwrap_or(1)));
            }
        }
        self.known.insert(state, best);
        best
    }

    fn build(&mut self, mut state: State, cell: usize, level: u8) -> i64 {
        let mut merged = state;
        if level < 9 && self.clear(&mut merged.cells, cell, level) >= 3 {
            return self.points(level) + self.build(merged, cell, level + 1);
        }
        state.cells[cell] = level;
        self.points(level) + self.best(state)
    }

    /// Empties `cell` and all of `level` that connect to it, and counts them.
    fn clear(&self, cells: &mut Cells, cell: usize, level: u8) -> u32 {
        cells[cell] = 0;
        let beyond = |&side: &usize| if cells[side] == level { self.clear(cells, side, level) } else { 0 };
        1 + self.sides[cell].iter().map(beyond).sum::<u32>()
    }

    fn points(&self, level: u8) -> i64 {
        self.game.points.table()[usize::from(level) - 1].into()
    }
}
