"""Small plans whose every figure can be worked out by hand."""

import attrs
import numpy as np

import mofc


def march(**changes):
    """Three agents go six cells right on a 6×9 map. Agent 2 sets off two steps late."""
    obstacles = np.zeros((6, 9), dtype=bool)
    obstacles[5, 2] = obstacles[0, 7] = True
    delays = {1: 0, 2: 0, 4: 2}
    paths = [[(row, np.clip(t - late, 0, 6)) for row, late in delays.items()] for t in range(9)]
    paths = np.array(paths)
    instance = mofc.Instance(obstacles, paths[0], paths[-1], name="yard")
    plan = mofc.Plan(instance, paths, solver="march", figures={"time": 8, "formation": 4})
    return attrs.evolve(plan, **changes)


def crash():
    """`march`, but agent 0 steps onto agent 1 at step 3, jumping there and back."""
    paths = march().paths.copy()
    paths[3, 0] = paths[3, 1]
    return march(paths=paths, solver="crash")


def straight(agents, steps, side):
    """Agents in a column, who wait and then go right for as long as the map allows."""
    cols = (np.arange(steps + 1) - max(steps - side + 1, 0)).clip(min=0)
    paths = np.stack(np.broadcast_arrays(np.arange(agents), cols[:, None]), axis=-1)
    return mofc.Plan(mofc.Instance(np.zeros((side, side), bool), paths[0], paths[-1]), paths)


def wander(seed, agents=30, steps=40, side=20):
    """Random moves and a few jumps, with no regard for the rules."""
    rng = np.random.default_rng(seed)
    cells = rng.choice(side * side, (2, agents), replace=False)
    starts, goals = np.stack(np.divmod(cells, side), axis=-1)
    moves = mofc.MOVES[rng.integers(5, size=(steps + 1, agents))]
    moves *= np.where(rng.random((steps + 1, agents, 1)) < 0.05, 3, 1)
    paths = (starts + moves.cumsum(axis=0)).clip(-1, side)
    return mofc.Plan(mofc.Instance(np.zeros((side, side), bool), starts, goals), paths)
