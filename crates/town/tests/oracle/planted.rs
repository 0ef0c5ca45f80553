//! Games too large for brute force, each made around a plan that wastes next to nothing.
//!
//! The game is written backward from a last board: each step lifts a building off, or splits it, and the
//! queue is whatever tiles that takes. A bound that is too low by one merge falls below such a plan.

use gridwright_base::{Cell, Grid, Limits, Random, Size};
use gridwright_town::{Action, Algorithm, Board, Game, Level, Move, Options, solve};

const SHAPES: [(u16, u16); 12] =
    [(1, 7), (1, 12), (30, 1), (2, 5), (2, 12), (3, 3), (3, 4), (4, 4), (5, 5), (6, 6), (8, 9), (23, 23)];
const MOST_MOVES: usize = 1200;

/// A game and a legal plan for it.
pub fn game(random: &mut Random) -> (Game, Vec<Move>) {
    let (rows, columns) = random.pick(&SHAPES);
    let size = Size::new(rows, columns);
    let walls = random.pick(&[0.0, 0.0, 0.2, 0.4]);
    let walls = Grid::from_fn(size, |_| random.chance(walls));
    let mut planter = Planter {
        board: Grid::from_fn(size, |cell| walls[cell].then_some(Level::TOP)),
        supplied: random.between(1, 4) as u8,
        star_rate: random.pick(&[0.0, 0.0, 0.05, 0.9]),
        moves: Vec::new(),
        queue: Vec::new(),
    };
    let top = planter.supplied + random.between(1, 5) as u8;
    for _ in 0..random.between(1, size.area().min(40)) {
        planter.add(top - random.weighted(&[6, 2, 1]).min(usize::from(top) - 1) as u8, random);
    }
    let (bomb_rate, left_standing) = (random.pick(&[0.0, 0.0, 0.03]), random.pick(&[0, 0, 3, 12]));
    while planter.moves.len() < MOST_MOVES {
        if random.chance(bomb_rate)
            && let Some(cell) = planter.add(random.between(1, 3) as u8, random)
        {
            planter.moves.push(Move { action: Action::Bomb, cell });
        }
        let mut standing: Vec<Cell> =
            size.cells().filter(|&cell| !walls[cell] && planter.board[cell].is_some()).collect();
        if standing.len() <= left_standing.min(planter.moves.len() / 8) {
            break;
        }
        random.shuffle(&mut standing);
        standing.sort_by_key(|&cell| planter.board[cell]);
        planter.take_back(standing[random.weighted(&[6, 1, 1]).min(standing.len() - 1)], random);
    }
    let Planter { board, mut moves, mut queue, .. } = planter;
    moves.reverse();
    queue.reverse();
    // Tiles that the plan leaves make the board overfull.
    queue.extend_from_within(..random.pick(&[0, 0, queue.len()]));
    let count = |action| moves.iter().filter(|played| played.action == action).count() as u32;
    let (stars, bombs) = (count(Action::Star), count(Action::Bomb));
    (Game { board, stars, bombs, queue, points: super::any_points(random) }, moves)
}

/// Says what is wrong if a bound, of the game or after any algorithm's search, is below the planted plan.
pub fn check(game: &Game, plan: &[Move], nodes: u64, random: &mut Random) -> Result<(), String> {
    let planted = game.replay(plan).map_err(|fault| format!("the planted plan is illegal: {fault}"))?.score();
    let bound = super::surveyed(game);
    if bound.score < planted {
        return Err(format!("{bound:?} is below a plan of {planted}"));
    }
    for &algorithm in Algorithm::ALL {
        let options = Options { algorithm, ..Options::default() };
        let outcome = solve(game, &options, &Limits { seed: random.bits(), ..Limits::of_nodes(nodes) });
        if outcome.bound < planted || !super::is_honest(game, &outcome) {
            return Err(format!("{} gives {outcome:?}, and a plan of {planted} exists", algorithm.name()));
        }
    }
    Ok(())
}

struct Planter {
    board: Board,
    /// Buildings up to this level come straight from the queue.
    supplied: u8,
    star_rate: f64,
    /// Both from the last to the first.
    moves: Vec<Move>,
    queue: Vec<Level>,
}

impl Planter {
    fn sides(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.board.size().neighbours(cell)
    }

    /// Whether `cell` is empty and touches no building of `level`.
    fn is_clear(&self, cell: Cell, level: Option<Level>) -> bool {
        self.board[cell].is_none() && self.sides(cell).all(|side| self.board[side] != level)
    }

    /// Puts `level` on a random cell, if that is clear.
    fn add(&mut self, level: u8, random: &mut Random) -> Option<Cell> {
        let cell = self.board.size().cell(random.below(self.board.size().area()));
        if !self.is_clear(cell, Level::new(level)) {
            return None;
        }
        self.board[cell] = Level::new(level);
        Some(cell)
    }

    /// Removes the building on `cell`, and lays as many of the merges that made it as fit.
    fn take_back(&mut self, cell: Cell, random: &mut Random) {
        let mut level = self.board[cell].take().map_or(1, Level::get);
        let is_highest_here = self.sides(cell).all(|side| self.board[side] < Level::new(level));
        let lowest = random.between(1, self.supplied.into()) as u8;
        while level > lowest && self.lay_pair(cell, Level::new(level - 1), random) {
            level -= 1;
            let is_first = self.sides(cell).all(|side| self.board[side] <= Level::new(level));
            if is_highest_here && is_first && random.chance(self.star_rate) {
                return self.moves.push(Move { action: Action::Star, cell });
            }
        }
        self.moves.push(Move { action: Action::Put, cell });
        self.queue.extend(Level::new(level));
    }

    /// Lays two buildings that one more of `level` on `cell` would merge.
    fn lay_pair(&mut self, cell: Cell, level: Option<Level>, random: &mut Random) -> bool {
        let mut pairs = Vec::new();
        for first in
            self.sides(cell).filter(|&first| self.is_clear(cell, level) && self.is_clear(first, level))
        {
            let seconds = self.sides(first).chain(self.sides(cell));
            let seconds =
                seconds.filter(|&second| second != cell && second != first && self.is_clear(second, level));
            pairs.extend(seconds.map(|second| [first, second]));
        }
        if !pairs.is_empty() {
            random.pick(&pairs).into_iter().for_each(|cell| self.board[cell] = level);
        }
        !pairs.is_empty()
    }
}
