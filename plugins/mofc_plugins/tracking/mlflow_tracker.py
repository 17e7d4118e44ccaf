"""Tracking in MLflow."""

import os
from collections.abc import Callable
from pathlib import Path

import attrs
from attrs.validators import min_len

import mofc
from mofc_plugins.tracking.mlflow_store import DATABASE, Store, without_password
from mofc_plugins.tracking.mlflow_ui import serve_ui


@attrs.frozen
class MLflow(mofc.Tracker):
    """Records runs in ./mlflow.db, or wherever MLFLOW_TRACKING_URI points."""

    experiment: str = attrs.field(default="mofc", validator=min_len(1))
    """The experiment that the runs join."""

    def open(self, label: mofc.RunLabel, home: Path) -> mofc.Record:
        store = Store.at(home)
        from mofc_plugins.tracking.mlflow_record import MLflowRecord

        with store.reachable():
            return MLflowRecord(store, self.experiment, label)

    def serve(self, port: int, announce: Callable[[str], None]) -> None:
        if not (os.environ.get("MLFLOW_TRACKING_URI") or Path(DATABASE).exists()):
            raise mofc.InputError(
                f"There is no {DATABASE} in {Path.cwd()}. Run `mofc ui` in the folder where you "
                "ran `mofc train`, or set MLFLOW_TRACKING_URI."
            )
        store = Store.at(Path())
        with store.reachable():
            _, experiment = store.connect(self.experiment)
        page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
        if store.is_server:
            announce(without_password(store.uri).rstrip("/") + page)
        else:
            serve_ui(store, port, ready=lambda address: announce(address + page))
