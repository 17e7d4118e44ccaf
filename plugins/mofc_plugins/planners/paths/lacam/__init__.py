"""`lacam`: a complete search for a first plan, then refinement until the time is up."""

from mofc_plugins.planners.paths.lacam.solver import LaCAM

__all__ = ["LaCAM"]
