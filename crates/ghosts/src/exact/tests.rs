use gridwright_base::{Budget, Incumbent, Limits, Proof, Random, Size, Vectors};

use super::joint::{Cost, Joint};
use super::lagrangian::Lagrangian;
use super::lazy_cbs::LazyCbs;
use super::{sat, subsets};
use crate::generate::Shape;
use crate::graph::Instance;
use crate::improve::best::Best;
use crate::routing::space::{MAX_HORIZON, Path, Space, sum_of_costs};
use crate::routing::sweep::Router;
use crate::samples::{MEMORY, cramped, drawn, generated, optimum, shortest_paths, small_puzzles, space_of};
use crate::{Algorithm, Puzzle, solve};

/// What a joint search finds, and its bound.
fn jointly(space: &Space, cost: Cost, enough: i64, limits: &Limits) -> (Option<Vec<Path>>, i64) {
    let mut joint = Joint::new(space, cost, &mut Budget::new(&Limits::default())).unwrap();
    (joint.run(enough, &mut Budget::new(limits)), joint.bound())
}

#[test]
fn a_joint_search_for_the_makespan_cut_short_claims_no_more_than_the_optimum() {
    for (puzzle, nodes) in small_puzzles(6, 400).zip([30, 300, 3000, u64::MAX].into_iter().cycle()) {
        let Some(best) = optimum(&puzzle) else { continue };
        let space = &space_of(&puzzle);
        match jointly(space, Cost::Makespan(best as usize / 2), best + 2, &Limits::of_nodes(nodes)) {
            (Some(paths), bound) => {
                assert_eq!((puzzle.check(&space.plan(&paths)), bound), (Ok(best as usize), best))
            }
            (None, bound) => assert!(bound <= best && nodes < u64::MAX, "{puzzle:?}"),
        }
    }
}

#[test]
fn sat_finds_a_plan_at_the_optimum_and_none_below() {
    let limits = Limits::default();
    for puzzle in small_puzzles(8, 250) {
        let Some(best) = optimum(&puzzle).filter(|best| (1..16).contains(best)) else { continue };
        let (instance, agents) = (Instance::new(&puzzle), Vec::from_iter(0..puzzle.agents().len()));
        let decide =
            |horizon: i64| sat::decide(&instance, &agents, horizon as u32, &mut Budget::new(&limits));
        assert_eq!(decide(best - 1), Some(None), "{puzzle:?}");
        assert_eq!(puzzle.check(&instance.plan(&decide(best).unwrap().unwrap())), Ok(best as usize));
    }
}

#[test]
fn each_search_of_a_subset_proves_its_makespan_without_the_other_agents() {
    let limits = Limits::default();
    for puzzle in small_puzzles(10, 150).filter(|puzzle| puzzle.agents().len() > 2) {
        let agents = Vec::from_iter((0..puzzle.agents().len()).step_by(2));
        let alone = agents.iter().map(|&agent| puzzle.agents()[agent]).collect();
        let Some(best) = optimum(&Puzzle::new(puzzle.maze().clone(), alone).unwrap()) else { continue };
        let [mut joint, mut sat] = [(); 2].map(|()| Incumbent::new(&puzzle, 0, Proof::default()));
        subsets::by_joint_search(&space_of(&puzzle), &agents, &mut joint, &mut Budget::new(&limits));
        subsets::by_sat(&Instance::new(&puzzle), &agents, &mut sat, &mut Budget::new(&limits));
        assert_eq!([joint.bound(), sat.bound()], [best; 2], "{puzzle:?}");
    }
}

