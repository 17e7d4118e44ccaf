"""Run by MORL-Baselines' own Python: trains its Envelope, and prints a JSON line at each check."""

import json
import sys
import time

import gymnasium
import mo_gymnasium
import numpy as np
import torch
from morl_baselines.multi_policy.envelope.envelope import Envelope

task, weights, horizon, one_hot, options = json.loads(sys.argv[1])
torch.set_num_threads(1)
torch.manual_seed(options["seed"])
np.random.seed(options["seed"])  # noqa: NPY002  Its replay draws from the global stream.


def make() -> gymnasium.Env:
    env = mo_gymnasium.make(task)
    if not one_hot:
        return env
    levels, space = np.eye(12, dtype=np.float32), gymnasium.spaces.Box(0, 1, (24,))
    return gymnasium.wrappers.TransformObservation(env, lambda cell: levels[cell].ravel(), space)


@torch.no_grad()
def greedy_returns() -> list[list[float]]:
    seen, preferences = np.array([env.reset()[0] for env in judges]), torch.tensor(weights)
    returns, running = np.zeros((len(judges), 2)), np.ones(len(judges), dtype=bool)
    for _ in range(horizon):
        values = agent.q_net(torch.tensor(seen).float(), preferences)
        actions = (values * preferences[:, None]).sum(dim=2).argmax(dim=1).numpy()
        for index in np.flatnonzero(running):
            seen[index], reward, terminated, _, _ = judges[index].step(actions[index])
            returns[index] += reward
            running[index] = not terminated
    return returns.tolist()


judges, env = [make() for _ in weights], make()
env.action_space.seed(options["seed"])
torch.optim.Adam([torch.zeros(1, requires_grad=True)])  # whose first use imports much of torch
started, seconds = time.process_time(), 0.0
agent = Envelope(env, log=False, device="cpu", **options)
while True:
    agent.train(total_timesteps=250, reset_num_timesteps=False)
    seconds += time.process_time() - started
    print(json.dumps([seconds, agent.global_step, greedy_returns()]), flush=True)
    started = time.process_time()
