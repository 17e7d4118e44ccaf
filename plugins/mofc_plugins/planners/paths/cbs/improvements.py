"""The improvements to conflict-based search. Each changes its speed, and never the cost."""

import attrs


@attrs.frozen(slots=False)
class Improvements:
    """Which improvements to use."""

    prioritise: bool = True
    """Split first on conflicts that raise the cost whichever agent gives way."""
    target: bool = True
    """Resolve all meetings with an agent that rests on its goal in one split."""
    corridor: bool = True
    """Resolve all head-on meetings of two agents in a corridor in one split."""
    rectangle: bool = True
    """Resolve all meetings of two agents that cross open ground in step in one split."""
    bypass: bool = True
    """Adopt a path that costs the same and has fewer conflicts, in place of splitting."""
    wdg: bool = True
    """Bound each node by what its conflicting pairs must cost: the weighted dependency graph."""
