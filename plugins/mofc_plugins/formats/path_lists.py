"""The plain-text plans of the C++ solvers: LaCAM's by step, and paths.txt by agent."""

import re
from collections.abc import Iterator

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import Speller, each_path, numbers_in, stacked

NUMBER = "-?+[0-9]{1,9}+"
PAIR = rf"\({NUMBER},{NUMBER}\)"
HEADING = re.compile(r",[XY]_(?:PLUS|MINUS)(?=\))")
STEP = re.compile(r"([0-9]{1,9})\s*:(.*)")
AGENT = re.compile(r"(?i:agent)\s*([0-9]{1,9})\s*:(.*)")


@attrs.frozen
class LaCAMResult(mofc.PlanReader, mofc.PlanWriter):
    """LaCAM's result: key=value lines, then every agent's (x,y) on a line for each step."""

    patterns = ("*result*.txt", "*lacam*.txt", "*.lacam")

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(
            re.search(r"(?m)^[ \t]*(0 ?:[ \t]*\(|(solution|map_file|solved) ?=)", file.head)
        )

    def read_plan(self, file: mofc.InputFile) -> mofc.Trace:
        fields: dict[str, tuple[str, int | None]] = {}
        steps: list[np.ndarray] = []
        for number, line in file.lines():
            if step := STEP.fullmatch(line):
                _check_order(file, number, "step", int(step[1]), len(steps))
                steps.append(_pairs(file, number, step[2], ",")[:, ::-1])
                _check_count(file, number, len(steps[-1]), len(steps[0]))
                with file.blamed(number):
                    mofc.check_limits(1, 1, len(steps[0]), len(steps) - 1)
            elif steps or "solution" in fields:
                raise file.error("This line is no step. Write each as 3:(x,y),(x,y),", number)
            else:  # a field, or the solver's own message
                key, _, value = line.partition("=")
                fields[key.strip()] = (value.strip(), number)
        return _trace(file, fields, steps)

    def write_plan(self, plan: mofc.Plan) -> Iterator[str]:
        instance, bounds, spell = plan.instance, plan.lower_bounds, Speller("({col},{row}),")
        settled = (plan.paths == instance.final_goals).all(axis=2)
        fields = {
            "agents": instance.agents,
            "map_file": re.sub(r"[^\w.+ -]", "_", instance.name),
            "solver": re.sub(r"[^\w.+ /-]", "_", plan.solver),
            "solved": int(plan.solved),
            "soc": plan.sum_of_costs,
            "soc_lb": round(bounds.get("flowtime", 0) * instance.agents),
            "makespan": plan.makespan,
            "makespan_lb": round(bounds.get("time", 0)),
            "sum_of_loss": (~(settled[1:] & settled[:-1])).sum(),
            "comp_time": round(1000 * plan.seconds),
            "starts": "".join(spell(instance.starts)),
            "goals": "".join(spell(instance.final_goals)),
            "solution": "",
        }
        yield from (f"{key}={value}\n" for key, value in fields.items())
        yield from (f"{step}:{''.join(spell(cells))}\n" for step, cells in enumerate(plan.paths))


def _trace(
    file: mofc.InputFile, fields: dict[str, tuple[str, int | None]], steps: list[np.ndarray]
) -> mofc.Trace:
    solver, solved, name = (fields.get(key, ("",))[0] for key in ("solver", "solved", "map_file"))
    ends = [
        (_pairs(file, line, text, ",")[:, ::-1], line)
        for text, line in (fields[key] for key in ("starts", "goals") if key in fields)
    ]
    if not steps and not (ends and solved == "0"):
        raise file.error("The result holds no steps. Check that the solver found a solution.")
    paths = np.stack(steps or [ends[0][0]])
    if "agents" in fields:
        text, line = fields["agents"]
        _check_count(file, line, file.whole(text, "agents", line), paths.shape[1])
    for cells, line in ends:
        _check_count(file, line, len(cells), paths.shape[1])
    trips = []
    if len(ends) == 2:
        (starts, line), (goals, _) = ends
        pairs = zip(starts.tolist(), goals.tolist(), strict=True)
        trips = [mofc.Trip(tuple(start), tuple(goal), line or 0, name) for start, goal in pairs]
    text, line = fields.get("comp_time", ("0", None))
    seconds = file.number(text, "comp_time", line) / 1000
    return mofc.Trace(paths, trips, "failed" if solved == "0" else "solved", solver, seconds)


@attrs.frozen
class PathsText(mofc.PlanReader, mofc.PlanWriter):
    """The paths.txt of EECBS, CBSH2-RTC and MAPF-LNS2: a line of (row,col) for each agent."""

    patterns = ("*path*.txt", "*.paths")

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(re.search(r"(?im)^[ \t]*agent[ \t]*[0-9]+ ?:[ \t]*\(", file.head))

    def read_plan(self, file: mofc.InputFile) -> mofc.Trace:
        paths: list[np.ndarray] = []
        for number, line in file.lines():
            if not (agent := AGENT.fullmatch(line)):
                raise file.error(
                    "This line is no path. Write each as Agent 0: (row,col)->(row,col)->", number
                )
            _check_order(file, number, "agent", int(agent[1]), len(paths))
            paths.append(_pairs(file, number, agent[2], "->"))
            with file.blamed(number):
                mofc.check_limits(1, 1, len(paths))
        return mofc.Trace(stacked(file, paths))

    def write_plan(self, plan: mofc.Plan) -> Iterator[str]:
        spell = Speller("({row},{col})->")
        for agent, path in enumerate(each_path(plan)):
            yield f"Agent {agent}: {''.join(spell(path))}\n"


def _pairs(file: mofc.InputFile, line: int | None, text: str, separator: str) -> np.ndarray:
    """int32 [pairs, 2] from pairs in brackets, each followed by a separator but maybe the last."""
    text = text.strip()
    if " " in text or "\t" in text:
        text = re.sub(r"(?<![0-9])\s+|\s+(?![\s0-9])", "", text)
    if "_" in text:
        text = HEADING.sub("", text)
    text = text.removesuffix(separator) + separator
    good = re.match(f"(?:{PAIR}{separator})*+", text)
    if good and good.end() < len(text):
        raise file.error(
            f"{text[good.end() :][:24]!r} is no pair of whole numbers, such as (3,4){separator}. "
            "Was the file cut short?",
            line,
        )
    return numbers_in(text.replace("->", " ") if separator == "->" else text).reshape(-1, 2)


def _check_order(file: mofc.InputFile, line: int, what: str, found: int, expected: int) -> None:
    if found != expected:
        raise file.error(
            f"This is {what} {found}, but {what} {expected} is due. List each once, from 0.", line
        )


def _check_count(file: mofc.InputFile, line: int | None, found: int, expected: int) -> None:
    if found != expected:
        raise file.error(f"The line has {found} agent(s), but step 0 has {expected}.", line)
