"""Where MLflow keeps runs, and how it is opened. Importing this does not import MLflow."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import filelock

import mofc

if TYPE_CHECKING:
    from mlflow import MlflowClient

DATABASE = "mlflow.db"

SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    # By default a dead server holds each call for four minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "5",
}


@attrs.frozen
class Store:
    uri: str
    folder: Path | None = None
    """Where the embedded store lives, unless the user named another."""

    @classmethod
    def at(cls, home: Path) -> Store:
        """The store that MLFLOW_TRACKING_URI names, or the one in `home`, or a new one here."""
        for name, value in SETTINGS.items():
            os.environ.setdefault(name, value)
        if uri := os.environ.get("MLFLOW_TRACKING_URI"):
            return cls(uri)
        folder = (home if (home / DATABASE).exists() else Path()).resolve()
        escaped = (folder / DATABASE).as_posix().replace("%", "%25").replace("?", "%3F")
        return cls(f"sqlite:///{escaped}", folder)

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    def connect(self, experiment: str) -> tuple[MlflowClient, str]:
        """A client and the experiment's id. Both the store and the experiment are made if new."""
        from mlflow import MlflowClient

        logging.getLogger("mlflow").setLevel(logging.ERROR)
        # Two processes that create one SQLite store race in its migration.
        with filelock.FileLock((self.folder or Path()) / f"{DATABASE}.lock"):
            client = MlflowClient(self.uri)
            found = client.get_experiment_by_name(experiment)
            if found is None:
                files = (self.folder / "mlruns").as_uri() if self.folder else None
                kind = {"mlflow.experimentKind": "custom_model_development"}
                return client, client.create_experiment(experiment, files, kind)
        if found.lifecycle_stage != "active":
            raise mofc.InputError(
                f"The MLflow experiment {experiment!r} has been deleted. Restore it with "
                f"`mlflow experiments restore -x {found.experiment_id}`, or name another with "
                "--set tracker.experiment=NAME."
            )
        return client, found.experiment_id

    @contextmanager
    def reachable(self) -> Iterator[None]:
        """Turn whatever goes wrong in first reaching the store into one clear error."""
        try:
            yield
        except mofc.MofcError:
            raise
        except Exception as error:
            remedy = "Check the file" if self.folder else "Start it, or unset MLFLOW_TRACKING_URI"
            raise mofc.InputError(
                f"Cannot reach the MLflow store {self.describe(error)}. {remedy}, "
                "or go without tracking: `train --set tracker=none`, `evaluate --tracker none`."
            ) from None

    def describe(self, error: Exception) -> str:
        """The store and what went wrong with it, without any password."""
        reason = (str(error).splitlines() or [type(error).__name__])[0][:200]
        return without_password(f"{self.uri} ({reason})")


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)\S*@", "", text)
