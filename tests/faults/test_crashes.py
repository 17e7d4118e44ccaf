import itertools
import multiprocessing
import signal
from pathlib import Path

import numpy as np

import mofc
from tests.training.runs import UNTRACKED, best_weights, last_weights, same, steps_saved

FORK = multiprocessing.get_context("fork")  # so that a process starts with its code compiled
RESTLESS = {**UNTRACKED, "training.checkpoint_seconds": 0.001}  # nearly always in a write


def train_or_resume(folder):
    if (folder / "recipe.toml").exists():
        return mofc.train(resume=folder)
    return mofc.train("mfc-eq", settings=RESTLESS, steps=4000, out=folder)


def test_fifty_kills_at_random_moments_lose_nothing(here):
    unbroken = mofc.train("mfc-eq", settings=UNTRACKED, steps=4000).folder
    rng, folders = np.random.default_rng(0), (here / str(n) for n in itertools.count())
    used, kills, saved = [next(folders)], 0, []
    while kills < 50:
        before = steps_saved(used[-1])
        process = FORK.Process(target=train_or_resume, args=[used[-1]])
        process.start()
        process.join(rng.uniform(0, 0.5))
        process.kill()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills += process.exitcode != 0
        saved.append(steps_saved(used[-1]))
        assert saved[-1] >= before
        if (used[-1] / "policy.safetensors").exists():
            mofc.load(used[-1])
        if (used[-1] / "summary.json").exists():
            used.append(next(folders))
    train_or_resume(used[-1])
    assert len(set(saved)) > 1
    for folder in used:
        assert same(last_weights(folder), last_weights(unbroken))
        assert same(best_weights(folder), best_weights(unbroken))


def test_of_two_runs_given_one_folder_one_is_refused(here):
    mofc.train("mfc-eq", settings=UNTRACKED, steps=100)
    gate, refusals = FORK.Barrier(2), FORK.SimpleQueue()

    def race(seed):
        gate.wait()
        try:
            mofc.train("mfc-eq", settings=UNTRACKED, steps=900, seed=seed, out="both")
        except mofc.InputError as error:
            refusals.put((seed, str(error)))

    racers = [FORK.Process(target=race, args=[seed]) for seed in (0, 1)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join(120)
        racer.kill()
    assert not refusals.empty()
    loser, message = refusals.get()
    assert refusals.empty()
    assert "another --out" in message
    alone = mofc.train("mfc-eq", settings=UNTRACKED, steps=900, seed=1 - loser)
    assert same(last_weights(Path("both")), last_weights(alone.folder))
