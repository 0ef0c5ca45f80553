use gridwright_base::{Budget, Incumbent, Limits, Proof, Status};

use super::finding::Finding;
use super::{joint, sat, subsets};
use crate::Puzzle;
use crate::graph::Instance;
use crate::samples::{drawn, optimum, small_puzzles};

#[test]
fn a_joint_search_cut_short_claims_no_more_than_the_optimum() {
    for (puzzle, nodes) in small_puzzles(6, 400).zip([30, 300, 3000, u64::MAX].into_iter().cycle()) {
        let Some(best) = optimum(&puzzle).map(|best| best as u32) else { continue };
        let (instance, agents) = (Instance::new(&puzzle), Vec::from_iter(0..puzzle.agents().len()));
        let limits = Limits::of_nodes(nodes);
        let findings = [
            joint::best_first(&instance, &agents, best / 2..best + 2, &mut Budget::new(&limits)),
            joint::from_both_ends(&instance, &agents, best + 2, &mut Budget::new(&limits)),
        ];
        for finding in findings {
            match finding {
                Some(Finding::Plan(timeline)) => {
                    assert_eq!(puzzle.check(&instance.plan(&timeline)), Ok(best as usize))
                }
                Some(Finding::AtLeast(steps)) => assert!(steps <= best && nodes < u64::MAX, "{puzzle:?}"),
                Some(Finding::Unsolvable) => panic!("{puzzle:?}"),
                None => assert!(nodes < u64::MAX),
            }
        }
    }
}

#[test]
fn an_exhausted_joint_search_proves_that_there_is_no_plan() {
    let puzzle = drawn(&["....."], &[[(0, 0), (0, 1)], [(0, 1), (0, 0)], [(0, 4), (0, 3)]]);
    let limits = Limits::default();
    for agents in [&[0, 1][..], &[0, 1, 2]] {
        let (mut incumbent, budget) =
            (Incumbent::new(&puzzle, 0, Proof::default()), &mut Budget::new(&limits));
        subsets::search_jointly(&Instance::new(&puzzle), agents, &mut incumbent, budget);
        let outcome = incumbent.finish(budget);
        assert_eq!((outcome.status, outcome.bound), (Status::Unsolvable, 0));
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
        assert!(
            matches!(decide(best - 1), Some(Finding::AtLeast(steps)) if i64::from(steps) == best),
            "{puzzle:?}"
        );
        let Some(Finding::Plan(timeline)) = decide(best) else { panic!("{puzzle:?}") };
        assert_eq!(puzzle.check(&instance.plan(&timeline)), Ok(best as usize));
    }
}

#[test]
fn each_search_of_a_subset_ignores_the_other_agents() {
    let limits = Limits::default();
    for puzzle in small_puzzles(10, 150).filter(|puzzle| puzzle.agents().len() > 2) {
        let (instance, budget) = (&Instance::new(&puzzle), &mut Budget::new(&limits));
        let agents = Vec::from_iter((0..puzzle.agents().len()).step_by(2));
        let alone = agents.iter().map(|&agent| puzzle.agents()[agent]).collect();
        let alone = Puzzle::new(puzzle.maze().clone(), alone).unwrap();
        let Some(best) = optimum(&alone) else { continue };
        let findings = [
            joint::best_first(instance, &agents, 0..Finding::NO_CEILING, budget),
            joint::from_both_ends(instance, &agents, Finding::NO_CEILING, budget),
            sat::decide(instance, &agents, best as u32, budget),
        ];
        for finding in findings {
            let Some(Finding::Plan(timeline)) = finding else { panic!("{puzzle:?}") };
            assert_eq!(alone.check(&Instance::new(&alone).plan(&timeline)), Ok(best as usize));
        }
    }
}
