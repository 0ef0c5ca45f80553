import csv
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import wait_until
from distributed import Future, KilledWorker

import gridwright

JOBS = {"agents": [2, 12], "seeds": range(4), "points": "geometric", "node_limit": 10**6}
TIMES = {"seconds": "", "first_plan_seconds": ""}


@pytest.fixture
def instances(endless_game):
    Path("hard.game").write_text(endless_game.to_contest())
    Path("broken.game").write_text("2 2\n")
    return ["hard.game", "broken.game", "examples/three-cases.maze", "examples/warehouse.scen"]


def timeless_rows(folder):
    with Path(folder, "results.csv").open() as file:
        return sorted((row | TIMES for row in csv.DictReader(file)), key=lambda row: row["job"])


def test_the_command_resumes_what_the_package_began(instances):
    results = gridwright.batch(instances, **JOBS | {"seeds": range(2)}, plot="plot.svg", plots="figures")
    assert results.histories[0][-1].best == results.rows[0]["value"] and Path("figures/anytime.svg").exists()
    assert [row["status"] for row in results.rows[:4]] == ["feasible", "feasible", "error", "error"]
    assert "ghosts auto" in results.summary and "jobs proved" in Path("plot.svg").read_text()
    options = ["--agents=2,12", "--seeds=0..3", "--points=geometric", "--node-limit=1e6"]
    command = subprocess.run([sys.executable, "-m", "gridwright", "batch", *instances, *options], capture_output=True)
    assert b"12 of 28 jobs are already done" in command.stderr
    assert len(timeless_rows("results")) == 28


def test_ctrl_c_ends_a_batch_and_frees_its_folder(instances, ctrl_c):
    def interrupt(done, _total):
        if done:
            signal.raise_signal(signal.SIGINT)

    paths = ["examples/corridor.maze", "hard.game"]
    with pytest.raises(KeyboardInterrupt):
        gridwright.batch(paths, time_limit=60, progress=interrupt)
    assert gridwright.batch(paths[0], time_limit=60).rows[0]["value"] == 5
    assert len(timeless_rows("results")) == 1


@pytest.mark.more
def test_spreading_a_game_keeps_the_best_seed_here_or_on_a_cluster(endless_game, cluster):
    options = {"algorithm": "anneal", "node_limit": 10**6}
    scores = [endless_game.solve(seed=seed, threads=1, **options).score for seed in range(4)]
    best = gridwright.spread(endless_game, range(4), **options)
    assert min(scores) < max(scores) == best.score == endless_game.check(best.plan)
    assert gridwright.spread(endless_game, range(4), cluster=cluster.client, **options) == best


class WatchedGame:
    """A game whose solver sets `scored` once it has points."""

    def __init__(self, game):
        self.game, self.scored = game, threading.Event()

    def solve(self, *arguments, progress, **options):
        def watch(best, bound):
            if best:
                self.scored.set()
            progress(best, bound)

        return self.game.solve(*arguments, progress=watch, **options)


def test_ctrl_c_keeps_the_plans_of_seeds_under_way(endless_game, ctrl_c):
    game = WatchedGame(endless_game)
    threading.Thread(target=lambda: game.scored.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True).start()
    with pytest.raises(gridwright.Interrupted) as interrupted:
        gridwright.spread(game, range(9), algorithm="anneal", time_limit=600)
    assert interrupted.value.solution.score > 0


@pytest.mark.more
def test_a_seed_that_dask_gives_up_on_loses_no_other(endless_game, cluster, monkeypatch, caplog):
    result, given_up = Future.result, []

    def give_up_on_the_first(future):
        if not given_up:
            given_up.append(future)
            raise KilledWorker(future.key, None, 3)
        return result(future)

    monkeypatch.setattr(Future, "result", give_up_on_the_first)
    best = gridwright.spread(endless_game, range(3), algorithm="anneal", node_limit=10**5, cluster=cluster.client)
    assert best.score > 0 and "gave up on 1" in caplog.text


@pytest.mark.more
def test_a_cluster_that_loses_a_worker_writes_the_rows_of_a_local_run(instances, cluster):
    victim, held = cluster.workers["one"], []
    workers = cluster.client.scheduler_info()["workers"]
    (address,) = (address for address, worker in workers.items() if worker["name"] == "one")

    def kill_once(_done, _total):
        if not held:
            held.extend(wait_until(lambda: cluster.client.processing()[address]))
            victim.kill()

    # Stopped, it is sure to be holding jobs when it is killed.
    victim.send_signal(signal.SIGSTOP)
    results = gridwright.batch(instances, "far", cluster=cluster.address, progress=kill_once, **JOBS)
    gridwright.batch(instances, "near", **JOBS)
    assert held and victim.wait() == -signal.SIGKILL
    assert len(results.rows) == 28 and timeless_rows("far") == timeless_rows("near")
    assert [plan.name for plan in sorted(Path("far/plans").iterdir())] == [
        plan.name for plan in sorted(Path("near/plans").iterdir())
    ]


@pytest.mark.more
def test_a_cluster_run_that_is_stopped_resumes_with_the_rest(instances, cluster):
    def stop_at_five(done, _total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gridwright.batch(instances[2:], cluster=cluster.client, progress=stop_at_five, **JOBS)
    counts = []
    gridwright.batch(instances[2:], cluster=cluster.client, progress=lambda *count: counts.append(count), **JOBS)
    assert counts == [(done, 20) for done in range(6, 21)] and len(timeless_rows("results")) == 20
