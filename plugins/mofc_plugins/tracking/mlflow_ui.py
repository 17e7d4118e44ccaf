"""MLflow's UI, served to this machine alone."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import psutil

import mofc
from mofc_plugins.tracking.mlflow_store import Store, without_password

HOST = "127.0.0.1"


def serve_ui(store: Store, port: int, ready: Callable[[str], None]) -> None:
    """Run the server until interrupted. `ready` gets its address once it answers."""
    if _answers(port):
        raise mofc.InputError(f"Port {port} is in use. Choose another with --port.")
    command = [sys.executable, "-m", "mlflow", "ui", "--host", HOST, "--port", str(port)]
    environment = {
        **os.environ,
        "MLFLOW_BACKEND_STORE_URI": store.uri,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # a pool of workers that viewing never uses
    }
    with tempfile.TemporaryFile("w+") as output:
        server = psutil.Popen(
            [*command, "--workers", "1"], env=environment, stdout=output, stderr=subprocess.STDOUT
        )
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.1)
            if server.poll() is None:
                ready(f"http://{HOST}:{port}")
            if server.wait():
                output.seek(0)
                last_words = without_password(output.read()[-1000:])
                raise mofc.MofcError(f"MLflow's server stopped:\n{last_words}")
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    process.terminate()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
