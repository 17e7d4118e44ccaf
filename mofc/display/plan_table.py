"""One plan's results, as JSON values and for the terminal."""

from typing import Any

import attrs
from rich.table import Table

from mofc.display.console import out, print_lines
from mofc.evaluation.definitions import spell_options
from mofc.problem.frame import Frame, spell
from mofc.problem.plan import Plan
from mofc.problem.validator import Fault

MEANINGS = {"time": "time (makespan)", "flowtime": "flowtime (mean arrival)"}


def summary(plan: Plan) -> dict[str, Any]:
    """Only a plan that is finished and scored has figures: a part of one would look cheap."""
    instance, preference = plan.instance, plan.preference
    scored = plan.solved and bool(plan.figures)
    return {
        "status": plan.status,
        "solver": plan.solver,
        "guarantee": plan.guarantee,
        "seconds": plan.seconds,
        "map": instance.name,
        "height": instance.obstacles.shape[0],
        "width": instance.obstacles.shape[1],
        "frame": instance.frame and attrs.asdict(instance.frame),
        "agents": instance.agents,
        "makespan": plan.makespan if scored else None,
        "sum_of_costs": plan.sum_of_costs if scored else None,
        "figures": dict(plan.figures) if scored else {},
        "lower_bounds": dict(plan.lower_bounds),
        "preference": None if preference is None else dict(preference),
        "mix": preference.mix(plan.figures) if scored and preference else None,
        "shield": plan.shield,
        "ignored": list(plan.ignored),
    }


def print_plan(plan: Plan, facts: dict[str, str]) -> None:
    """Print the task, the caller's `facts`, and each figure beside its lower bound."""
    facts = {
        **facts,
        "Task": _task(plan),
        "Preference": str(plan.preference or ""),
        "Options": ", ".join(spell_options(plan)),
        "Ignored": ", ".join(plan.ignored) and f"{', '.join(plan.ignored)} (not optimised)",
        "Shield": {None: facts.get("Shield", ""), True: "on", False: "off"}[plan.shield],
    }
    for label, text in facts.items():
        if text:
            print_lines(f"{label:<12}{text}")
    if plan.solved and plan.figures:
        out.print()
        out.print(_figures(plan))


def fault_record(fault: Fault, frame: Frame | None) -> dict[str, Any]:
    row, col = fault.cell
    x, y = frame.to_metres(fault.cell).round(4).tolist() if frame else (col, row)
    message = f"{fault} That is {spell(fault.cell, frame)}." if frame else str(fault)
    place = {"row": row, "col": col, "x": x, "y": y}
    return {
        "kind": fault.kind,
        "step": fault.step,
        "agents": fault.agents,
        **place,
        "message": message,
    }


def _task(plan: Plan) -> str:
    instance, (height, width) = plan.instance, plan.instance.obstacles.shape
    task = f"{instance.agents} agent{'s' * (instance.agents > 1)} on {instance.name or 'a map'}"
    task += f", {width} × {height} cells"
    if frame := instance.frame:
        task += f" of {frame.cell_size:g} m, robot radius {frame.robot_radius:g} m"
    return task


def _figures(plan: Plan) -> Table:
    bounds, agents = plan.lower_bounds, plan.instance.agents
    rows = [
        (MEANINGS.get(name, name), cost, bounds.get(name)) for name, cost in plan.figures.items()
    ]
    least = bounds["flowtime"] * agents if "flowtime" in bounds else None
    rows.append(("sum of costs", plan.sum_of_costs, least))
    if (preference := plan.preference) and len(preference) > 1:
        least = preference.mix(bounds) if bounds.keys() >= preference.keys() else None
        rows.append(("weighted mix", preference.mix(plan.figures), least))
    table = Table("Cost", box=None, pad_edge=False)
    for title in ("Plan", "Lower bound", "Gap"):
        table.add_column(title, justify="right")
    for name, cost, bound in rows:
        gap = f"{max(0, cost / bound - 1):.1%}" if bound and bound > 0 else "–"
        table.add_row(name, _number(cost), "–" if bound is None else _number(bound), gap)
    return table


def _number(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 0.1 else f"{value:,.2f}".removesuffix(".00")
