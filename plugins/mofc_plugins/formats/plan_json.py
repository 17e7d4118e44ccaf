"""Our own plan file, which holds everything that a Plan does."""

import array
import contextlib
import json
import math
import re
from collections.abc import Iterator
from typing import Any, get_args

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import each_path, letters_of, stacked

MARK = "mofc-plan"
VERSION = 1


@attrs.frozen
class PlanJSON(mofc.PlanReader, mofc.PlanWriter):
    """mofc's plan: versioned JSON with the map, the agents, the paths and the results."""

    patterns = ("*.json",)

    def recognises(self, file: mofc.InputFile) -> bool:
        return f'"{MARK}"' in file.head

    def write_plan(self, plan: mofc.Plan) -> Iterator[str]:
        instance, preference = plan.instance, plan.preference
        header = {
            "format": MARK,
            "version": VERSION,
            "status": plan.status,
            "guarantee": plan.guarantee,
            "solver": plan.solver,
            "seconds": plan.seconds,
            "shield": plan.shield,
            "preference": None if preference is None else list(preference.items()),
            "ignored": plan.ignored,
            "figures": dict(plan.figures),
            "lower_bounds": dict(plan.lower_bounds),
            "details": dict(plan.details),
            "name": instance.name,
            "step_limit": instance.step_limit,
            "frame": instance.frame and attrs.asdict(instance.frame),
            "steps": plan.makespan,
            **({"changes": list(instance.changes.items())} if instance.changes else {}),
            **({} if instance.errands is None else {"errands": instance.errands}),
        }
        yield "{\n"
        yield from (f'"{key}": {json.dumps(_plain(value))},\n' for key, value in header.items())
        rows = np.where(instance.obstacles, "@", ".").view(f"U{instance.obstacles.shape[1]}")
        yield f'"map": {json.dumps(rows.ravel().tolist(), indent=0)},\n"agents": ['
        for agent, path in enumerate(each_path(plan)):
            fields = {
                "start": instance.starts[agent].tolist(),
                "goal": instance.goals[agent].tolist(),
                "rows": path[:, 0].tolist(),
                "cols": path[:, 1].tolist(),
            }
            yield (",\n" if agent else "\n") + json.dumps(fields, separators=(",", ":"))
        yield "\n]\n}\n"

    def read_plan(self, file: mofc.InputFile) -> mofc.Plan:
        try:
            content = json.loads(file.text(), object_hook=_compact)
        except json.JSONDecodeError as error:
            raise file.error(
                f"This is not valid JSON ({error.msg}). Was it edited or cut short?", error.lineno
            ) from None
        except RecursionError, ValueError:
            raise file.error("The JSON nests too deeply, or has too long a number.") from None
        if not isinstance(content, dict) or content.get("format") != MARK:
            raise file.error(f'This JSON is no plan: it lacks "format": "{MARK}".')
        with file.blamed():
            if (version := _get(content, "version", int)) != VERSION:
                raise mofc.InputError(
                    f"The plan has format version {version}, but this mofc reads only {VERSION}. "
                    "Upgrade mofc to open a newer plan."
                )
            instance = _instance(content)
            paths = [_path(agent, index) for index, agent in enumerate(content["agents"])]
            steps, results = _get(content, "steps", int), _results(content)
        return mofc.Plan(instance, stacked(file, paths, steps), **results)


def _plain(value: Any) -> Any:
    """As strict JSON holds it: no NumPy types, and null for a number that is not finite."""
    text = json.dumps(value, default=lambda numpy_value: numpy_value.tolist())
    return json.loads(text, parse_constant=lambda _: None)


def _compact(fields: dict[str, Any]) -> dict[str, Any]:
    """Pack each path as soon as it is parsed, since lists take nine times the memory."""
    if fields.keys() >= {"start", "goal", "rows", "cols"}:
        with contextlib.suppress(TypeError, OverflowError):
            fields |= {axis: array.array("i", fields[axis]) for axis in ("rows", "cols")}
    return fields


