"""A controller in your own loop, with robots that are late at random: python examples/delays.py"""

from pathlib import Path

import numpy as np

import mofc

HERE = Path(__file__).parent

instance = mofc.read_instance(HERE / "warehouse.map", HERE / "warehouse.scen", agents=60)
controller = mofc.load("sacha").controller(instance)
rng = np.random.default_rng(0)

trail = [instance.starts]
while (trail[-1] != instance.goals).any() and len(trail) < 2000:
    positions = trail[-1]
    held = rng.random(instance.agents) < 0.05  # The controller is told of these,
    late = rng.random(instance.agents) < 0.05  # but not of these.
    targets = controller.step(positions, held)
    trail.append(np.where(late[:, None], positions, targets))

faults = list(mofc.find_faults(instance, np.stack(trail)))
print(f"{instance.agents} robots, {len(trail) - 1} steps, {len(faults)} faults")
