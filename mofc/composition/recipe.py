"""A recipe: the typed config that names the parts of a learned policy."""

from collections.abc import Mapping
from typing import Any, Self

import attrs
import tomli_w
from attrs.validators import ge, gt, lt, min_len, optional

from mofc.composition.parts import configure, make, make_objectives, options_of
from mofc.composition.registry import registry
from mofc.composition.sites import unpack_map
from mofc.errors import InputError, unknown
from mofc.interfaces.objective import Objective
from mofc.problem.preference import Preference

PARTS = ("environment", "encoder", "communicator", "critic", "scalarizer", "learner", "tracker")


@attrs.frozen
class Schedule:
    """How the loop runs."""

    worlds: int = attrs.field(default=32, validator=gt(0))
    """Episodes that run in lock-step."""
    validations: int = attrs.field(default=10, validator=gt(0))
    """How many times the policy is validated, at even intervals. The best one is kept."""
    validation_episodes: int = attrs.field(default=128, validator=gt(0))
    """Episodes in a validation, always the same ones."""
    checkpoint_seconds: float = attrs.field(default=30.0, validator=ge(0))
    """The longest time between checkpoints."""
    threads: int = attrs.field(default=1, validator=gt(0))
    """torch's threads on a CPU. A seed reproduces a run only at the same number."""


@attrs.frozen
class Report:
    """How the trained policy is judged."""

    baseline: str = ""
    """The solver that the policy stands beside. If it is an actor, it also sizes the objectives."""
    suites: tuple[str, ...] = ()
    """The suites to run at the end."""
    instances: int = attrs.field(default=100, validator=gt(0))
    """Instances in each of a suite's cells."""


@attrs.frozen(kw_only=True)
class Recipe:
    """Everything that decides a run. Each part is a table with its `name` and its options."""

    name: str = "recipe"
    """Shown in the run's name."""
    description: str = ""
    objectives: tuple[str, ...] = attrs.field(default=(), validator=min_len(1))
    """What is minimised, in the order of the preference's weights."""
    preference: Any = None
    """Gets extra weight in training, picks the best checkpoint and is the policy's default."""
    seed: int = attrs.field(default=0, validator=[ge(0), lt(2**63)])
    steps: int = attrs.field(default=1_000_000, validator=gt(0))
    """Agent-steps to train for."""
    minutes: float | None = attrs.field(default=None, validator=optional(gt(0)))
    """Time to train for, in place of `steps`."""
    start: str = ""
    """The name of the policy that the run began from, as a note. `--from` sets it."""
    sites: tuple[str, ...] = ()
    """The maps to train on, packed. `--map` sets them, and a policy file leaves them out."""
    training: Schedule = attrs.Factory(Schedule)
    report: Report = attrs.Factory(Report)
    objective: dict[str, dict[str, Any]] = attrs.Factory(dict)
    """A table of options for each objective that takes any."""
    environment: dict[str, Any] = attrs.Factory(dict)
    encoder: dict[str, Any] = attrs.Factory(dict)
    communicator: dict[str, Any] = attrs.Factory(lambda: {"name": "none"})
    critic: dict[str, Any] = attrs.Factory(dict)
    scalarizer: dict[str, Any] = attrs.Factory(lambda: {"name": "linear"})
    learner: dict[str, Any] = attrs.Factory(dict)
    tracker: dict[str, Any] = attrs.Factory(lambda: {"name": "mlflow"})

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> Self:
        return configure(cls, table, "the recipe")

    @property
    def weights(self) -> Preference:
        return Preference.parse(self.preference, self.objectives)

    def make(self, kind: str) -> Any:
        """One of its PARTS."""
        options = dict(getattr(self, kind))
        if "name" not in options:
            raise InputError(
                f"The recipe names no {kind}. Set {kind} to one of "
                f"{', '.join(registry().names(kind))}, or extend a recipe that does."
            )
        part = make(kind, str(options.pop("name")), options)
        if kind == "environment" and self.sites:
            return part.on_maps([unpack_map(site) for site in self.sites])
        return part

    def make_objectives(self) -> dict[str, Objective]:
        return make_objectives(self.objectives, self.objective)

    def resolved(self) -> Self:
        """The recipe checked, with every default spelt out so that it keeps its meaning."""
        objectives = {name: options_of(part) for name, part in self.make_objectives().items()}
        for name in self.objective.keys() - objectives.keys():
            raise unknown("objective among this recipe's:", name, objectives)
        for suite in self.report.suites:
            registry().get("suite", suite)()  # One that needs files says so before training.
        if self.report.baseline not in ("", *registry().solvers()):
            raise unknown("baseline", self.report.baseline, registry().solvers())
        parts: dict[str, Any] = {
            kind: {**getattr(self, kind), **options_of(self.make(kind))} for kind in PARTS
        }
        return attrs.evolve(
            self,
            preference=list(self.weights.weights),
            objective={name: options for name, options in objectives.items() if options},
            **parts,
        )

    def plugins(self) -> list[tuple[str, str, str]]:
        """The kind, name and plugin of each part that its policy needs."""
        used = [(kind, getattr(self, kind)["name"]) for kind in PARTS if kind != "tracker"]
        used += [("objective", name) for name in self.objectives]
        return [(kind, name, registry().entries[kind][name].plugin) for kind, name in used]

    def to_toml(self) -> str:
        return tomli_w.dumps(options_of(self))

    def to_params(self) -> dict[str, Any]:
        """Every value under the dotted key that `--set` takes."""
        return _flatten(options_of(self))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, Mapping)
        flat |= _flatten(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat
