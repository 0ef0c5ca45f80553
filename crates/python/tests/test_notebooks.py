"""Runs the code of each notebook in examples/."""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.more


def run(name, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "svg")
    names = {}
    for cell in json.loads(Path("examples", name).read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    return names


def test_a_folder_of_maps_becomes_a_figure(monkeypatch):
    names = run("figure.ipynb", monkeypatch)
    assert all(row["status"] in ("optimal", "feasible") for row in names["results"].rows)
    assert [len(axes.lines) for axes in names["figure"].axes] == [2, 2, 2] and Path("figure.pdf").stat().st_size


def test_pogema_follows_a_plan(monkeypatch):
    pytest.importorskip("pogema", reason="POGEMA does not support Python 3.13 or later")
    assert run("pogema.ipynb", monkeypatch)["info"][0]["metrics"]["CSR"] == 1
