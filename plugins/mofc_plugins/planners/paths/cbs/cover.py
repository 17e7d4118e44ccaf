"""The least total delay that gives each pair of agents the delay that it needs."""

from collections import Counter
from collections.abc import Iterator

type Needs = tuple[tuple[int, int, int], ...]
"""Two agents and what their delays must add up to, for each pair."""

MAX_BRANCHES = 200


class Cover:
    """Edge-weighted vertex cover, by branching within each connected group of agents."""

    def __init__(self) -> None:
        self._known: dict[Needs, int] = {}
        self._branches = 0

    def least(self, needs: Needs) -> int:
        """Exact, or a lower bound where that takes more than MAX_BRANCHES."""
        self._branches = 0
        return self._least(needs)

    def _least(self, needs: Needs) -> int:
        total = 0
        for group in _groups(needs):
            if group not in self._known:
                self._known[group] = self._branch(group)
            total += self._known[group]
        return total

    def _branch(self, needs: Needs) -> int:
        floor = _matched(needs)
        self._branches += 1 + len(needs) // 16
        if len(needs) == 1 or self._branches > MAX_BRANCHES:
            return floor
        degrees = Counter(agent for a, b, _ in needs for agent in (a, b))
        for a, b, need in needs:
            if min(degrees[a], degrees[b]) == 1:  # its partner can use the delay as well as it can
                return need + self._least(_granting(needs, {b if degrees[a] == 1 else a: need}))

        hub = max(degrees, key=degrees.__getitem__)
        partners = {a + b - hub: need for a, b, need in needs if hub in (a, b)}
        best = sum(need for *_, need in needs)
        for delay in range(max(partners.values()), -1, -1):
            if self._branches > MAX_BRANCHES:
                return floor
            delays = {hub: delay} | {
                a: need - delay for a, need in partners.items() if need > delay
            }
            if floor < best > sum(delays.values()):
                best = min(best, sum(delays.values()) + self._least(_granting(needs, delays)))
        return max(best, floor)


def _granting(needs: Needs, delays: dict[int, int]) -> Needs:
    left = ((a, b, need - delays.get(a, 0) - delays.get(b, 0)) for a, b, need in needs)
    return tuple(pair for pair in left if pair[2] > 0)


def _matched(needs: Needs) -> int:
    """A lower bound: the needs of pairs that share no agent, picked greedily."""
    total, taken = 0, set[int]()
    for a, b, need in sorted(needs, key=lambda pair: -pair[2]):
        if a not in taken and b not in taken:
            total += need
            taken |= {a, b}
    return total


def _groups(needs: Needs) -> Iterator[Needs]:
    by_agent: dict[int, list[tuple[int, int, int]]] = {}
    for pair in needs:
        by_agent.setdefault(pair[0], []).append(pair)
        by_agent.setdefault(pair[1], []).append(pair)
    while by_agent:
        group = by_agent.popitem()[1]
        for a, b, _ in group:
            group += by_agent.pop(a, []) + by_agent.pop(b, [])
        yield tuple(sorted(set(group)))
