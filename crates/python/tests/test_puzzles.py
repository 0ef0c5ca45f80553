import copy
import html
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import gridwright
from gridwright import ghosts, town

COMMAND = Path(sys.executable).with_name("gridwright")


@pytest.mark.parametrize(("read", "name"), [(ghosts.read, "corridor.maze"), (town.read, "village.game")])
def test_a_source_is_a_path_or_text_or_bytes(read, name):
    path = Path("examples", name)
    sources = [str(path), path.read_text(), path.read_bytes(), path.read_text().encode("utf-16")]
    assert {read(source) for source in sources} == {read(path)}
    assert read(read(path).to_contest()) == read(path)


def test_a_maze_is_built_from_strings_lists_or_arrays():
    drawn = ghosts.Puzzle(["...", "#.#"], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    walls = [[0, 0, 0], [1, 0, 1]]
    for maze in walls, np.array(walls), np.array(walls, bool), np.array([list("..."), list("@.T")]), "...\n#.#":
        assert ghosts.Puzzle(maze, np.array(drawn.starts), np.array(drawn.goals, np.uint8)) == drawn
    solution = drawn.solve()
    assert (solution.status, solution.makespan, solution.bound) == ("optimal", 4, 4)
    assert drawn.check(solution.paths) == drawn.check(np.array(solution.paths)) == 4
    assert ghosts.read_movingai(*drawn.to_movingai("a.map")) == drawn


def test_a_game_is_built_from_strings_lists_or_arrays():
    game = town.Game(["44."], "4", bombs=1)
    assert town.Game(np.array([[4, 4, 0]]), np.array([4]), np.int64(0), np.int8(1)) == game
    assert (game.board, game.queue, game.stars, game.bombs) == ([[4, 4, 0]], [4], 0, 1)
    for text in "44.\n..1", "\n    4 4 .\n    0 0 1\n":
        assert town.Game(text, []).board == [[4, 4, 0], [0, 0, 1]]
    for points, score in ("contest", 2000), ("geometric", 3000), (np.arange(1, 10), 9):
        assert town.Game(game.board, game.queue, points=points).solve().score == score


def test_a_town_plan_is_taken_in_any_form():
    game = town.read("examples/village.game")
    solution = game.solve(node_limit=1e5)
    Path("plan").write_text(solution.to_contest())
    lines = solution.to_contest().splitlines()
    forms = [solution.plan, "plan", solution.to_contest(), lines, lines[:-1], map(tuple, solution.plan)]
    assert {game.check(plan) for plan in forms} == {solution.score}
    assert game.solve(improve="plan", time_limit=0).score == solution.score


def test_stepping_through_a_game():
    position = town.Game(["11.", "..."], [1, 2], stars=1).start()
    before = copy.copy(position)
    assert position.play("PUT 1 3") == town.Effect(1, 24, [town.Merge(1, [(0, 1), (0, 0)])])
    with pytest.raises(gridwright.IllegalPlan, match="already holds") as illegal:
        position.play(town.Move("STAR", 0, 2))
    assert illegal.value.step == 2
    assert (position.board, position.queue, position.score) == ([[0, 0, 2], [0, 0, 0]], [2], 24)
    assert (position.plan, len(position.legal_moves()), before.score) == ([("PUT", 0, 2)], 10, 0)


def test_an_unsolvable_puzzle_has_no_plan_to_show():
    solution = ghosts.read_all("examples/three-cases.maze")[2].solve()
    assert (solution.status, solution.makespan, solution.paths, solution._repr_html_()) == (
        "unsolvable",
        None,
        None,
        None,
    )


def test_errors_carry_their_place():
    with pytest.raises(gridwright.InputError, match="<text>:3:3: ") as raised:
        ghosts.read("5 3 1\n#####\n#a?A#\n#####\n")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.line, error.column, error.text, str(error)) == (3, 3, "#a?A#", str(raised.value))
    with pytest.raises(FileNotFoundError, match="missing"):
        town.read("missing")
    with pytest.raises(gridwright.IllegalPlan, match="jumps") as illegal:
        ghosts.Puzzle(["..."], [(0, 0)], [(0, 2)]).check([[(0, 0), (0, 2)]])
    assert pickle.loads(pickle.dumps(illegal.value)).step == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: ghosts.Puzzle(["..", "."], [(0, 0)], [(0, 1)]), "differ in length"),
        (lambda: ghosts.Puzzle([".x"], [(0, 0)], [(0, 1)]), "'x'"),
        (lambda: ghosts.Puzzle([".#"], [(0, 0)], [(0, 1)]), "goal of agent 0"),
        (lambda: ghosts.Puzzle([".."], [(0, -1)], [(0, 1)]), "off any grid"),
        (lambda: ghosts.Puzzle([".."], [(0, 0)], []), "1 starts but 0 goals"),
        (lambda: ghosts.read("examples/three-cases.maze"), "read_all"),
        (lambda: ghosts.generate(size=(5000, 5)), "limit"),
        (lambda: ghosts.generate().solve("best"), "choose from auto"),
        (lambda: ghosts.generate().solve(time_limit=math.nan), "time limit"),
        (lambda: ghosts.generate().solve(node_limit=-1), "node_limit"),
        (lambda: ghosts.generate().solve(memory_limit=500), "in bytes"),
        (lambda: town.Game([[300]], []), "not 300"),
        (lambda: town.Game(["."], [0]), "not 0"),
        (lambda: town.Game([], []), "limit"),
        (lambda: town.Game(["..", "."], []), "row 1"),
        (lambda: town.generate(queue=10**9), "limit"),
        (lambda: town.generate(weights=[1] * 10), "nine"),
        (lambda: town.generate(points=[1, 2]), "nine"),
        (lambda: town.generate().check([("BOMB", 0, 0)]), "BOMBER"),
    ],
)
def test_a_bad_value_is_a_value_error(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_a_pickled_puzzle_keeps_the_names_of_its_agents():
    text = ghosts.read("examples/corridor.maze").to_yaml().replace("agent1", "Blinky")
    assert pickle.loads(pickle.dumps(ghosts.read(text))).to_yaml() == text and "Blinky" in text


def test_puzzles_and_results_pickle():
    game = town.generate(size=(3, 4), queue=8, filled=0.3, points="geometric", seed=1)
    puzzle = ghosts.scatter("examples/warehouse.map", 3, seed=1)
    for thing in game, puzzle, game.solve(node_limit=1e4), puzzle.solve():
        assert pickle.loads(pickle.dumps(thing)) == thing
    position = town.Position(game, game.solve(node_limit=1e4).plan[:3])
    assert repr(pickle.loads(pickle.dumps(position))) == repr(position)


def test_a_result_shows_its_replay_in_a_frame():
    puzzle, game = ghosts.generate(), town.read("examples/village.game")
    route, town_plan = puzzle.solve(), game.solve(node_limit=1e4)
    pages = puzzle.replay_html(route.paths, route.bound), game.replay_html(town_plan.plan, town_plan.bound)
    for solution, page in zip((route, town_plan), pages, strict=True):
        assert "<script" in page and html.unescape(solution._repr_html_().split('"')[1]) == page


def test_other_threads_run_during_a_search_and_ctrl_c_keeps_its_best_plan(endless_game, ctrl_c):
    scored = threading.Event()
    threading.Thread(target=lambda: scored.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True).start()
    with pytest.raises(gridwright.Interrupted) as interrupted:
        endless_game.solve("anneal", time_limit=60, threads=1, progress=lambda best, _: best and scored.set())
    solution = interrupted.value.solution
    assert solution.stop == "cancelled" and endless_game.check(solution.plan) == solution.score > 0


def test_an_exception_from_the_progress_callback_ends_the_search(endless_game):
    with pytest.raises(ZeroDivisionError):
        endless_game.solve("anneal", time_limit=math.inf, progress=lambda *_: 1 / 0)


def test_the_installed_command_agrees_with_the_package(endless_game):
    command = [COMMAND, "town", "solve", "--json", "--node-limit", "1e5", "--threads", "1"]
    printed = json.loads(subprocess.check_output(command, input=endless_game.to_contest(), text=True))
    assert printed["plan"] == endless_game.solve(node_limit=1e5, threads=1).to_contest().splitlines()
    assert subprocess.run([COMMAND, "town", "solve", "missing"], capture_output=True).returncode == 2


def test_the_installed_command_obeys_ctrl_c():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "ghosts", "solve"], text=True, **pipes) as child:
        print(ghosts.read("examples/corridor.maze").to_contest(), file=child.stdin, flush=True)
        assert child.stdout.readline() == "5\n"
        child.send_signal(signal.SIGINT)
        assert (child.wait(), child.stderr.read()) == (130, "interrupted\n")


