"""`swarm`: the team copies a leader where the formation fits, and `cbs-m` fills the gaps."""

from mofc_plugins.planners.formation.swarm.solver import Swarm

__all__ = ["Swarm"]
