"""MFC-EQ's encoder (Lin 2023): a local view, and the agent's place in the formation."""

import attrs
import numpy as np
import torch
from attrs.validators import deep_iterable, gt, in_, min_len
from torch import Tensor, nn

import mofc
from mofc_plugins.encoders import stacks
from mofc_plugins.encoders.formation_effects import effects
from mofc_plugins.encoders.formation_facts import FAR, facing, team_facts, track_facts, turned
from mofc_plugins.encoders.formation_lookahead import STEPS, lookahead
from mofc_plugins.grid.heading import anchors, heading
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.views import BLOCKED, SEEN_MOVES, SIDES, TURNED_MOVES, TURNS, slopes, views
from mofc_plugins.grid.worlds import on_grid

ROUTE = 4
"""How many shifts ahead agents read the track."""
NEIGHBOURS = 3
"""How many are listed, for a communicator or a critic."""
UNIT = 32
"""Facts are stored as int8, in steps of 1 / UNIT."""


@attrs.frozen
class FormationEncoder(mofc.Encoder):
    """A view of obstacles, agents and distances, with the agent's offset from its slot."""

    view: int = attrs.field(default=7, validator=in_(SIDES))
    """The side of the field of view, an odd number."""
    track: bool = True
    """Whether agents read the formation's track, and face along it."""
    straight_toll: float = attrs.field(default=1.0, validator=gt(0))
    """A factor on the track's toll for an obstacle on a straight. More leads it to turn at them."""
    lookahead: bool = True
    """With the track: whether each agent works out its likely deviation along each route."""
    mask_walls: bool = True
    """Whether moves into obstacles are ruled out, or must be learnt to be bad."""
    convolutions: tuple[int, ...] = attrs.field(default=(), validator=deep_iterable(gt(0)))
    """The channels of any 3×3 convolutions over the view."""
    layers: tuple[int, ...] = attrs.field(
        default=(192, 192), validator=deep_iterable(gt(0), min_len(1))
    )
    """The widths of the dense layers."""

    def __attrs_post_init__(self) -> None:
        if 2 * len(self.convolutions) >= self.view:
            raise ValueError(f"a 'view' of {self.view} has room for {self.view // 2} convolutions")

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        step = grid.state
        anchor = anchors(step.positions, step)
        course = heading(grid, anchor, STEPS, self.straight_toll) if self.track else None
        turns = facing(course, anchor) if course else np.zeros(len(anchor), dtype=np.int64)
        astray = (step.positions - step.goals - anchor[:, None]) @ TURNS[turns].swapaxes(1, 2)
        astray = astray.clip(-FAR, FAR) * step.present[..., None]
        observation = {"view": views(grid.board, self.view, turns)}
        blocks = team_facts(grid, anchor, astray, turns)
        if course:
            seen = turned(course, turns)
            blocks += track_facts(
                step, anchor, turns, seen._replace(routes=seen.routes[..., :ROUTE])
            )
            observation["effects"] = effects(observation["view"], astray, *seen)
        if course and self.lookahead:
            to_slot = step.goals + anchor[:, None] - step.positions
            costs = lookahead(grid.board, to_slot, course.routes).reshape(*step.present.shape, -1)
            pairs = (5 * TURNED_MOVES[turns, :, None] + TURNED_MOVES[turns, None]).reshape(
                -1, 1, 25
            )
            costs = np.take_along_axis(costs, pairs, axis=2).clip(max=63)
            observation["effects"][..., -1] = 2 * costs.reshape(*step.present.shape, 5, 5)
            team = costs.reshape(*step.present.shape, 5, 5).min(axis=2)
            team = team.mean(axis=1, keepdims=True, where=step.present[..., None])
            blocks += [
                np.sqrt(costs, dtype=np.float32) / 4,
                (team - team.min(axis=2, keepdims=True)) / 2,
            ]
        facts = np.concatenate(
            [np.broadcast_to(block, (*step.present.shape, block.shape[2])) for block in blocks],
            axis=2,
            dtype=np.float32,
        )
        moves = TURNED_MOVES[turns, None].repeat(step.present.shape[1], axis=1)
        observation |= {
            "facts": (facts * UNIT).round().clip(-127, 127).astype(np.int8),
            "moves": moves.astype(np.int8),
            "previous_actions": SEEN_MOVES[turns[:, None], step.actions].astype(np.int8),
        }
        observation |= nearest(grid.board, self.view, NEIGHBOURS, turns[:, None])._asdict()
        if self.mask_walls:
            observation["allowed"] = np.take_along_axis(slopes(grid.board), moves, 2) != BLOCKED
        return observation

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Layers(self, shapes)


class _Layers(nn.Module):
    def __init__(self, options: FormationEncoder, shapes: mofc.Shapes) -> None:
        super().__init__()
        channels = (3, *options.convolutions)
        self.convolutions = stacks.convolutions(channels)
        seen = channels[-1] * (options.view - 2 * len(options.convolutions)) ** 2
        known = shapes.observation["facts"][0] + shapes.observation["extras"][0]
        self.dense = stacks.dense((seen + known, *options.layers))
        self.units: Tensor
        self.register_buffer("units", torch.tensor([1, 1, 0.25])[:, None, None], persistent=False)

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        view = observation["view"]
        seen = self.convolutions(view.flatten(0, 1) * self.units).reshape(*view.shape[:2], -1)
        return self.dense(torch.cat([seen, observation["facts"] / UNIT, observation["extras"]], 2))
