//! One agent's move, and the moves of another that conflict with it. A legal plan makes at most one of them (Lam and
//! others, Computers & Operations Research, 2022).

use crate::certificate::{self, Shape};
use crate::routing::space::{Path, Space, Vertex, WALL, at};

/// An agent's step that ends at `time`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub agent: usize,
    pub time: usize,
    pub from: Vertex,
    pub to: Vertex,
}

impl Move {
    pub fn of(paths: &[Path], agent: usize, time: usize) -> Self {
        Self { agent, time, from: at(&paths[agent], time - 1), to: at(&paths[agent], time) }
    }
}

/// A [`certificate::Cut`] of [`Shape::Step`], without its price.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub step: Move,
    pub other: usize,
}

impl Cut {
    pub fn demand(self, paths: &[Path]) -> u16 {
        let (step, Move { from, to, .. }) = (self.step, Move::of(paths, self.other, self.step.time));
        let is_in_the_way = from == step.from || to == step.to || (to, from) == (step.from, step.to);
        u16::from(Move::of(paths, step.agent, step.time) == step) + u16::from(is_in_the_way)
    }

    pub fn for_each_move(self, space: &Space, mut visit: impl FnMut(Move)) {
        let Move { time, from, to, .. } = self.step;
        visit(self.step);
        let mut visit = |from, to| visit(Move { agent: self.other, time, from, to });
        let around =
            |centre| space.neighbours(centre).into_iter().filter(|&side| side != WALL).chain([centre]);
        around(from).for_each(|next| visit(from, next));
        around(to).filter(|&last| last != from).for_each(|last| visit(last, to));
        if from != to {
            visit(to, from);
        }
    }

    pub fn priced(self, space: &Space, amount: u16) -> certificate::Cut {
        let Move { agent, time, from, to } = self.step;
        let (agents, cells) = ([agent as u16, self.other as u16], [space.cell(from), space.cell(to)]);
        certificate::Cut { shape: Shape::Step, agents, time: time as u16, cells, amount }
    }
}
