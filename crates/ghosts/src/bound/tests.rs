use gridwright_base::{Limits, Proof, Random, Size};

use super::single_track::{Crossing, is_impossible};
use super::*;
use crate::generate::Shape;
use crate::samples::{cramped, drawn, generated, optimum};

fn analysed<T>(puzzle: &Puzzle, analysis: impl FnOnce(&Instance, &Bridges, &mut Budget) -> T) -> T {
    let (instance, limits) = (Instance::new(puzzle), Limits::default());
    let budget = &mut Budget::new(&limits);
    analysis(&instance, &Bridges::new(&instance.graph, budget).unwrap(), budget)
}

fn refutation(puzzle: &Puzzle) -> Option<Proof> {
    analysed(puzzle, |instance, bridges, _| refute(instance, bridges))
}

#[test]
fn exactly_the_unsolvable_puzzles_are_refuted() {
    let mut random = Random::new(1);
    let mut counts = [0; 2];
    for _ in 0..4000 {
        let cells = random.between(1, 10);
        let puzzle = cramped(cells, random.between(1, if cells > 7 { 5 } else { cells }), &mut random);
        // Random goals are seldom in reach of a crowd, so half of the time only two agents trade theirs.
        let mut agents = puzzle.agents().to_vec();
        if random.chance(0.5) {
            agents.iter_mut().for_each(|agent| agent.goal = agent.start);
            let last = agents.len() - 1;
            (agents[0].goal, agents[last].goal) = (agents[last].start, agents[0].start);
        }
        let puzzle = Puzzle::new(puzzle.maze().clone(), agents).unwrap();
        let reason = refutation(&puzzle);
        assert_eq!(reason.is_some(), optimum(&puzzle).is_none(), "{reason:?}: {puzzle:?}");
        counts[usize::from(reason.is_some())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 800), "{counts:?}");
}

#[test]
fn a_refutation_says_who_and_where() {
    let ring = ["...", ".#.", "..."];
    let cases = [
        (drawn(&[".#."], &[[(0, 0), (0, 2)]]), "walls part agent 0 at [0, 0] from its goal [0, 2]"),
        (
            drawn(&["..."], &[[(0, 0), (0, 2)], [(0, 2), (0, 0)]]),
            "would have to pass agent 1, but it cannot leave the corridor from [0, 0] to [0, 2]",
        ),
        (
            drawn(&ring, &[[(0, 0), (0, 0)], [(0, 1), (0, 2)], [(0, 2), (0, 1)]]),
            "round the ring through [0, 0]",
        ),
        (drawn(&[".."], &[[(0, 0), (0, 1)], [(0, 1), (0, 0)]]), "no cell is free"),
    ];
    for (puzzle, wanted) in cases {
        let reason = refutation(&puzzle).unwrap().text;
        assert!(reason.contains(wanted), "{reason}");
    }
    assert_eq!(refutation(&drawn(&ring, &[[(0, 0), (0, 1)], [(0, 1), (0, 2)], [(0, 2), (0, 0)]])), None);
}

#[test]
fn no_queue_claims_more_than_the_optimum() {
    let mut random = Random::new(2);
    let (mut tight_corridors, mut tight_cuts) = (0, 0);
    for _ in 0..1200 {
        let cells = random.between(6, 14);
        let puzzle = cramped(cells, random.between(2, if cells > 10 { 4 } else { 5 }), &mut random);
        let Some(best) = refutation(&puzzle).is_none().then(|| optimum(&puzzle).unwrap() as u32) else {
            continue;
        };
        analysed(&puzzle, |instance, bridges, budget| {
            let steps = |bound: Option<Bound>| {
                let Some(Bound { steps, proof }) = bound else { return 0 };
                assert!(steps <= best, "{steps} > {best}, since {proof}: {puzzle:?}");
                usize::from(steps == best)
            };
            for &corridor in &bridges.corridors {
                tight_corridors += steps(corridor::bound(instance, bridges, corridor, 0, budget));
            }
            let mut nodes: Vec<_> = instance.graph.open_nodes().collect();
            random.shuffle(&mut nodes);
            for cut in cuts::busiest(instance, 4, 4, budget).into_iter().chain([nodes[..2].to_vec()]) {
                tight_cuts += steps(queue::bound(instance, &cut, 0, budget));
            }
        });
    }
    assert!(tight_corridors > 50 && tight_cuts > 50, "{tight_corridors}, {tight_cuts}");
}

/// The least horizon over every order of entry.
fn best_schedule(rest: &mut [Crossing], length: u32, last: Option<(usize, u32)>) -> u32 {
    let count = rest.len();
    let with_first = |index: usize| {
        rest.swap(0, index);
        let Crossing { way, before, after } = rest[0];
        let open = last.map_or(0, |(last_way, time)| time + 1 + if last_way == way { 0 } else { length });
        let entry = before.max(open);
        let horizon = (entry + length + after).max(best_schedule(&mut rest[1..], length, Some((way, entry))));
        rest.swap(0, index);
        horizon
    };

    (0..count).map(with_first).min().unwrap_or(0)
}

#[test]
fn the_single_track_search_is_exact() {
    let (mut random, limits) = (Random::new(3), Limits::default());
    let budget = &mut Budget::new(&limits);
    for _ in 0..1000 {
        let length = random.between(1, 4) as u32;
        let mut crossings: Vec<Crossing> = (0..random.between(1, 6))
            .map(|_| Crossing {
                way: random.below(2),
                before: random.below(12) as u32,
                after: random.below(12) as u32,
            })
            .collect();
        let best = best_schedule(&mut crossings, length, None);
        assert!(is_impossible(&crossings, length, best - 1, budget), "{crossings:?}");
        assert!(!is_impossible(&crossings, length, best, budget), "{crossings:?}");
    }
}

#[test]
fn the_doors_between_two_rooms_are_found() {
    let rows = [".....#.....", "...........", ".....#.....", ".....#.....", "...........", ".....#....."];
    let ends = (0..6).flat_map(|row| (0..5).map(move |column| [(row, column), (row, column + 6)]));
    let puzzle = drawn(&rows, &ends.collect::<Vec<_>>());
    let mut incumbent = Incumbent::new(&puzzle, 0, Proof::default());
    let outcome = analysed(&puzzle, |instance, bridges, budget| {
        by_bottlenecks(instance, bridges, 8, &mut incumbent, budget);
        incumbent.finish(budget)
    });
    assert!(outcome.bound >= 16 && outcome.proof.text.starts_with("30 agents must pass [1, "), "{outcome:?}");
}

#[test]
fn the_sum_of_costs_bound_is_the_sum_of_distances() {
    for (seed, shape) in (0..).zip([Shape::Tree, Shape::Loops, Shape::Halls, Shape::Snake]) {
        let puzzle = generated(shape, Size::new(19, 27), 30, seed);
        let Instance { graph, starts, goals } = Instance::new(&puzzle);
        let distances = starts.iter().zip(goals).map(|(&start, goal)| graph.distances(start)[goal as usize]);
        assert_eq!(sum_of_costs_bound(&puzzle), distances.map(u64::from).sum::<u64>());
    }
}
