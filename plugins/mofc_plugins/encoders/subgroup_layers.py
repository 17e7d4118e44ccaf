"""The layers that attend over a subgroup. They read one row for each agent."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

import mofc
from mofc_plugins.encoders import stacks
from mofc_plugins.encoders.subgroup import UNIT

if TYPE_CHECKING:
    from mofc_plugins.encoders.heuristic_attention import HeuristicAttention


class _Rows(nn.Module):
    """Reads the agents that are `awake`. The others' features are zeros."""

    def read(self, rows: dict[str, Tensor]) -> Tensor:
        raise NotImplementedError

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        awake = observation["awake"]
        index = awake.flatten().nonzero()[:, 0]
        keys = observation.keys() & {"cells", "heuristics", "facts", "outlook", "extras"}
        found = self.read(
            {key: observation[key].flatten(0, 1).index_select(0, index) for key in keys}
        )
        features = found.new_zeros(awake.numel(), found.shape[1]).index_copy_(0, index, found)
        return features.unflatten(0, awake.shape)


class Dense(_Rows):
    """Only the agent asks, and each member's encoding depends on who asks (additive attention)."""

    def __init__(self, options: HeuristicAttention, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.heads, width = options.heads, options.heads * options.head_width
        area, facts = options.window**2, shapes.observation["facts"][1]
        known = 3 * area + facts + shapes.observation["extras"][0]
        known += shapes.observation.get("outlook", (0,))[0]
        self.own = stacks.dense((known, options.layers[0]))
        self.member = nn.Linear(area + facts, width)
        self.query = nn.Linear(options.layers[0], width, bias=False)
        self.attend = nn.Linear(width, options.heads, bias=False)
        self.out = stacks.dense((options.layers[0] + width, *options.layers[1:]))
        self.units: Tensor
        units = torch.tensor([0.5] * area + [1 / UNIT] * facts)
        self.register_buffer("units", units, persistent=False)

    def read(self, rows: dict[str, Tensor]) -> Tensor:
        # Members lead the axes, so that sums over them run along whole rows.
        heuristics, facts = rows["heuristics"].transpose(0, 1), rows["facts"].transpose(0, 1)
        members = torch.cat([heuristics, facts], dim=2).float().mul_(self.units)
        known = [members[0], rows["cells"].flatten(1).float(), rows["extras"]]
        if "outlook" in rows:
            known.append(rows["outlook"])
        own = self.own(torch.cat(known, dim=1))
        encoded = self.member(members).add_(self.query(own)).relu_()
        weights = self.attend(encoded).masked_fill(facts[..., :1] == 0, -1e4).softmax(dim=0)
        heard = (encoded.unflatten(2, (self.heads, -1)) * weights[..., None]).sum(dim=0)
        return self.out(torch.cat([own, heard.flatten(1)], dim=1))


class Published(_Rows):
    """Shared convolutions over each member's three maps, self-attention, and the sum."""

    def __init__(self, options: HeuristicAttention, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.side, width = options.window, options.heads * options.head_width
        self.convolutions = stacks.convolutions((3, *options.convolutions))
        area = (options.window - 2 * len(options.convolutions)) ** 2
        self.member = stacks.dense((options.convolutions[-1] * area, options.layers[0], width))
        self.heads, self.project = options.heads, nn.Linear(width, 3 * width)
        self.out = stacks.dense((width + shapes.observation["extras"][0], *options.layers[1:]))

    def read(self, rows: dict[str, Tensor]) -> Tensor:
        heuristics = rows["heuristics"][:, :, None] / (self.side // 2)
        cells = rows["cells"][:, None].expand(-1, heuristics.shape[1], -1, -1)
        maps = torch.cat([cells, heuristics], dim=2).view(-1, 3, self.side, self.side)
        encoded = self.member(self.convolutions(maps).flatten(1)).unflatten(0, cells.shape[:2])
        there = rows["facts"][:, None, :, 0] > 0
        parts = self.project(encoded).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        heard = scaled_dot_product_attention(parts[0], parts[1], parts[2], there[:, :, None])
        summed = (heard * there[..., None]).sum(dim=2).flatten(1) + encoded[:, 0]
        return self.out(torch.cat([summed, rows["extras"]], dim=1))
