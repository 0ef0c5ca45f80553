import json
import pickle
import runpy

import numpy as np
import pytest

import gridwright
from gridwright import lifelong


def test_plain_actions_are_numbered_as_they_are_named():
    for action, goal in enumerate([(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)]):
        planner = lifelong.Planner(np.zeros((3, 3)), [(1, 1)], [goal], moves="plain", node_limit=1000)
        assert planner.step([(1, 1)], [goal]).tolist() == [action]


def test_robots_may_come_and_go_and_have_no_goal():
    planner = lifelong.Planner([".>..", "...."], [], [], node_limit=1000)
    assert planner.step([], [], []).tolist() == []
    assert planner.step([(0, 0), (1, 3)], [(0, 3), lifelong.NO_GOAL], [0, 2]).tolist() == [1, 0]
    assert planner.step([(0, 0)], [(0, 3)], [0], closed=[(0, 1)]).tolist() == [2]
    with pytest.raises(ValueError, match="both stand on"):
        planner.step([(0, 0), (0, 0)], [(0, 3)] * 2, [0, 0])
    with pytest.raises(ValueError, match="need their headings"):
        planner.step([(0, 0)], [(0, 3)])


def test_an_illegal_step_changes_nothing():
    problem = pickle.loads(pickle.dumps(lifelong.Problem(["..@"], [(0, 0)], [(0, 1), (0, 0)])))
    simulation = lifelong.Simulation(problem)
    assert simulation.step([1]) == 1
    with pytest.raises(gridwright.IllegalPlan, match="step 2: agent 0 walks into the wall"):
        simulation.step([1])
    assert (simulation.cells.tolist(), simulation.goals.tolist()) == ([[0, 1]], [[0, 0]])
    assert json.loads(simulation.to_json())["actualPaths"] == ["F"]


def test_a_fleet_works_on_with_late_and_broken_robots():
    names = runpy.run_path("examples/late_robots.py")
    assert names["after"] > names["before"] / 2 > 0
    assert names["simulation"].cells[0].tolist() == names["wreck"].tolist()


@pytest.mark.more
def test_pogema_follows_the_planner():
    pytest.importorskip("pogema", reason="POGEMA does not support Python 3.13 or later")
    names = runpy.run_path("examples/pogema_lifelong.py")
    assert names["refused"] == 0 and names["throughput"] > 1
