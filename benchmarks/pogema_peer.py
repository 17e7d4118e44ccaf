"""Run by POGEMA's own Python: for each line read, prints one timing in agent-steps per second."""

import json
import sys
import time
from importlib.metadata import version

import numpy as np
from pogema import GridConfig, pogema_v0

side, agents, view, steps, density = json.loads(sys.argv[1])
print(version("pogema"), flush=True)
for seed, _ in enumerate(sys.stdin):
    # `priority` is its default collision system, and the fastest that forbids collisions.
    config = GridConfig(
        size=side,
        num_agents=agents,
        obs_radius=view // 2,
        density=density,
        max_episode_steps=steps,
        on_target="nothing",
        seed=seed,
    )
    environment = pogema_v0(config)
    environment.reset()
    actions = np.random.default_rng(seed).integers(5, size=(steps, agents)).tolist()
    started = time.perf_counter()
    for joint in actions:
        environment.step(joint)
    print(agents * steps / (time.perf_counter() - started), flush=True)
