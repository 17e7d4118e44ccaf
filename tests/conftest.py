import hashlib
import os
import shutil
import signal
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def _kernel_cache():
    """numba's cache misses edits to a callee in another file, so name it after all the sources."""
    sources = b"".join(path.read_bytes() for path in sorted((ROOT / "plugins").rglob("*.py")))
    return ROOT / ".cache" / "numba" / hashlib.sha256(sources).hexdigest()[:16]


os.environ.setdefault("NUMBA_CACHE_DIR", str(_kernel_cache()))
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.pop("MLFLOW_TRACKING_URI", None)
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core
# A shell's background job ignores Ctrl-C, and so would the processes that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def benchmark_data():
    """A folder with movingai/maps, movingai/scen and optimal-costs.csv."""
    folder = Path(os.environ.get("MOFC_BENCHMARK_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "movingai").is_dir():
        pytest.skip("the MovingAI benchmark is absent; set MOFC_BENCHMARK_DATA to its folder")
    return folder


@pytest.fixture
def page():
    """A page of headless Chromium."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser.new_page(viewport={"width": 1400, "height": 900})
        browser.close()


@pytest.fixture
def plugins():
    """The registry. Whatever a test adds to it is gone afterwards."""
    import mofc

    registry = mofc.registry()
    before = {kind: dict(entries) for kind, entries in registry.entries.items()}
    files = set(registry._files)
    yield registry
    registry.entries, registry._files = before, files


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
