import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

# As on the command line: the libraries' objects stay alive, and test processes already fill the cores.
gc.set_threshold(200_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

SAMPLE = Path(__file__).parent.parent / "sample_data"
TOOLS = Path(__file__).parent.parent / ".tools"


def unavailable(reason):
    """Skip, except where everything is meant to be installed."""
    if os.environ.get("REPORTGEN_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or unavailable("Chromium is not on PATH")


@pytest.fixture(scope="session")
def pango():
    try:
        import weasyprint  # noqa: F401
    except OSError:
        unavailable("Pango, which WeasyPrint needs for a PDF, is not installed")


@pytest.fixture(scope="session")
def axe():
    """The path of axe-core's script."""
    script = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
    return script if script.exists() else unavailable("axe-core is not in .tools; .ci/run installs it")


@pytest.fixture(scope="session")
def verapdf():
    """The environment in which `verapdf` runs, with the Java that was installed beside it."""
    path = os.pathsep.join([str(TOOLS / "verapdf" / "bin"), os.environ["PATH"]])
    if not shutil.which("verapdf", path=path):
        unavailable("veraPDF is neither in .tools nor on PATH; .ci/run installs it")
    return os.environ | {"PATH": path}
