"""Search planners: for paths, and for formations."""

import mofc


@mofc.hookimpl
def mofc_solvers() -> dict[str, str]:
    return {
        "cbs": f"{__name__}.paths.cbs:CBS",
        "pbs": f"{__name__}.paths.pbs:PBS",
        "wpbs": f"{__name__}.paths.wpbs:WindowedPBS",
        "odrm": f"{__name__}.paths.odrm:ODrM",
        "lacam": f"{__name__}.paths.lacam:LaCAM",
        "pibt": f"{__name__}.paths.pibt:PIBT",
        "spp": f"{__name__}.formation.spp:SPP",
        "swarm": f"{__name__}.formation.swarm:Swarm",
        "cbs-m": f"{__name__}.formation.cbs_m:CBSM",
        "exact-front": f"{__name__}.formation.exact_front:ExactFront",
        "formation-search": f"{__name__}.formation.formation_search:FormationSearch",
    }
