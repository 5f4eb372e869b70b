import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reportgen.evaluator.models.kernels

FIRST_CALLS_FROM_TWO_THREADS = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from reportgen.evaluator.models.kernels import shapley
from reportgen.evaluator.models.kernels import substitution
from reportgen.evaluator.models.kernels.trees import Trees

stump = Trees(
    np.uint32([0]), np.uint32([0]), np.int32([0, -1, -1]), np.uint32([1, 2, 0, 0, 0, 0]), np.zeros(3),
    np.zeros(3, bool), np.int32([-1, -1, -1]), np.zeros((0, 0), bool), np.array([2.0, 1, 1]),
    np.array([[0.0], [2], [8]]),
)

def work(rows):
    x = np.ones((rows, 1), order="F")
    x.flags.writeable = rows == 1
    changed = substitution.substitute(stump, x, 0, -x[None])[1]
    return changed.mean(), shapley.shap_values(stump, x).mean()

with ThreadPoolExecutor(2) as pool:
    assert np.allclose(list(pool.map(work, [1, 300])), [2, 3])
kernels = [substitution._substitute, shapley._trace, shapley._explain]
assert all(len(kernel.signatures) == 1 for kernel in kernels)
print(sum(len(kernel.stats.cache_hits) for kernel in kernels))
"""


@pytest.fixture
def installation(tmp_path):
    """A copy of the kernels that can hold no cache. A file in the way stops even a privileged user."""
    kernels = tmp_path / "reportgen" / "evaluator" / "models" / "kernels"
    source = Path(reportgen.evaluator.models.kernels.__file__).parent
    shutil.copytree(source, kernels, ignore=shutil.ignore_patterns("__pycache__"))
    for blocker in [kernels / "__pycache__", *(package / "__init__.py" for package in kernels.parents[:3])]:
        blocker.touch()
    return tmp_path


def cache_hits(installation, home):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(home))
    command = [sys.executable, "-c", FIRST_CALLS_FROM_TWO_THREADS]
    done = subprocess.run(command, cwd=installation, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return int(done.stdout)


pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows does not take the cache folder from HOME")


def test_a_read_only_installation_caches_in_the_home_folder(installation):
    assert cache_hits(installation, installation / "home") == 0
    assert cache_hits(installation, installation / "home") == 3


def test_kernels_work_with_nowhere_to_cache(installation):
    (installation / "home").touch()
    assert cache_hits(installation, installation / "home") == 0


def test_a_change_in_a_file_that_a_kernel_inlines_from_is_noticed(installation):
    kernels = installation / "reportgen" / "evaluator" / "models" / "kernels"
    header = "from reportgen.evaluator.models.kernels import jit\n"
    (kernels / "outer.py").write_text(
        f"{header}from .inner import answer\n@jit.kernel\ndef ask():\n    return answer()\n"
    )
    command = [sys.executable, "-c", "from reportgen.evaluator.models.kernels.outer import ask; print(ask())"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(installation / "cache")}
    for answer in (1, 2):
        (kernels / "inner.py").write_text(f"{header}@jit.step\ndef answer():\n    return {answer}\n")
        assert int(subprocess.check_output(command, cwd=installation, env=environment)) == answer
    assert list((installation / "cache").rglob("*.nbi"))
