use gridwright_base::{Budget, Limits, Random, Size, Vectors};

use super::Context;
use super::flow::{FlowCosts, WithFlow};
use super::negotiation::Negotiation;
use crate::generate::Shape;
use crate::graph::{DistanceTables, Instance, STAY};
use crate::improve::tidy;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Vertex, WALL};
use crate::routing::sweep::{CostModel, Found, OUT_OF_REACH, Query, Router};
use crate::samples::{MEMORY, generated, shortest_paths, space_of};

#[test]
fn the_sweep_with_flow_costs_agrees_with_the_plain_recurrence() {
    let (random, limits) = (&mut Random::new(4), Limits::default());
    for seed in 0..4 {
        let space = &space_of(&generated(Shape::Halls, Size::new(11, 19), 20, seed));
        let paths = shortest_paths(&mut Router::new(space, Vectors::detect(), MEMORY), space, random);
        let reservations = Reservations::of(space, &paths[1..], &mut Budget::new(&limits)).unwrap();
        let mut congestion = Congestion::new(space, reservations);
        congestion.rates = Rates { head_on: 90, ..Rates::of_conflict(50) };
        let flow = &FlowCosts::of(space, |_, from| {
            random.below(9) as u16 + WithFlow::LEAST_MOVE * u16::from(from != STAY)
        });
        let model = &WithFlow { congestion: &congestion, flow, horizon: 40 };
        let mut costs = vec![OUT_OF_REACH; space.span()];
        costs[space.starts[0] as usize] = 0;
        for time in 1..=model.horizon {
            let cost = |to: Vertex| {
                let ways =
                    space.neighbours(to).into_iter().chain([to]).enumerate().filter(|way| way.1 != WALL);
                ways.map(|(way, from)| costs[from as usize].saturating_add(model.cost(time, to, way))).min()
            };
            costs = (0..space.span() as Vertex).map(|to| cost(to).unwrap_or(OUT_OF_REACH)).collect();
        }
        let cost = costs[space.goals[0] as usize];
        for vectors in Vectors::usable() {
            let (mut router, mut path) = (Router::new(space, vectors, MEMORY), Path::new());
            let query =
                Query { most_delay: model.horizon - router.distance(0), ..Query::exact(0, 0, cost + 1) };
            router.select(0, 99);
            router.price_goal(model, 0);
            assert_eq!(router.search(model, query), Found::Path { cost });
            router.trace(model, &mut path, random);
            assert_eq!(router.path_cost(model, 0, 0, &path), u32::from(cost));
        }
    }
}

#[test]
fn a_negotiation_stays_true_through_changes_of_horizon_and_repeats_on_any_number_of_threads() {
    let puzzle = generated(Shape::Halls, Size::new(36, 40), 320, 1);
    let instance = &Instance::new(&puzzle);
    let [_, first, second] = [1, 3, 3].map(|threads| {
        let limits = Limits { threads, ..Limits::of_nodes(50_000_000) };
        let budget = &mut Budget::new(&limits);
        let mut tables = DistanceTables::new(instance, budget);
        let longest = tables.farthest().unwrap().1 as usize;
        let context = &Context::new(instance, &mut tables, budget).unwrap();
        let routers = &mut vec![Router::new(&context.space, Vectors::detect(), MEMORY); threads];
        let mut negotiation = Negotiation::new(context, None, longest, budget).unwrap();
        negotiation.lengthen(2, budget).unwrap();
        negotiation.round(1, routers, budget).unwrap();
        negotiation.lengthen(18, budget).unwrap();
        for horizon in [longest + 20, longest + 14, longest + 8] {
            negotiation.shorten(horizon);
            assert_eq!(negotiation.round(usize::MAX, routers, budget), Some(0));
            assert!(puzzle.check(&negotiation.plan()).unwrap() <= horizon);
        }
        let rough = negotiation.plan();
        let neat = tidy::within_makespan(instance, &rough, tables.lengths(), budget).unwrap();
        assert!(
            puzzle.check(&neat).unwrap() <= rough.makespan() && neat.sum_of_costs() < rough.sum_of_costs()
        );
        (neat, budget.spent())
    });
    assert_eq!(first, second);
}
