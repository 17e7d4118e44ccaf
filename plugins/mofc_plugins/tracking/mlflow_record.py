"""One run in MLflow. If the store is lost, what could not be sent waits until it is back."""

import collections
import logging
import math
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag

import mofc
from mofc_plugins.tracking.mlflow_store import Store

log = logging.getLogger("mofc")

KEY_TAG = "mofc.key"
STATUSES = {"finished": "FINISHED", "interrupted": "KILLED", "failed": "FAILED"}
RETRY_SECONDS = 60


class MLflowRecord(mofc.Record):
    def __init__(self, store: Store, experiment: str, label: mofc.RunLabel) -> None:
        self.store = store
        self.client, experiment_id = store.connect(experiment)
        run = _find_or_create(self.client, experiment_id, label)
        self.id = run.info.run_id
        self.logged = {
            name: max(point.step for point in self.client.get_metric_history(self.id, name))
            for name in run.data.metrics
        }
        self.waiting: collections.deque[Callable[[], object]] = collections.deque()
        self.lost_at: float | None = None
        params = [Param(_key(name), str(value)[:6000]) for name, value in label.params.items()]
        tags = [RunTag(_key(name), value) for name, value in label.tags.items()]
        new = [param for param in params if param.key not in run.data.params]
        self.client.log_batch(self.id, params=new, tags=tags)
        self.client.update_run(self.id, status="RUNNING")

    def log_metrics(self, metrics: Mapping[str, float], step: int) -> None:
        now = int(time.time() * 1000)
        points = [
            Metric(_key(name), float(value), now, int(step))
            for name, value in metrics.items()
            if math.isfinite(value) and step > self.logged.get(_key(name), -1)
        ]
        if points:
            self._send(lambda: self.client.log_batch(self.id, metrics=points))

    def log_file(self, path: Path) -> None:
        self._send(lambda: self.client.log_artifact(self.id, str(path)))

    def close(self, ending: mofc.Ending) -> None:
        self._send(lambda: self.client.set_terminated(self.id, STATUSES[ending]), at_once=True)

    def _send(self, call: Callable[[], object], at_once: bool = False) -> None:
        self.waiting.append(call)
        if self.lost_at and time.monotonic() < self.lost_at + RETRY_SECONDS and not at_once:
            return
        try:
            while self.waiting:
                self.waiting[0]()
                self.waiting.popleft()
            self.lost_at = None
        except Exception as error:
            if self.lost_at is None:
                log.warning(
                    "Lost the MLflow store %s. The work goes on. For a training run, "
                    "`mofc train --resume DIR` sends what is missing once the store is back.",
                    self.store.describe(error),
                )
            self.lost_at = time.monotonic()


def _find_or_create(client: MlflowClient, experiment_id: str, label: mofc.RunLabel) -> Run:
    key = re.sub(r"\W", "-", label.key)
    found = client.search_runs([experiment_id], f"tags.`{KEY_TAG}` = '{key}'", max_results=1)
    if found:
        return found[0]
    tags = {KEY_TAG: key} | ({"mlflow.parentRunId": label.parent} if label.parent else {})
    return client.create_run(experiment_id, tags=tags, run_name=label.name[:250])


def _key(name: str) -> str:
    """A name that MLflow accepts: few characters are allowed, and it must be a clean path."""
    parts = re.sub(r"[^\w ./-]", "_", name).split("/")
    return "/".join(part if part.strip(".") else "_" for part in parts)[:250]
