"""One hard town game, searched from many seeds at once."""

from __future__ import annotations

import concurrent.futures
import contextlib
import dataclasses
import functools
import logging
import threading
from collections.abc import Callable, Generator, Iterable

from . import _cluster, _native
from ._ctrl_c import interrupting
from ._errors import Interrupted
from .town import Game, Plan, Solution, _moves


def spread(
    game: Game,
    seeds: Iterable[int],
    *,
    algorithm: str = "auto",
    improve: Plan = (),
    time_limit: float | None = None,
    node_limit: int | None = None,
    memory_limit: int | None = None,
    cluster: _cluster.Where | None = None,
) -> Solution:
    """Solves `game` once for each seed, a thread each, and returns the best plan with the tightest bound.

    A proof ends it early, unless there is a node limit: then the result repeats exactly, on any cluster.
    The other arguments are those of `Game.solve`, and hold for each seed.
    If some seeds fail, as when Dask gives up on one, it logs a warning and returns the best of the others.

    Args:
        cluster: A Dask scheduler's address, client or cluster. Without one, this machine's cores do the work.

    Raises:
        Interrupted: On Ctrl-C. It holds the best solution so far; on a cluster, of the seeds that have ended.
    """
    seeds = list(seeds)
    if not seeds:
        raise ValueError("there must be at least one seed")
    solve = functools.partial(
        game.solve, algorithm, improve=_moves(improve), time_limit=time_limit, node_limit=node_limit, threads=1
    )
    if cluster is None:
        solutions = _run_here(solve, seeds, memory_limit)
    else:
        calls = ((seed, functools.partial(_on_worker, solve, seed, memory_limit)) for seed in seeds)
        solutions = _cluster.run(cluster, calls)
    best = _Best()
    with interrupting(), contextlib.closing(solutions):
        try:
            for seed, solution in solutions:
                best.offer(seed, solution)
                if node_limit is None and best.solution().status == "optimal":
                    break
        except KeyboardInterrupt:
            if best.found:
                raise Interrupted(best.solution()) from None
            raise
        except Exception as failure:
            if not best.found:
                raise
            logging.getLogger("gridwright").warning("not every seed has a result: %r", failure)
    return best.solution()


class _Best:
    """The solutions with the highest score and with the lowest bound. Ties go to the lowest seed."""

    def __init__(self) -> None:
        self.found: list[tuple[int, Solution]] = []

    def offer(self, seed: int, solution: Solution) -> None:
        found = [*self.found, (seed, solution)]
        highest = min(found, key=lambda entry: (-entry[1].score, entry[0]))
        self.found = [highest, min(found, key=lambda entry: (entry[1].bound, entry[0]))]

    def solution(self) -> Solution:
        (_, highest), (_, tightest) = self.found
        best = dataclasses.replace(highest, bound=tightest.bound, reason=tightest.reason, proof=tightest.proof)
        return dataclasses.replace(best, status="optimal", stop=None) if best.score == best.bound else best


def _on_worker(solve: Callable[..., Solution], seed: int, memory_limit: int | None) -> Solution:
    return solve(seed=seed, memory_limit=memory_limit or _cluster.memory_share())


def _run_here(
    solve: Callable[..., Solution], seeds: list[int], memory_limit: int | None
) -> Generator[tuple[int, Solution]]:
    threads, unwanted = min(len(seeds), _native.cores()), threading.Event()

    def stop_if_unwanted(_best: int | None, _bound: int) -> None:
        if unwanted.is_set():
            raise KeyboardInterrupt

    memory = memory_limit or _native.default_memory() // threads
    pool = concurrent.futures.ThreadPoolExecutor(threads)
    futures: dict[concurrent.futures.Future[Solution], int] = {}

    def stop() -> None:
        unwanted.set()
        pool.shutdown(cancel_futures=True)

    try:
        for seed in seeds:
            futures[pool.submit(solve, seed=seed, memory_limit=memory, progress=stop_if_unwanted)] = seed
        for future in concurrent.futures.as_completed(futures):
            yield futures.pop(future), future.result()
    except KeyboardInterrupt:
        stop()
        for future, seed in futures.items():
            if not future.cancelled():
                failure = future.exception()
                yield seed, failure.solution if isinstance(failure, Interrupted) else future.result()
        raise
    finally:
        stop()
