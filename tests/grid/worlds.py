import numpy as np

from mofc.composition.parts import make, make_objectives
from mofc_plugins.grid.generators import scatter


def crowded(seed, count=6):
    """Instances that differ in size and team, most of them crowded."""
    rng = np.random.default_rng(seed)
    maps = [rng.random(rng.integers(5, 9, size=2)) < 0.12 for _ in range(count)]
    return [scatter(rng, obstacles, int(rng.integers(1, 13))) for obstacles in maps]


def load(instances, shield=True, objectives=("time",), **options):
    return make("environment", "maif", options).load(
        instances, make_objectives(objectives), 0, shield
    )


def prefer(actions):
    return np.eye(5, dtype=np.float32)[np.asarray(actions)]