def test_progress_hears_of_every_improvement_of_a_short_search():
    heard = []
    solution = ghosts.read("examples/corridor.maze").solve(node_limit=1e6, progress=lambda *news: heard.append(news))
    assert heard[-1] == (5, 5)
    assert list(dict.fromkeys(heard)) == [(best, bound) for _, best, bound in solution.history]


def test_a_proof_names_the_agent_that_is_walled_off():
    solution = ghosts.Puzzle(["..#."], [(0, 0), (0, 1)], [(0, 1), (0, 3)]).solve()
    assert solution.proof == gridwright.Proof("walled-off", [1], [(0, 1), (0, 3)])


def test_a_plan_is_given_as_arrays():
    paths = [[(1, 1), (0, 1), (1, 1), (1, 0), (1, 1)], [(2, 2)]]
    assert ghosts.positions(paths).tolist() == [[list(cell) for cell in paths[0]], [[2, 2]] * 5]
    assert ghosts.actions(paths).tolist() == [[1, 2, 3, 4], [0, 0, 0, 0]]
    assert ghosts.actions([[(0, 0)]]).shape == (1, 0)
    with pytest.raises(gridwright.IllegalPlan, match="agent 0 jumps in step 1"):
        ghosts.actions([[(0, 0), (1, 1)]])


