"""`odrm`: recursive M* with operator decomposition (Ferner et al. 2013)."""

from mofc_plugins.planners.paths.odrm.solver import ODrM

__all__ = ["ODrM"]
