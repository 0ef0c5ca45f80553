"""Solves multi-agent path finding and Triple Town, with proved bounds.

`gridwright.ghosts` is multi-agent path finding (UVa 1601, MovingAI), and `gridwright.town` is Triple Town
(NOI 2012). `batch` runs thousands of instances, and `spread` one hard town, here or on a Dask cluster.
`gridwright.lifelong`, for fleets whose robots always get another goal, needs NumPy and so is imported on its own.
"""

from . import ghosts, town
from ._batch import Results, batch
from ._common import Milestone, Proof
from ._errors import IllegalPlan, InputError, Interrupted
from ._native import VERSION as __version__
from ._replan import Replan, replan
from ._spread import spread

__all__ = [
    "IllegalPlan",
    "InputError",
    "Interrupted",
    "Milestone",
    "Proof",
    "Replan",
    "Results",
    "__version__",
    "batch",
    "ghosts",
    "replan",
    "spread",
    "town",
]
