import pytest

from gridwright import ghosts, replan

PUZZLE = ghosts.Puzzle(["......", "###.##"], [(0, 0), (0, 4)], [(0, 1), (0, 3)])
PATHS = [[(0, 0), (0, 1)], [(0, 4), (0, 3)]]


def test_only_those_in_the_way_are_rerouted():
    assert replan(PUZZLE, PATHS, 1, goals={0: (0, 2)}).rerouted == [0]
    mended = replan(PUZZLE, PATHS, 1, goals={0: (0, 5)})
    assert (mended.status, mended.rerouted, mended.puzzle.starts) == ("feasible", [0, 1], [(0, 1), (0, 3)])
    assert mended.puzzle.check(mended.paths) >= 4


def test_a_stopped_agent_stays_and_a_solution_is_a_plan():
    assert replan(PUZZLE, PUZZLE.solve(), 0, stop=[1]).paths[1] == [(0, 4), (0, 4)]


def test_pins_and_walls_can_leave_no_plan():
    assert replan(PUZZLE, PATHS, 1, goals={0: (0, 5)}, pin=[1]).paths is None
    assert replan(PUZZLE, PATHS, 1, goals={0: (0, 5)}, close=[(0, 2)]).status == "unsolvable"
    assert replan(PUZZLE, PATHS, 1, goals={0: (1, 1)}, open=[(1, 1)]).paths[0] == [(0, 1), (1, 1)]


@pytest.mark.parametrize("changes", [{"pin": [-1]}, {"pin": [2]}, {"close": [(0, 1)]}, {"goals": {0: (9, 9)}}])
def test_senseless_changes_are_refused(changes):
    with pytest.raises(ValueError):
        replan(PUZZLE, PATHS, 1, **changes)
