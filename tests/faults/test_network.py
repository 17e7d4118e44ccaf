import subprocess
import sys

from tests.training.runs import SMALL

WATCHED = """
import socket, sys

def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("network:", event, arguments[-1:])
        raise OSError("the test allows no network")

sys.addaudithook(note)
import mofc

run = mofc.train("mfc-eq", settings={settings}, steps=500)
mofc.evaluate(run.folder, suite="maif-doorways", instances=1, shield=True)
mofc.view(mofc.read_plan(run.folder / "plan.json"), "plan.html")
mofc.report(run.folder)
print("done")
socket.socket().connect_ex(("127.0.0.1", 9))  # which shows that the hook works
"""


def test_nothing_calls_out_by_default(here, monkeypatch):
    monkeypatch.delenv("MLFLOW_DISABLE_TELEMETRY")
    for name in ("PYTEST_CURRENT_TEST", "CI"):  # MLflow keeps quiet by itself where it sees these
        monkeypatch.delenv(name, raising=False)
    script = WATCHED.format(settings=SMALL)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["done", "network: socket.connect (('127.0.0.1', 9),)"]
