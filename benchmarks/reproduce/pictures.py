"""The thesis's figures: success, the trade-off, the heuristic maps and the communication graph."""

import shutil
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import mofc
from benchmarks.reproduce.entrants import Study
from mofc.display import success_plot
from mofc_plugins.grid import maps
from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.generators import formation_instance, scatter
from mofc_plugins.grid.graph import graph_of
from mofc_plugins.grid.track import TO_GO, track_of

TRADE_OFFS: dict[str, tuple[str, float]] = {
    "three-agents": ("exact-front", 30),
    "twenty-agents": ("formation-search", 0.5),
}
"""By suite, the planner that the policy is set beside, and its seconds."""
PLOTTED = ("sacha", "dhc", "dcc", "primal", "pibt", "SACHA", "SACHA(C)", "DHC", "DCC", "PRIMAL")


def trade_off(study: Study, suite: str) -> None:
    if (plot := study.folder / f"{suite}.png").exists():
        return
    mofc.registry().add_file(Path(__file__).with_name("trade_offs.py"))
    planner, seconds = TRADE_OFFS[suite]
    size: dict[str, Any] = {"instances": 1, "points": 3} if study.quick else {"instances": 10}
    mofc.pareto(
        "mfc-eq", planner, suite=suite, time_limit=seconds, plot=plot, tracker="none", **size
    )


def write_all(study: Study, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for suite in TRADE_OFFS:
        shutil.copy(study.folder / f"{suite}.png", folder)
    figures = {"heuristics": _heuristics(), "communication": _communication()}
    if study.maps:
        found = study.evaluation("mapf")
        rows = [row for row in found.rows if row.name in PLOTTED]
        figures["success"] = success_plot.draw(attrs.evolve(found, rows=rows))
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", dpi=100)


def _heuristics() -> Figure:
    rng, figure = np.random.default_rng(0), Figure((11, 3.3), layout="constrained")
    *panels, last = figure.subplots(1, 4)
    team = scatter(rng, maps.rooms(rng, 24, 24, room=6, door=1), len(panels))
    graph = graph_of(team.obstacles)
    tables = distances_to(graph, graph.vertices(team.goals))
    for agent, axes in enumerate(panels):
        steps = tables[agent, graph.vertex_at]
        _heat(axes, team.obstacles, steps, f"Agent {agent}: steps to its goal")
        _ends(axes, team.starts[[agent]], team.goals[[agent]])
    team = formation_instance(rng, 24, 5, box=4)
    track = track_of(team.obstacles, team.goals)[..., TO_GO]
    _heat(last, team.obstacles, track, "A formation: cost to slide home")
    _ends(last, team.starts, team.goals)
    figure.legend(last.lines, ["start", "goal"], loc="outside lower center", ncols=2, frameon=False)
    return figure


def _heat(axes: Axes, obstacles: np.ndarray, values: np.ndarray, title: str) -> None:
    _floor(axes, obstacles, title)
    shown = axes.imshow(np.ma.array(values, mask=obstacles | (values > 999)), cmap="YlGnBu")
    axes.figure.colorbar(shown, shrink=0.7)


def _ends(axes: Axes, starts: np.ndarray, goals: np.ndarray) -> None:
    axes.plot(*starts.T[::-1], "o", color="C1", markeredgecolor="black")
    axes.plot(*goals.T[::-1], "*", color="C3", markersize=10, markeredgecolor="black")


def _communication() -> Figure:
    rng, figure = np.random.default_rng(0), Figure((9, 4.8), layout="constrained")
    team = scatter(rng, maps.random(rng, 32, 32, 0.1), 20)
    titles = {"sacha-c": "sacha-c: the 3 nearest in 21×21", "dhc": "dhc: the 2 nearest in 9×9"}
    for axes, (name, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        policy: Any = mofc.load(name)
        worlds = policy.environment.load([team], policy.definitions, 0, True)
        neighbours, points = policy.actor.observe(worlds)["neighbours"][0], team.starts[:, ::-1]
        _floor(axes, team.obstacles, title)
        for agent, place in np.argwhere(neighbours >= 0):
            arrow = {"arrowstyle": "->", "color": "C0", "shrinkA": 4, "shrinkB": 4}
            axes.annotate("", points[agent], points[neighbours[agent, place]], arrowprops=arrow)
        axes.plot(*points.T, "o", color="C1", markeredgecolor="black")
    figure.suptitle("An arrow points to the agent that listens")
    return figure


def _floor(axes: Axes, obstacles: np.ndarray, title: str) -> None:
    axes.imshow(obstacles, cmap="Greys", vmax=2)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, fontsize=10)
