"""libMultiRobotPlanning's YAML files. Cells are [x, y], and y is the row."""

import functools
import re
from collections.abc import Iterator

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import Speller, each_path, stacked
from mofc_plugins.formats.yaml_tree import Node, has_key, parse


@attrs.frozen
class MultiRobotInput(mofc.MapReader, mofc.ScenarioReader):
    """libMultiRobotPlanning's input: a map and its agents."""

    def recognises(self, file: mofc.InputFile) -> bool:
        keys = ("dimensions", "obstacles", "start", "potentialGoals")
        return any(has_key(file, key) for key in keys) and '"mofc-plan"' not in file.head

    def read_map(self, file: mofc.InputFile) -> mofc.Map:
        root = parse(file)
        obstacles = _obstacles(root.get("map"))
        return mofc.Map(obstacles, trips=list(_trips(root.get("agents", ""))))

    def read_trips(self, file: mofc.InputFile, map: mofc.Map) -> Iterator[mofc.Trip]:
        root = parse(file)
        own = root.get("map", "")
        if own.value and not np.array_equal(_obstacles(own), map.obstacles):
            raise own.error(f"These agents are for another map than {map.path}. Give this alone.")
        return _trips(root.get("agents"))


def _obstacles(map: Node) -> np.ndarray:
    dimensions = map.get("dimensions")
    width, height = dimensions.wholes("dimensions", ("width", "height"))
    if min(width, height) < 1:
        raise dimensions.error("dimensions must be [width, height], both above 0.")
    with map.file.blamed(dimensions.line):
        mofc.check_limits(height, width)
    cells, lines = map.get("obstacles").table("An obstacle", "xy")
    outside = ((cells < 0) | (cells >= (width, height))).any(axis=1)
    if outside.any():
        swapped = ((cells >= 0) & (cells < (height, width))).all()
        raise map.file.error(
            f"The obstacle {cells[outside][0].tolist()} is off the map, which is {width} wide and "
            f"{height} high. {'Swapping x and y would fix it.' if swapped else 'Remove it.'}",
            lines[outside][0],
        )
    obstacles = np.zeros((height, width), dtype=bool)
    obstacles[cells[:, 1], cells[:, 0]] = True
    return obstacles


def _trips(agents: Node) -> Iterator[mofc.Trip]:
    for agent in agents.items("agents"):
        fields = agent.entries("An agent")
        if "potentialGoals" in fields and "goal" not in fields:
            raise agent.error("mofc does not assign goals. Replace potentialGoals with one goal.")
        (x, y), (goal_x, goal_y) = (agent.get(key).wholes(key) for key in ("start", "goal"))
        yield mofc.Trip((y, x), (goal_y, goal_x), agent.line)


@attrs.frozen
class Schedule(mofc.PlanReader, mofc.PlanWriter):
    """libMultiRobotPlanning's output: each agent's x and y at each time t."""

    patterns = ("*.yaml", "*.yml")

    def recognises(self, file: mofc.InputFile) -> bool:
        return has_key(file, "schedule")

    def read_plan(self, file: mofc.InputFile) -> mofc.Trace:
        root = parse(file)
        agents = _in_order(root.get("schedule"))
        path_of = functools.cache(_path)  # aliases may give many agents one long list
        paths = stacked(file, [path_of(states, len(agents)) for states in agents])
        statistics = root.get("statistics", "")
        seconds = statistics.get("runtime", "0").number("runtime") if statistics.value else 0
        return mofc.Trace(paths, seconds=seconds)

    def write_plan(self, plan: mofc.Plan) -> Iterator[str]:
        yield (
            f"statistics:\n  cost: {plan.sum_of_costs}\n  makespan: {plan.makespan}\n"
            f"  runtime: {plan.seconds:.6f}\nschedule:\n"
        )
        spell = Speller("    - x: {col}\n      y: {row}\n")
        times = [f"      t: {step}\n" for step in range(len(plan.paths))]
        for agent, path in enumerate(each_path(plan)):
            yield f"  agent{agent}:\n" + "".join(map(str.__add__, spell(path), times, strict=False))


def _in_order(schedule: Node) -> list[Node]:
    """Agents by the numbers in their names, since sorted keys put agent10 before agent2."""
    agents = schedule.entries("schedule") if schedule.value else {}
    matches = [re.fullmatch(r"agent([0-9]{1,9})", name) for name in agents]
    numbered = {int(match[1]): agents[match[0]] for match in matches if match}
    if len(numbered) < len(agents):
        return list(agents.values())
    order = sorted(numbered)
    for expected, number in enumerate(order, start=int(0 not in numbered)):
        if number != expected:
            raise numbered[number].error(f"agent{expected} is missing from the schedule. Add it.")
    return [numbered[number] for number in order]


def _path(states: Node, agents: int) -> np.ndarray:
    """An agent's cell at every step. Where t skips ahead, it waits."""
    table, lines = states.table("A state", "yxt")
    if not len(table):
        raise states.error("The agent has no states. Give at least its start, at t: 0.")
    times = table[:, 2]
    disordered = np.append(times[0] != 0, np.diff(times) < 1)
    if disordered.any():
        raise states.file.error(
            f"t is {times[disordered][0]}, but must rise from 0.", lines[disordered][0]
        )
    with states.file.blamed(lines[-1]):
        mofc.check_limits(1, 1, agents, int(times[-1]))
    return table[:, :2].astype(np.int32).repeat(np.diff(times, append=times[-1] + 1), axis=0)
