"""Options that give a number for some of the objectives."""

from collections.abc import Mapping, Sequence

import mofc


def in_order(
    given: Mapping[str, float], objectives: Sequence[str], default: float
) -> dict[str, float]:
    """A number for every objective, in the order of the costs."""
    for name in given.keys() - set(objectives):
        raise mofc.InputError(
            f"The scalarizer has a number for {name!r}, which is not among the objectives "
            f"({', '.join(objectives)}). Name one of those, or add it to --objectives."
        )
    return {name: given.get(name, default) for name in objectives}
