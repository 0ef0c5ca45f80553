use gridwright_base::{Budget, Limits, Random, Size, Vectors};

use super::kernel::{FlowCosts, HISTORY_FACTOR_BITS};
use super::router::{OUT_OF_REACH, Router, Terrain};
use super::table::Table;
use super::*;
use crate::generate::Shape;
use crate::graph::tiles::Tiles;
use crate::graph::{DistanceTables, Graph, Instance, Node, Timeline, directions};
use crate::params::makespan::LEAST_SHARED_CELLS;
use crate::samples::{drawn, generated};

const PENALTY: u16 = 50;

fn random_walks(graph: &Graph, starts: &[Node], steps: usize, random: &mut Random) -> Timeline {
    let mut step =
        |&node: &Node| graph.step(node, random.pick(&directions(graph.moves(node)).collect::<Vec<_>>()));
    std::iter::successors(Some(starts.to_vec()), |nodes| Some(nodes.iter().map(&mut step).collect()))
        .take(steps + 1)
        .collect()
}

/// The cost of one move, from the paths themselves rather than the table's counts.
fn plain_cost(table: &Table, flow_costs: &[FlowCosts], time: usize, from: Node, to: Node) -> u32 {
    let moves = || table.layers[time - 1].nodes.iter().zip(&table.layers[time].nodes).skip(1);
    let standing = moves().filter(|&(_, &node)| node == to).count() as u32;
    let is_head_on = from != to && moves().any(|other| other == (&to, &from));
    let history = u32::from(table.signal(time, to).history());
    let conflict = (history << HISTORY_FACTOR_BITS) + u32::from(PENALTY);
    let (tile, lane) = table.tiles.locate(to);
    let flow_cost = u32::from(flow_costs[tile][table.tiles.graph.direction(to, from)].0[lane]);
    flow_cost + history + standing * conflict + u32::from(is_head_on) * (conflict + u32::from(PENALTY))
}

#[test]
fn every_kernel_finds_the_costs_of_the_plain_recurrence() {
    let (mut random, limits) = (Random::new(4), Limits::default());
    for seed in 0..12 {
        let size = Size::new(random.between(9, 20) as u16, random.between(9, 30) as u16);
        let Instance { graph, starts, .. } = &Instance::new(&generated(Shape::Halls, size, 20, seed));
        let (tiles, horizon) = (&Tiles::new(graph), 40);
        let walks = random_walks(graph, starts, horizon, &mut random);
        let mut table = Table::new(tiles, walks, |_| true, &mut Budget::new(&limits)).unwrap();
        let mut own = Vec::new();
        table.read_path(0, &mut own);
        table.withdraw(&own);
        for (time, node) in (0..=horizon).flat_map(|time| graph.open_nodes().map(move |node| (time, node))) {
            table.raise_history(time, node, random.below(30) as u16);
        }
        let flow_costs = flow::table_of(tiles, |_, _| random.below(9) as u16);
        let terrain = Terrain { table: &table, flow_costs: &flow_costs, penalty: PENALTY };
        // A tier that the processor lacks must fall back, not fault.
        for vectors in [Vectors::Portable, Vectors::Avx2, Vectors::Avx512] {
            let mut router = Router::new(tiles, vectors, u64::MAX);
            // The second sweep shows that the first leaves nothing behind.
            for (radius, delay) in [(9, 40), (2, 3)] {
                router.region.clear();
                router.region.surround(tiles, &own, radius, delay);
                router.region.pin(tiles, &own);
                router.sweep(terrain, own[0], horizon).unwrap();
                assert_costs(&router, terrain, own[0]);
                let mut path = own.clone();
                router.trace(terrain, &mut path, &mut random);
                let cost: u32 = (1..=horizon)
                    .map(|time| plain_cost(&table, &flow_costs, time, path[time - 1], path[time]))
                    .sum();
                assert_eq!((path[0], cost), (own[0], router.cost(horizon, own[horizon]).into()));
            }
        }
    }
}

fn assert_costs(router: &Router, Terrain { table, flow_costs, .. }: Terrain, source: Node) {
    let (graph, far) = (table.tiles.graph, u32::from(OUT_OF_REACH));
    let mut costs = vec![far; graph.span()];
    costs[source as usize] = 0;
    for time in 1..=table.horizon() {
        let before = std::mem::replace(&mut costs, vec![far; graph.span()]);
        for to in
            graph.open_nodes().filter(|&node| router.region.span(table.tiles.locate(node).0).contains(time))
        {
            let ways = graph.neighbours(to).chain([to]).filter(|&from| before[from as usize] < far);
            let cost =
                ways.map(|from| before[from as usize] + plain_cost(table, flow_costs, time, from, to)).min();
            costs[to as usize] = cost.unwrap_or(far);
        }
        assert!(graph.open_nodes().all(|node| u32::from(router.cost(time, node)) == costs[node as usize]));
    }
}

#[test]
fn a_negotiation_stays_true_through_changes_of_horizon_and_tidying_only_helps() {
    let limits = Limits::of_nodes(50_000_000);
    let budget = &mut Budget::new(&limits);
    for seed in 0..4 {
        let puzzle = generated(Shape::Halls, Size::new(18, 22), 70, seed);
        let instance = &Instance::new(&puzzle);
        let mut tables = DistanceTables::new(instance, budget);
        let longest = *tables.lengths().iter().max().unwrap() as usize;
        let context = &Context::new(instance, &mut tables, budget).unwrap();
        let mut negotiation = Negotiation::new(context, &[], longest, budget).unwrap();
        negotiation.lengthen(2);
        negotiation.round(1, budget).unwrap();
        negotiation.lengthen(18);
        for horizon in [longest + 20, longest + 14, longest + 8] {
            negotiation.shorten(horizon);
            assert_eq!(negotiation.round(usize::MAX, budget), Some(0));
            assert!(puzzle.check(&instance.plan(&negotiation.timeline())).unwrap() <= horizon);
        }
        let rough = instance.plan(&negotiation.timeline());
        let neat = instance.plan(&tidy(context, negotiation.timeline(), budget).unwrap());
        assert!(puzzle.check(&neat).unwrap() <= rough.makespan());
        assert!(neat.sum_of_costs() < rough.sum_of_costs());
    }
}

#[test]
fn threads_that_share_a_negotiation_end_its_conflicts_the_same_way_each_time() {
    let puzzle = generated(Shape::Halls, Size::new(30, 30), 200, 1);
    let (instance, limits) = (&Instance::new(&puzzle), Limits { threads: 3, ..Limits::of_nodes(50_000_000) });
    let [first, second] = [(); 2].map(|()| {
        let budget = &mut Budget::new(&limits);
        let mut tables = DistanceTables::new(instance, budget);
        let horizon = tables.farthest().unwrap().1 as usize + 10;
        let context = &Context::new(instance, &mut tables, budget).unwrap();
        let mut negotiation = Negotiation::new(context, &[], horizon, budget).unwrap();
        assert_eq!(negotiation.round(usize::MAX, budget), Some(0));
        instance.plan(&negotiation.timeline())
    });
    assert!(puzzle.check(&first).is_ok());
    assert_eq!(first, second);
}

#[test]
fn the_signals_count_any_pile_of_agents_exactly_as_they_come_and_go() {
    let (mut random, limits) = (Random::new(7), Limits::default());
    let Instance { graph, starts, .. } = &Instance::new(&drawn(&["...", "..."], &[[(0, 0), (0, 0)]]));
    let tiles = &Tiles::new(graph);
    let walks = random_walks(graph, &[starts[0]; 60], 40, &mut random);
    let mut table = Table::new(tiles, walks, |_| true, &mut Budget::new(&limits)).unwrap();
    let (mut is_placed, mut path) = ([true; 60], Vec::new());
    for turn in 0..600 {
        let agent = if turn < 60 { turn } else { random.below(60) };
        table.read_path(agent, &mut path);
        is_placed[agent] ^= true;
        if is_placed[agent] {
            table.enter(agent, &path)
        } else {
            table.withdraw(&path)
        }
        match random.below(20) {
            0 => table.truncate(table.horizon() - 1),
            1 => table.pause(random.below(table.horizon()), |agent| is_placed[agent]),
            _ => {}
        }
        for (time, node) in
            (1..=table.horizon()).flat_map(|time| graph.open_nodes().map(move |node| (time, node)))
        {
            let placed = (0..60).filter(|&agent| is_placed[agent]);
            let moves = placed.map(|agent| [time - 1, time].map(|time| table.layers[time].nodes[agent]));
            let signal = table.signal(time, node);
            assert_eq!(
                usize::from(signal.agents()),
                moves.clone().filter(|step| step[1] == node).count().min(7)
            );
            for way in directions(graph.exits(node)) {
                assert_eq!(
                    signal.has_oncoming(way),
                    moves.clone().any(|step| step == [node, graph.step(node, way)])
                );
            }
        }
    }
}

#[test]
fn threads_that_share_the_tidying_keep_the_plan_legal() {
    let puzzle = generated(Shape::Halls, Size::new(60, 60), 1000, 1);
    let (instance, limits) = (&Instance::new(&puzzle), Limits { threads: 3, ..Limits::of_nodes(8_000_000) });
    let budget = &mut Budget::new(&limits);
    let mut tables = DistanceTables::new(instance, budget);
    let horizon = tables.farthest().unwrap().1 as usize + 20;
    assert!(1000 * horizon as u64 >= LEAST_SHARED_CELLS);
    let context = &Context::new(instance, &mut tables, budget).unwrap();
    let mut negotiation = Negotiation::new(context, &[], horizon, budget).unwrap();
    assert_eq!(negotiation.round(usize::MAX, budget), Some(0));
    let neat = instance.plan(&tidy(context, negotiation.timeline(), budget).unwrap());
    assert!(puzzle.check(&neat).is_ok());
    assert!(neat.sum_of_costs() < instance.plan(&negotiation.timeline()).sum_of_costs());
}
