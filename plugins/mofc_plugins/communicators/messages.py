"""Messages along a list of links between agents, whom flat indices into [W, A] stand for."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn


class Round(nn.Module):
    """Each receiver attends over its senders' states, and a GRU cell merges the result into its
    own. An agent that receives nothing is unchanged."""

    def __init__(self, features: int, heads: int, width: int, labels: int = 0) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.query = nn.Linear(features, heads * width)
        self.message = nn.Linear(features + labels, 2 * heads * width)
        self.mix = nn.Linear(heads * width, width, bias=False)
        self.merge = nn.GRUCell(width, features)
        # At first the update gate keeps most of the state, so that messages do not drown it.
        nn.init.constant_(self.merge.bias_hh[features : 2 * features], 3.0)

    def forward(
        self, states: Tensor, senders: Tensor, receivers: Tensor, labels: Tensor | None = None
    ) -> Tensor:
        """New states [N, H], given links [P] and any `labels` [P, F] that their messages carry."""
        listeners, inbox = receivers.unique(return_inverse=True)
        own = states.index_select(0, listeners)
        if labels is None:  # An agent then sends the same to all.
            sent = self.message(states).index_select(0, senders)
        else:
            sent = self.message(torch.cat([states.index_select(0, senders), labels], dim=1))
        keys, values = sent.float().unflatten(1, (2, self.heads, self.width)).unbind(1)
        queries = self.query(own).float().index_select(0, inbox).view_as(keys)
        # A softmax within each inbox. The cap keeps the exponential finite.
        weights = ((queries * keys).sum(2, keepdim=True) / self.width**0.5).clamp(-30, 30).exp()
        heard = _sums(weights * values, inbox, len(own)) / _sums(weights, inbox, len(own))
        merged = self.merge(self.mix(heard.flatten(1)), own)
        return states.index_copy(0, listeners, merged.to(states.dtype))


def _sums(rows: Tensor, groups: Tensor, count: int) -> Tensor:
    return rows.new_zeros(count, *rows.shape[1:]).index_add(0, groups, rows)


def links(observation: Mapping[str, Tensor], chosen: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The agent [P], its neighbour [P] and their offset [P, 2] for each place in the lists of
    neighbours that `chosen`, bool [W, A, up to N], marks."""
    world, agent, place = chosen.nonzero(as_tuple=True)
    first, neighbour = world * chosen.shape[1], observation["neighbours"][world, agent, place]
    return first + agent, first + neighbour.long(), observation["offsets"][world, agent, place]
