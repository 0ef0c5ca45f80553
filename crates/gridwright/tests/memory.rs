//! Every algorithm keeps within a fifth of its memory limit. The allocator counts, so this program has one test.

use gridwright::{Limits, ghosts, town};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Says by how much `search` passes a limit of `mebibytes`, if by more than a fifth.
fn excess(name: String, mebibytes: usize, nodes: u64, search: impl FnOnce(&Limits)) -> Option<String> {
    let (before, limit) = (HEAP.current_usage(), mebibytes << 20);
    HEAP.reset_peak_usage();
    search(&Limits::new().memory(limit as u64).nodes(nodes).threads(2));
    let peak = HEAP.peak_usage() - before;
    (peak > limit + limit / 5).then(|| format!("{name}: {} KiB under a limit of {mebibytes} MiB", peak >> 10))
}

#[test]
fn every_algorithm_keeps_to_its_memory() {
    let mut failures = Vec::new();
    for (shape, side, agents, mebibytes) in [("halls", 128, 300, 8), ("tree", 14, 12, 2), ("loops", 64, 3, 2)]
    {
        let generator =
            ghosts::Generator::new().shape(shape.parse().unwrap()).size(side, side).agents(agents);
        let puzzle = generator.generate(1).unwrap();
        let by_algorithm = ghosts::Algorithm::all().map(|algorithm| (algorithm, Default::default()));
        let by_objective = ghosts::Objective::all().skip(1).map(|objective| (Default::default(), objective));
        for (algorithm, objective) in by_algorithm.chain(by_objective) {
            let options = ghosts::Options::new().algorithm(algorithm).objective(objective);
            let name = format!("{algorithm} for {objective}, {agents} agents in {shape} of side {side}");
            failures.extend(excess(name, mebibytes, 6_000_000, |limits| drop(puzzle.solve(options, limits))));
        }
    }
    for (side, queue, mebibytes) in [(5, 400, 4), (24, 4000, 8)] {
        let game = town::Generator::new().size(side, side).queue(queue).generate(1).unwrap();
        for algorithm in town::Algorithm::all() {
            let options = town::Options::new().algorithm(algorithm);
            let name = format!("{algorithm}, {queue} tiles on a board of side {side}");
            failures.extend(excess(name, mebibytes, 4_000_000, |limits| drop(game.solve(&options, limits))));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
