"""Runs of a few seconds."""

import subprocess
import sys

import safetensors.torch
import torch

SMALL = {
    "training.worlds": 8,
    "training.validations": 2,
    "training.validation_episodes": 4,
    "environment.side": 12,
    "environment.box": 4,
    "environment.agents": [3, 5],
    "encoder.layers": [32],
    "critic.width": 16,
    "learner.batch": 8,
    "learner.replay": 400,
    "report.suites": [],
}
UNTRACKED = {**SMALL, "tracker": "none"}


def words(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def start(*arguments, **options):
    command = [sys.executable, "-m", "mofc", *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **options)


def last_weights(folder):
    return torch.load(folder / "checkpoint.pt", weights_only=True)["learning"]["policy"]


def steps_saved(folder):
    checkpoint = folder / "checkpoint.pt"
    return (
        torch.load(checkpoint, weights_only=True)["progress"]["steps"] if checkpoint.exists() else 0
    )


def best_weights(folder):
    return safetensors.torch.load_file(folder / "policy.safetensors")


def same(first, second):
    return first.keys() == second.keys() and all(first[key].equal(second[key]) for key in first)
