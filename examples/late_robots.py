"""A warehouse in which robots are late at random, and one breaks down half way. The planner needs no warning."""

import numpy as np

from gridwright import lifelong

STEPS, CHANCE_OF_LATENESS = 200, 0.05

problem = lifelong.generate("warehouse", rows=17, columns=29, agents=60, seed=1)
simulation = lifelong.Simulation(problem)
planner = lifelong.Planner(problem.floor, simulation.cells, simulation.goals, node_limit=20_000)
random = np.random.default_rng(0)


def run(steps: int) -> int:
    reached = 0
    for _ in range(steps):
        actions = planner.step(simulation.cells, simulation.goals, simulation.headings, broken=simulation.broken)
        late = random.random(len(actions)) < CHANCE_OF_LATENESS
        reached += simulation.step(actions, late=late, seconds=planner.seconds)
    return reached


before = run(STEPS // 2)
simulation.set_broken(0)
wreck = simulation.cells[0]
after = run(STEPS // 2)
print(f"{before} goals before robot 0 broke down at {wreck}, and {after} after")
print(simulation.summary())
