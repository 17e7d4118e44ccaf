"""What the parts of a network are told: sizes when they are built, a context when they run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import attrs
import numpy as np

if TYPE_CHECKING:
    from torch import Tensor

type Observation = dict[str, np.ndarray]
"""Named arrays, each [W, A, ...]. Some names have a fixed meaning:

- `present`, bool [W, A], `accrued`, the costs so far [W, A, K], and `extras`, the objectives'
  features [W, A, F], are added to every encoder's.
- `neighbours`, int [W, A, N], lists nearby agents (-1 for none); `offsets` [W, A, N, 2] says
  where they are. Communicators need them. `partners`, bool [W, A, N], marks those that a
  communicator has picked.
- `view`, [W, A, channels, side, side], has the agent at row and column `side // 2`. Its channel 0
  marks obstacles, and its channel 1 agents.
- `allowed`, bool [W, A, actions], rules out the actions that it marks False.
- `effects`, [W, A, actions, actions, F], describes what would follow from the agent's action and
  its team's.
- `previous_actions`, int [W, A], are those of the last step.
- `moves`, int [W, A, actions], is there when the encoder turns the view: the network's action i
  is the real action `moves[..., i]`. The other arrays count actions the network's way.
"""


@attrs.frozen
class Shapes:
    """The sizes that a part is built for."""

    observation: Mapping[str, tuple[int, ...]]
    """Each array's shape for one agent."""
    actions: int
    objectives: int
    features: int = 0
    """The width of the features that the part receives; 0 for an encoder."""


@attrs.frozen(eq=False)
class Context:
    """What a critic may read beside the features."""

    observation: Mapping[str, Tensor]
    preference: Tensor
    """[W, K]."""
    actions: Tensor | None = None
    """int [W, A], the team's actions, once they are known."""
