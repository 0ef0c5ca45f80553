"""Drives the lifelong mode of POGEMA, a simulator for learning agents. It needs `pip install pogema`."""

import numpy as np
from pogema import GridConfig, pogema_v0

from gridwright import lifelong
from gridwright.ghosts import MOVES

STEPS = 128

# POGEMA's "soft" collisions are our rules: a robot may enter a cell that another is leaving.
config = GridConfig(
    size=24, density=0.2, num_agents=64, seed=1, on_target="restart", collision_system="soft", max_episode_steps=STEPS
)
world = pogema_v0(config)
world.reset()
grid = world.unwrapped.grid


def observe() -> tuple[np.ndarray, np.ndarray]:
    return np.array(grid.get_agents_xy(ignore_borders=True)), np.array(grid.get_targets_xy(ignore_borders=True))


planner = lifelong.Planner(grid.get_obstacles(ignore_borders=True), *observe(), moves="plain", node_limit=20_000)
refused = 0
for _ in range(STEPS):
    cells, goals = observe()
    actions = planner.step(cells, goals)
    *_, info = world.step(actions.tolist())
    refused += int((observe()[0] != cells + np.array(MOVES)[actions]).any(axis=1).sum())

throughput = info[0]["metrics"]["avg_throughput"]
print(f"{throughput:.2f} goals a step; POGEMA refused {refused} moves")