/// `cargo xtask verify costs` holds the joint search to brute force. Here it judges the other provers, each alone.
#[test]
fn cores_and_prices_keep_to_the_optimum_of_the_joint_search() {
    let (mut random, mut proved, mut priced, mut with_cuts) = (Random::new(2), 0, 0, 0);
    for seed in 0..200 {
        let puzzle = match seed % 2 {
            0 => cramped(random.between(7, 16), random.between(2, 3), &mut random),
            _ => generated(random.pick(Shape::ALL), Size::new(7, 9), random.between(2, 4), seed),
        };
        let Some(plan) = solve(&puzzle, Algorithm::Auto, &Limits::of_nodes(100_000)).plan else { continue };
        let instance = &Instance::new(&puzzle);
        let space = &Space::new(instance, MAX_HORIZON);
        let (best, mut router) =
            (Best::new(space, space.paths(&plan)), Router::new(space, Vectors::detect(), MEMORY));
        let shortest =
            Vec::from_iter(shortest_paths(&mut router, space, &mut random).iter().map(|path| path.len() - 1));
        let limits = Limits::of_nodes(100_000);
        let Some(optimal) = jointly(space, Cost::Sum, best.sum() + 1, &limits).0 else {
            continue;
        };
        let optimum = sum_of_costs(&optimal);

        let mut cores = LazyCbs::new(space, &best, &shortest, &mut Budget::new(&Limits::default())).unwrap();
        if let Some(paths) = cores.run(i64::MAX, &mut router, &mut Budget::new(&limits)) {
            assert_eq!(
                (puzzle.check(&space.plan(paths)).is_ok(), sum_of_costs(paths)),
                (true, optimum),
                "seed {seed}"
            );
            proved += usize::from(cores.bound() == optimum);
        }
        assert!(cores.bound() <= optimum, "seed {seed}");

        let mut lagrangian =
            Lagrangian::new(space, optimal, &shortest, &mut Budget::new(&Limits::default())).unwrap();
        let (routers, limits) =
            (&mut [router.clone(), router], Limits { threads: 2, ..Limits::of_nodes(60_000) });
        lagrangian.run(i64::MAX, routers, &mut Budget::new(&limits));
        assert!(lagrangian.bound() <= optimum, "seed {seed}");
        assert_eq!(lagrangian.certificate().bound(&puzzle), Some(lagrangian.bound() as u64), "seed {seed}");
        with_cuts += usize::from(!lagrangian.certificate().cuts.is_empty());
        priced += usize::from(lagrangian.bound() > shortest.iter().sum::<usize>() as i64);
    }
    assert!(proved > 100 && priced > 50 && with_cuts > 5, "{proved} {priced} {with_cuts}");
}

#[test]
fn the_delay_of_a_pair_spares_the_joint_search_the_moves_of_a_third() {
    let (side, corridor) = (format!("#.{}", "#".repeat(58)), ".".repeat(60));
    let puzzle = drawn(
        &[&side, &corridor, &"#".repeat(60), &corridor],
        &[[(1, 50), (1, 59)], [(1, 59), (1, 50)], [(3, 0), (3, 30)]],
    );
    let instance = &Instance::new(&puzzle);
    let (space, limits) = (&Space::new(instance, MAX_HORIZON), Limits::of_nodes(300_000));
    let paths = jointly(space, Cost::Sum, 1000, &limits).0.unwrap();
    // Both go back to the side cell and leave in the other order. The third walks its 30 steps.
    assert_eq!(sum_of_costs(&paths), 117 + 109 + 30);
}

#[test]
fn two_agents_that_must_cross_in_a_large_hall_are_proved_at_once() {
    let hall = [".".repeat(90).as_str(); 90].map(String::from);
    let puzzle = drawn(&hall.each_ref().map(String::as_str), &[[(1, 0), (80, 85)], [(0, 1), (85, 80)]]);
    let space = &space_of(&puzzle);
    let best =
        Best::new(space, space.paths(&solve(&puzzle, Algorithm::Crowd, &Limits::default()).plan.unwrap()));
    let (mut cores, limits) = (
        LazyCbs::new(space, &best, &[164; 2], &mut Budget::new(&Limits::default())).unwrap(),
        Limits::of_nodes(300_000),
    );
    cores.run(i64::MAX, &mut Router::new(space, Vectors::detect(), MEMORY), &mut Budget::new(&limits));
    assert_eq!(cores.bound(), 2 * 164 + 1);
}