def test_every_format_reads_back():
    puzzle = ghosts.read_movingai("examples/warehouse.map", "examples/warehouse.scen", 5)
    assert ghosts.read(puzzle.to_course()) == ghosts.read(puzzle.to_yaml()) == puzzle
    solution = puzzle.solve(objective="sum-of-costs", node_limit=1e6)
    for format in ghosts.FORMATS:
        for plan in solution, ghosts.positions(solution):
            assert puzzle.read_plan(puzzle.format_plan(plan, format)) == solution.paths, format
    row = f"w,random,1,5,{solution.bound},{solution.sum_of_costs},"
    assert row in puzzle.format_plan(solution, "tracker", "w-random-1.scen")
    with pytest.raises(ValueError, match="more than one"):
        puzzle.read_plan(puzzle.format_plan(solution) * 2)


def test_the_objective_a_start_and_a_gap_reach_the_search(endless_game):
    puzzle = ghosts.Puzzle(["...", "..."], [(0, 0), (1, 0)], [(0, 2), (1, 1)])
    best = puzzle.solve(objective="sum-of-costs")
    assert (best.objective, best.status, best.bound, best.makespan) == ("sum-of-costs", "optimal", 3, 2)
    uneven = [[(0, 0), (0, 1), (0, 2)], [(1, 0), (1, 1)]]
    for start in best, uneven, puzzle.format_plan(best, "eecbs"):
        assert puzzle.solve("bfs", improve=start, node_limit=0).makespan == 2
    with pytest.raises(gridwright.IllegalPlan):
        puzzle.solve(improve=uneven[::-1])
    assert endless_game.solve(gap=100, time_limit=math.inf).stop == "gap"


def test_a_certificate_proves_more_than_the_distances_here_and_in_the_command(tmp_path):
    puzzle = ghosts.read("examples/corridor.maze")
    solution = puzzle.solve(objective="sum-of-costs", certify=True, node_limit=1e6)
    bound = puzzle.check_certificate(solution.certificate)
    assert puzzle.solve().sum_of_costs_bound < bound <= solution.bound
    (tmp_path / "prices").write_text(solution.certificate)
    command = [COMMAND, "ghosts", "check", "examples/corridor.maze", "--certificate", tmp_path / "prices"]
    assert subprocess.check_output(command, text=True) == f"at least {bound}\n"
    assert puzzle.solve(objective="sum-of-costs").certificate is None
    with pytest.raises(ValueError, match="sum-of-costs"):
        puzzle.solve(certify=True)
    with pytest.raises(ValueError, match="not a certificate"):
        puzzle.check_certificate("{}\n")


def test_a_solution_serves_as_a_plan():
    puzzle = ghosts.Puzzle(["...", "#.#"], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    solution = puzzle.solve(objective="sum-of-costs")
    assert (puzzle.check(solution), puzzle.check(solution, objective="sum-of-costs")) == (4, 7)
    assert puzzle.replay_html(solution) == puzzle.replay_html(solution.paths)
    game = town.Game([[1, 1, 0]], [1])
    assert game.check(game.solve()) == 24


def test_cases_after_the_end_get_a_warning():
    with pytest.warns(UserWarning, match="line 4"):
        assert len(ghosts.read_all("2 1 1\naA\n0 0 0\n" * 2)) == 1
