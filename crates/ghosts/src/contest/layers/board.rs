//! The maze as a set of cells, and the balls round each start and goal.

use gridwright_base::{Cell, Vectors};

use super::cells::Cells;
use crate::Maze;
use crate::contest::team::MAX_GHOSTS;
use crate::portfolio::run::Run;

/// A maze of up to `64 * WORDS` cells, and what is known of each ghost alone in it.
pub(in crate::contest) struct Board<const WORDS: usize> {
    pub(super) open: Cells<WORDS>,
    pub(super) tier: Vectors,
    /// Around each ghost's start, then around each ghost's goal.
    pub(super) balls: [[Balls<WORDS>; MAX_GHOSTS]; 2],
    /// Room for the ghost being routed: where it can be at each time.
    pub(super) reach: Vec<Cells<WORDS>>,
}

/// The cells within 0, 1, 2, … steps of one cell, as far as they have been needed.
#[derive(Default)]
pub(super) struct Balls<const WORDS: usize>(pub(super) Vec<Cells<WORDS>>);

impl<const WORDS: usize> Board<WORDS> {
    /// `None` if the maze does not fit the square, or its sets might not fit in `memory`.
    pub(in crate::contest) fn new(maze: &Maze, tier: Vectors, memory: u64) -> Option<Self> {
        let (size, side) = (maze.size(), Cells::<WORDS>::SIDE as u16);
        // Six series of balls and a route, each with a set for every cell at worst.
        let bytes = 8 * size.area() * size_of::<Cells<WORDS>>();
        if size.rows.max(size.columns) > side || bytes as u64 > memory {
            return None;
        }
        let mut open = Cells::EMPTY;
        for (row, cells) in maze.grid().rows().enumerate() {
            let (runs, rest) = cells.as_chunks();
            let first = row * Cells::<WORDS>::SIDE;
            for (index, &run) in runs.iter().enumerate() {
                open.insert_run(first + 8 * index, run);
            }
            if !rest.is_empty() {
                open.insert_run(
                    first + 8 * runs.len(),
                    std::array::from_fn(|at| rest.get(at) == Some(&true)),
                );
            }
        }
        let is_open = |row, column| open.contains(Cells::<WORDS>::bit(Cell::new(row, column)));
        let touches_edge = (0..side).any(|at| is_open(at, side - 1) | is_open(side - 1, at));
        (!touches_edge).then(|| Self { open, tier, balls: Default::default(), reach: Vec::new() })
    }

    pub(in crate::contest) fn junctions(&self) -> usize {
        self.open.junctions()
    }

    /// The steps that `ghost` needs alone; `None` if it cannot reach its goal.
    pub(in crate::contest) fn distance(&mut self, run: &mut Run, ghost: usize) -> Option<usize> {
        let agent = run.puzzle().agents()[ghost];
        let (balls, goal) = (&mut self.balls[0][ghost], Cells::<WORDS>::bit(agent.goal));
        balls.grow(agent.start, &self.open, self.tier, |_, ball| ball.contains(goal));
        run.budget.spend(balls.0.len() as u64 * Cells::<WORDS>::NODES / 8);
        record(run, ghost, &balls.0);
        balls.within(usize::MAX).contains(goal).then(|| balls.0.len() - 1)
    }
}

impl<const WORDS: usize> Balls<WORDS> {
    /// Adds balls until one with its radius is `enough`, or fills its part of the maze.
    pub(super) fn grow(
        &mut self,
        centre: Cell,
        open: &Cells<WORDS>,
        tier: Vectors,
        enough: impl Fn(usize, &Cells<WORDS>) -> bool,
    ) {
        if self.0.is_empty() {
            self.0.reserve(4 * Cells::<WORDS>::SIDE);
            self.0.push(Cells::only(Cells::<WORDS>::bit(centre)));
        }
        tier.run(
            #[inline(always)]
            || {
                let mut ball = *self.within(usize::MAX);
                while !enough(self.0.len() - 1, self.within(usize::MAX)) {
                    let wider = ball.spread() & *open;
                    if wider == ball {
                        break;
                    }
                    ball = wider;
                    self.0.push(ball);
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn within(&self, radius: usize) -> &Cells<WORDS> {
        &self.0[radius.min(self.0.len() - 1)]
    }
}

/// Traces where one ghost can be at each time.
pub(super) fn record<const WORDS: usize>(run: &mut Run, ghost: usize, sets: &[Cells<WORDS>]) {
    if run.is_traced() {
        for (depth, set) in sets.iter().enumerate() {
            run.record(false, depth, &[ghost], set.bits().map(|bit| [Cells::<WORDS>::cell(bit)]));
        }
    }
}
