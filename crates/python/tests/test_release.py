"""Holds the package to release 0.1: its names and signatures, and the pickles that it stored.

Run as a program in the folder of stored files, with that release's Python sources and results,
this wrote `python.json` and the pickle.
"""

import dataclasses
import inspect
import json
import pickle
from pathlib import Path

import gridwright
from gridwright import ghosts, town

STORED = Path(__file__).resolve().parents[2] / "gridwright/tests/release-0.1"


def parameters(thing):
    """Each parameter's name, kind and default. What cannot be called has none."""
    if not (inspect.isfunction(thing) or inspect.isclass(thing)):
        return []
    found = inspect.signature(thing).parameters.values()
    return [[it.name, it.kind.name, None if it.default is it.empty else repr(it.default)] for it in found]


def surface():
    """Every public name, with its parameters."""
    names = {}
    for module in gridwright, ghosts, town:
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            names[path] = parameters(thing)
            if inspect.isclass(thing):
                own = [kind for kind in thing.__mro__ if kind.__module__.startswith("gridwright")]
                members = {name: member for kind in own for name, member in vars(kind).items()}
                if dataclasses.is_dataclass(thing):
                    members |= {field.name: None for field in dataclasses.fields(thing)}
                names |= {f"{path}.{name}": parameters(member) for name, member in members.items() if name[0] != "_"}
    return names


def objects():
    puzzle, game = ghosts.read_movingai(STORED / "hall.map", STORED / "hall.scen"), town.read(STORED / "small.game")
    position = game.start()
    return {"puzzle": puzzle, "game": game, "position": position, "effect": position.play("PUT 1 1")}


def test_every_call_of_the_release_still_binds():
    now = surface()
    for name, old in json.loads((STORED / "python.json").read_text()).items():
        positional = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
        assert now[name][: len(positional)] == positional, name
        assert all(parameter in now[name] for parameter in old), name
        assert all(parameter[2] is not None for parameter in now[name] if parameter not in old), name


def test_the_pickles_of_the_release_open_whole():
    kept, fresh = pickle.loads((STORED / "objects.pickle").read_bytes()), objects()
    assert all(kept[name] == fresh[name] for name in ("puzzle", "game", "effect"))
    assert repr(kept["position"]) == repr(fresh["position"])
    assert fresh["puzzle"].check(kept["routes"].paths) == kept["routes"].makespan == 8
    assert fresh["game"].check(kept["moves"].plan) == kept["moves"].score == 1820
    assert (len(kept["results"].rows), kept["results"].rows[0]["value"]) == (6, 1820)
    assert (kept["input error"].line, kept["illegal plan"].step, kept["interrupted"].solution) == (2, 3, kept["moves"])
    for thing in kept["routes"], kept["moves"], kept["results"]:
        # This reads every field, those added since included.
        assert dataclasses.replace(thing) == thing
    assert all("<iframe" in kept[name]._repr_html_() for name in ("routes", "moves"))


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(surface().items()))
    Path("python.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    kept = objects()
    kept |= {"routes": kept["puzzle"].solve(), "moves": kept["game"].solve()}
    jobs = ["small.game", "two.maze", "hall.scen"]
    kept["results"] = gridwright.batch(jobs, "whole", agents=[2, 6, 7], node_limit=10**7)
    kept["input error"] = gridwright.InputError("bad", "file", 2, 1, "text")
    kept |= {"illegal plan": gridwright.IllegalPlan("bad", 3), "interrupted": gridwright.Interrupted(kept["moves"])}
    Path("objects.pickle").write_bytes(pickle.dumps(kept))