def _get(fields: Any, key: str, kind: Any, of: str = "") -> Any:
    value = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(value, kind):
        raise mofc.InputError(f'"{key}"{of} is missing or has a value of the wrong kind.')
    return value


def _number(value: Any, key: str) -> float:
    if not isinstance(value, int | float) or not abs(value) < 1e300:
        raise mofc.InputError(f'"{key}" holds something other than a finite number.')
    return value


def _instance(content: dict[str, Any]) -> mofc.Instance:
    rows, agents = _get(content, "map", list), _get(content, "agents", list)
    width = len(rows[0]) if rows and isinstance(rows[0], str) else 0
    mofc.check_limits(len(rows), width, len(agents))
    for index, row in enumerate(rows or [""]):
        if not (isinstance(row, str) and len(row) == width and re.fullmatch("[.@]+", row)):
            raise mofc.InputError(f'Row {index} of "map" must be . and @, as long as the first.')
    starts, goals = (
        [_get(agent, role, list, f" of agent {index}") for index, agent in enumerate(agents)]
        for role in ("start", "goal")
    )
    frame, changes = _get(content, "frame", dict | None), _get(content, "changes", list | None)
    if not all(
        isinstance(c, list) and len(c) == 2 and isinstance(c[0], int) for c in changes or ()
    ):
        raise mofc.InputError('"changes" must be a list of [step, goals] pairs.')
    return mofc.Instance(
        letters_of(rows) == "@",
        starts,
        goals,
        name=_get(content, "name", str),
        step_limit=_get(content, "step_limit", int | None),
        frame=None if frame is None else _frame(frame, len(rows)),
        changes=dict(changes or ()),
        errands=_get(content, "errands", list | None),
    )


def _frame(fields: dict[str, Any], rows: int) -> mofc.Frame:
    origin = [_number(value, "origin") for value in _get(fields, "origin", list)]
    size, yaw, radius = (_number(fields.get(k), k) for k in ("cell_size", "yaw", "robot_radius"))
    if len(origin) != 2 or size <= 0 or fields.get("rows") != rows:
        raise mofc.InputError('"frame" needs an [x, y] origin, a cell size and the map\'s rows.')
    return mofc.Frame((origin[0], origin[1]), size, rows, yaw, radius)


def _path(agent: dict[str, Any], index: int) -> np.ndarray:
    rows, cols = agent.get("rows"), agent.get("cols")
    if not (isinstance(rows, array.array) and cols and len(rows) == len(cols)):
        raise mofc.InputError(
            f'"rows" and "cols" of agent {index} must be lists of whole numbers, of one length.'
        )
    return np.stack([rows, cols], axis=1)


def _results(content: dict[str, Any]) -> dict[str, Any]:
    if content.get("status") not in (statuses := get_args(mofc.Status.__value__)):
        raise mofc.InputError(f'"status" must be one of {", ".join(statuses)}.')
    figures = {
        key: {
            name: math.nan if value is None else _number(value, key)
            for name, value in _get(content, key, dict).items()
        }
        for key in ("figures", "lower_bounds")
    }
    return figures | {
        "status": content["status"],
        "guarantee": _get(content, "guarantee", str),
        "solver": _get(content, "solver", str),
        "seconds": _number(content.get("seconds"), "seconds"),
        "shield": _get(content, "shield", bool | None),
        "preference": _preference(_get(content, "preference", list | None)),
        "ignored": tuple(map(str, _get(content, "ignored", list))),
        "details": _get(content, "details", dict),
    }


def _preference(pairs: list[Any] | None) -> mofc.Preference | None:
    """Pairs keep the objectives' order even through a tool that sorts keys."""
    if pairs is None:
        return None
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise mofc.InputError('"preference" must be a list of [objective, weight] pairs.')
    names = tuple(str(name) for name, _ in pairs)
    weights = tuple(_number(weight, "preference") for _, weight in pairs)
    mofc.Preference.parse(weights, names)
    return mofc.Preference(names, weights)
