"""The checks of a network's parts, and of learners. They import torch only when they run."""

import copy
import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from mofc.acting.driver import Driver
from mofc.composition.parts import make
from mofc.interfaces.communicator import Communicator
from mofc.interfaces.critic import Critic
from mofc.interfaces.encoder import Encoder
from mofc.interfaces.environment import Worlds
from mofc.interfaces.learner import Learner, Parts, Setting
from mofc.interfaces.network import Context, Observation, Shapes
from mofc.interfaces.scalarizer import Scalarizer
from mofc.problem.preference import Preference
from mofc.testing.bench import WORLDS, Bench

if TYPE_CHECKING:
    from torch import Tensor, nn

LEARNING_STEPS = 60


def _seeded(check: Callable[[Any, Bench], None]) -> Callable[[Any, Bench], None]:
    """Run a check from a fixed seed, and leave the caller's as it was."""

    @functools.wraps(check)
    def run(part: Any, bench: Bench) -> None:
        import torch

        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            check(part, bench)

    return run


@_seeded
def check_encoder(encoder: Encoder, bench: Bench) -> None:
    moments = bench.wander()
    first = encoder.observation(worlds := next(moments))
    kept, shapes = copy.deepcopy(first), _shapes(first, worlds)
    for worlds in moments:
        encoder.observation(worlds)
    for key, array in first.items():
        if not np.array_equal(array, kept[key]):
            raise bench.fault(f"gives {key!r} as an array that changes later. Return a copy.")
    module = encoder.build(shapes)
    _check_module(module, attrs.evolve(bench, encoder=encoder), lambda s: {"features": module(s)})

    extras = np.zeros((*first["present"].shape, 2), dtype=np.float32)
    module = encoder.build(_shapes(first | {"extras": extras}, worlds))
    if module(_tensors(first | {"extras": extras})).equal(
        module(_tensors(first | {"extras": extras + 1}))
    ):
        raise bench.fault("ignores `extras`, the objectives' features. Add them to its input.")


@_seeded
def check_communicator(communicator: Communicator, bench: Bench) -> None:
    encode, shapes = _encoder(bench)
    module = communicator.build(shapes)

    def forward(seen: dict[str, Tensor]) -> dict[str, Tensor]:
        # To this trial, erasing a neighbour always matters.
        picked = communicator.partners(
            seen, lambda worlds, agents, **changes: worlds * 0 + len(changes)
        )
        seen |= {} if picked is None else {"partners": picked}
        return {"features": module(encode(seen), seen).features}

    _check_module(module, bench, forward)


@_seeded
def check_critic(critic: Critic, bench: Bench) -> None:
    encode, shapes = _encoder(bench)
    module = critic.build(shapes)

    def forward(seen: dict[str, Tensor]) -> dict[str, Tensor]:
        features, present, count = encode(seen), seen["present"], shapes.objectives
        estimates = module(features, Context(seen, features.new_ones(len(present), count) / count))
        choice = critic.choose(estimates, present, lambda costs: costs.mean(dim=-1))
        value = critic.value(estimates, choice.actions, present)
        if value.shape != (*present.shape, count) or choice.scores.shape != estimates.shape[:3]:
            raise bench.fault(
                f"gives values of shape {tuple(value.shape)} and scores of shape "
                f"{tuple(choice.scores.shape)}. Give [W, A, K] and [W, A, actions]; estimates "
                "with more axes need value() and choose() overridden."
            )
        if not value.allclose(choice.value, atol=1e-5):
            raise bench.fault("values its own choice differently in choose() and in value().")
        return {"estimates": estimates, "scores": choice.scores}

    _check_module(module, bench, forward)


