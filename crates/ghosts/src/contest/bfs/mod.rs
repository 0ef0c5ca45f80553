//! Breadth-first search of the joint positions, with no guidance: the reference for every other search.
//!
//! A step can be played backwards, so a second tree may grow from the goals. While two whole trees of depths
//! `d` and `e` share no position, no plan has `d + e` steps or fewer; the first shared one gives a shortest plan.

mod steps;
mod tree;

use std::ops::ControlFlow::{self, Break, Continue};

use gridwright_base::{Budget, Cell, Incumbent, ProofKind};

use self::steps::Steps;
use self::tree::Tree;
use crate::{Layer, Plan, Puzzle};

/// Grows the tree of the starts until it reaches the goals.
pub(crate) fn bfs(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget, trace: Option<&mut Vec<Layer>>) {
    search("bfs", |_| 0, incumbent, budget, trace);
}

/// Grows whichever of the two trees has the smaller frontier.
pub(crate) fn bidirectional(
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
    trace: Option<&mut Vec<Layer>>,
) {
    let smaller = |[from_starts, from_goals]: &[Tree; 2]| {
        usize::from(from_goals.frontier().len() < from_starts.frontier().len())
    };
    search("bidirectional", smaller, incumbent, budget, trace);
}

fn search(
    name: &'static str,
    side_to_grow: fn(&[Tree; 2]) -> usize,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
    mut trace: Option<&mut Vec<Layer>>,
) {
    let puzzle = incumbent.puzzle();
    let (starts, goals): (Vec<Cell>, Vec<Cell>) = puzzle.agents().iter().map(|a| (a.start, a.goal)).unzip();
    let mut trees = [Tree::new(&starts), Tree::new(&goals)];
    let mut steps = Steps::new(puzzle);
    let mut state = if starts == goals { Break(Some(starts)) } else { Continue(()) };
    let (mut length, mut depths) = (0, [0; 2]);
    while state.is_continue() {
        length += 1;
        incumbent.tighten(length, || {
            ProofKind::Exhaustion.because(format!(
                "a search of every position that the agents can reach finds no plan of {} steps",
                length - 1
            ))
        });
        if incumbent.is_settled() {
            return;
        }
        let side = side_to_grow(&trees);
        if trees[side].frontier().is_empty() {
            let proof = ProofKind::Exhaustion.because(
                "a search of every position that the agents can reach never finds all on their goals",
            );
            return incumbent.refute(proof);
        }
        let [from_starts, from_goals] = &mut trees;
        let (grown, other) = if side == 0 { (from_starts, from_goals) } else { (from_goals, from_starts) };
        state = grow(grown, other, &mut steps, budget);
        if let Some(trace) = &mut trace {
            depths[side] += 1;
            let layer = grown.frontier().map(|node| grown.position(node));
            trace.push(Layer::new(puzzle, side == 1, depths[side], &Vec::from_iter(0..goals.len()), layer));
        }
    }
    if let Break(Some(meeting)) = state {
        let mut positions = trees[0].way_to_root(&meeting);
        positions.reverse();
        positions.extend(&trees[1].way_to_root(&meeting)[1..]);
        let path = |agent| positions.iter().map(|position| position[agent]).collect();
        incumbent.offer(Plan { paths: (0..goals.len()).map(path).collect() }, name);
    }
}

/// Adds a layer to `tree`. Breaks with a position that `other` has too, or with none at a limit.
fn grow(
    tree: &mut Tree,
    other: &Tree,
    steps: &mut Steps,
    budget: &mut Budget,
) -> ControlFlow<Option<Vec<Cell>>> {
    for parent in tree.take_frontier() {
        steps.restart(tree.position(parent));
        while let Some(position) = steps.next(budget) {
            if !tree.insert(position, parent) {
                continue;
            }
            if other.contains(position) {
                return Break(Some(position.to_vec()));
            }
            if tree.bytes() + other.bytes() > budget.memory() || tree.is_full() {
                budget.run_out_of_memory();
            }
        }
        if budget.stop().is_some() {
            return Break(None);
        }
    }
    Continue(())
}
