"""What a recurrent policy remembers from step to step."""

import math
from typing import Literal

import attrs
import torch
from attrs.validators import gt, lt
from torch import Tensor, nn


@attrs.frozen
class Memory:
    """A recurrent cell between the encoder and the communicator, with a state for each agent."""

    cell: Literal["none", "gru", "lstm"] = "gru"
    """With `none`, the policy decides from each step's observation alone."""
    width: int = attrs.field(default=64, validator=gt(0))
    """The width of the cell's output."""
    keep: float = attrs.field(default=0.5, validator=[gt(0), lt(1)])
    """About what share of its state an untrained cell keeps in a step. Little learns faster
    where the view says most of what matters."""

    @property
    def size(self) -> int:
        """The numbers in an agent's state."""
        return self.width * {"none": 0, "gru": 1, "lstm": 2}[self.cell]

    def build(self, features: int) -> Cell:
        if self.cell == "none":
            return Cell()
        cell = (_GRU if self.cell == "gru" else _LSTM)(features, self.width)
        _, biases = (p for name, p in cell.named_parameters() if ".bias_" in name)
        with torch.no_grad():  # In both kinds of cell, the second gate is the one that keeps.
            biases[self.width : 2 * self.width] += math.log(self.keep / (1 - self.keep))
        return cell


NO_MEMORY = Memory("none")


class Cell(nn.Module):
    """Remembers nothing. Its subclasses keep a state [W, A, width], None or zeros at first."""

    width = 0

    def forward(self, features: Tensor, memory: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """The output, which a communicator may rewrite, and any private part of the state."""
        return features, None

    def state(self, output: Tensor, private: Tensor | None) -> Tensor | None:
        """The next step's memory."""
        return None


class _GRU(Cell):
    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.gru, self.width = nn.GRUCell(features, width), width

    def forward(self, features: Tensor, memory: Tensor | None) -> tuple[Tensor, None]:
        state = None if memory is None else memory.flatten(0, 1).to(features.dtype)
        return self.gru(features.flatten(0, 1), state).unflatten(0, features.shape[:2]), None

    def state(self, output: Tensor, private: Tensor | None) -> Tensor:
        return output


class _LSTM(Cell):
    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.lstm, self.width = nn.LSTMCell(features, width), 2 * width

    def forward(self, features: Tensor, memory: Tensor | None) -> tuple[Tensor, Tensor]:
        state = None if memory is None else memory.flatten(0, 1).to(features.dtype).chunk(2, dim=1)
        output, private = self.lstm(features.flatten(0, 1), state)
        return output.unflatten(0, features.shape[:2]), private.unflatten(0, features.shape[:2])

    def state(self, output: Tensor, private: Tensor | None) -> Tensor:
        assert private is not None
        return torch.cat([output, private], dim=2)