@_seeded
def check_scalarizer(scalarizer: Scalarizer, bench: Bench) -> None:
    import torch

    count = len(bench.objectives)
    future, accrued = 30 * torch.rand(7, 6, 5, count) - 5, 20 * torch.rand(7, 6, 1, count)
    weights = torch.cat([torch.eye(count), torch.rand(7, count)])[:7, None, None]
    weights /= weights.sum(dim=-1, keepdim=True)
    score = scalarizer.scalarize(future, accrued, weights)
    if not score.equal(scalarizer.scalarize(future, accrued, weights)):
        raise bench.fault("gives different scores when it is run again. Draw nothing random.")
    some = np.s_[-1:, -1:]
    if not score[some].allclose(scalarizer.scalarize(future[some], accrued[some], weights[some])):
        raise bench.fault(
            "scores an agent differently when it is alone. Reduce the last axis only."
        )
    for dearer in future + torch.eye(count)[:, None, None, None]:
        if (scalarizer.scalarize(dearer, accrued, weights) < score - 1e-4 * score.abs()).any():
            raise bench.fault("gives a higher cost a lower score. Lower must be better.")


@_seeded
def check_learner(learner: Learner, bench: Bench) -> None:
    import torch

    def train() -> tuple[Parts, dict[str, Tensor]]:
        torch.manual_seed(0)
        rng, names = np.random.default_rng(0), tuple(bench.objectives)
        worlds = bench.environment.build(bench.objectives, WORLDS, rng)
        first, ones = bench.encoder.observation(worlds), np.ones(len(names))
        others = make("communicator", "none"), make("critic", "dueling")
        parts = Parts(
            bench.encoder, *others, make("scalarizer", "linear"), names, _shapes(first, worlds)
        )
        setting = Setting(first, Preference.parse(None, names), ones, ones, rng, "cpu")
        learning = learner.start(parts, setting)
        driver = Driver(learning.explorer, worlds)
        for step in range(LEARNING_STEPS):
            transition = driver.step(learning.preferences)
            learning.learn(transition, step / LEARNING_STEPS)
            driver.restart(transition.outcome.ended)
        learning.load_state_dict(learning.state_dict())
        return parts, dict(learning.policy.state_dict())

    (parts, weights), (_, again) = train(), train()
    restored = learner.policy(parts)
    restored.load_state_dict(weights)
    for key, tensor in weights.items():
        if not tensor.isfinite().all():
            raise bench.fault(f"leaves NaN or infinity in {key}.")
        if not tensor.equal(again[key]):
            raise bench.fault(f"learns a different {key} from the same seed. Use `setting.rng`.")
        if not tensor.equal(restored.state_dict()[key]):
            raise bench.fault(f"has a policy that loses {key} in load_state_dict().")


def _check_module(
    module: nn.Module, bench: Bench, forward: Callable[[dict[str, Tensor]], dict[str, Tensor]]
) -> None:
    def measure(moments: Iterator[Worlds]) -> Iterator[dict[str, np.ndarray]]:
        for worlds in moments:
            found = forward(_tensors(bench.encoder.observation(worlds)))
            yield {key: value.detach().float().numpy() for key, value in found.items()}

    bench.check_invariance(measure)
    if weights := {name: w for name, w in module.named_parameters() if w.requires_grad}:
        seen = _tensors(bench.encoder.observation(next(bench.wander())))
        output = next(iter(forward(seen).values()))
        if output.requires_grad:
            output[seen["present"]].sum().backward()
        if all(weight.grad is None for weight in weights.values()):
            raise bench.fault("passes no gradient to its weights. Do not detach its output.")
        for name, weight in weights.items():
            if weight.grad is not None and not weight.grad.isfinite().all():
                raise bench.fault(f"gives {name} a gradient that is NaN or infinite.")


def _encoder(bench: Bench) -> tuple[nn.Module, Shapes]:
    """The bench's encoder, and what the parts after it are built for."""
    observation = bench.encoder.observation(worlds := next(bench.wander()))
    module = bench.encoder.build(shapes := _shapes(observation, worlds))
    return module, attrs.evolve(shapes, features=module(_tensors(observation)).shape[-1])


def _shapes(observation: Observation, worlds: Worlds) -> Shapes:
    sizes = {key: array.shape[2:] for key, array in observation.items()}
    return Shapes(sizes, int(worlds.action_space.n), worlds.accrued.shape[2])


def _tensors(observation: Observation) -> dict[str, Tensor]:
    import torch

    return {key: torch.as_tensor(array) for key, array in observation.items()}
