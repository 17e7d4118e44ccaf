"""Where runs are recorded."""

import mofc


@mofc.hookimpl
def mofc_trackers() -> dict[str, str]:
    return {
        "mlflow": f"{__name__}.mlflow_tracker:MLflow",
        "none": f"{__name__}.untracked:Untracked",
    }
