"""`cbs`: conflict-based search (Sharon et al. 2015), with six improvements."""

from mofc_plugins.planners.paths.cbs.solver import CBS

__all__ = ["CBS"]
