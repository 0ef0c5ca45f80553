"""The pickles that the first release stored still open."""

import dataclasses
import pickle
from pathlib import Path

from gridwright import ghosts, town

STORED = Path(__file__).resolve().parents[2] / "gridwright/tests/release-0.1"


def objects():
    puzzle, game = ghosts.read_movingai(STORED / "hall.map", STORED / "hall.scen"), town.read(STORED / "small.game")
    position = game.start()
    return {"puzzle": puzzle, "game": game, "position": position, "effect": position.play("PUT 1 1")}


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
