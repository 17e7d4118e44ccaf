"""`formation-search`: an anytime planner for any balance of time and formation."""

from mofc_plugins.planners.formation.formation_search.solver import FormationSearch

__all__ = ["FormationSearch"]
