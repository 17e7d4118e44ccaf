"""Reading the lists of neighbours in a network."""

import torch
from torch import Tensor

import mofc


def of_neighbours(values: Tensor, neighbours: Tensor) -> Tensor:
    """[W, A, N, ...] from each agent's values [W, A, ...]. Mask the places that list nobody."""
    worlds, agents = values.shape[:2]
    first = torch.arange(0, worlds * agents, agents, device=values.device)
    rows = neighbours.long().clamp(min=0) + first[:, None, None]
    return values.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, rows.shape)


def require_neighbours(shapes: mofc.Shapes, part: str, otherwise: str, *also: str) -> None:
    """Refuse an encoder that does not list neighbours, or lacks an array that is `also` read."""
    if missing := sorted({"neighbours", "offsets", *also} - shapes.observation.keys()):
        raise mofc.InputError(
            f"{part} needs an encoder that observes {' and '.join(missing)}. "
            f"Use one that does, such as guidance, or {otherwise}."
        )
