"""The guards stop what they promise to, and nothing that correct code does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance.errors import UsageError
from conformance.runner.launcher import Launcher
from tests.runner.calls import call, result, submission
from tests.runner.probes import PROBES, run_probes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the guards need Linux")

CHECKOUT = Path(__file__).parents[2]
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


@pytest.fixture(scope="module")
def confined():
    with Launcher(confined=True) as one:
        yield one


@pytest.fixture(scope="module")
def probe_apart():
    """Runs the probes in a Python that users other than root can run too."""
    if os.geteuid() != 0:
        pytest.skip("only root can become another user")
    environment = {
        "PATH": os.defpath,
        "PYTHONPATH": f"{CHECKOUT}:{Path(np.__file__).parents[1]}",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    options = {"env": environment, "cwd": "/", "capture_output": True, "timeout": 120}
    for python in (sys.executable, os.path.realpath(sys.executable)):
        try:
            subprocess.run(
                [python, "-c", "import numpy, tests.runner"], check=True, **options, **NOBODY
            )
            break
        except OSError, subprocess.CalledProcessError:
            continue
    else:
        pytest.skip("no other user can read this Python")

    def probe(*arguments, **user):
        done = subprocess.run([python, "-m", "tests.runner.probes", *arguments], **options, **user)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    return probe


def test_every_probe_succeeds_without_guards():
    assert run_probes(confined=False) == ((), list(PROBES))


def test_no_probe_succeeds_with_guards():
    guards, succeeded = run_probes(confined=True)
    assert "seccomp" in guards
    assert succeeded == []


def test_guards_of_an_ordinary_user(probe_apart, confined):
    if "landlock" not in confined.guards:
        pytest.skip("this kernel has no Landlock")
    assert probe_apart(**NOBODY) == [["landlock", "seccomp", "rlimits"], []]


def test_root_without_landlock_uses_other_users(probe_apart):
    assert probe_apart("no-landlock") == [["separate-user", "seccomp", "rlimits"], []]
    assert "chmod" in probe_apart("no-landlock", "open-folder")


def test_an_ordinary_user_without_landlock_is_refused(probe_apart):
    message = probe_apart("no-landlock", **NOBODY)
    assert "no Landlock" in message
    assert "--unconfined" in message


def test_a_secret_that_would_be_readable_is_refused():
    with pytest.raises(UsageError, match=r"class\.zip.*--unconfined"):
        Launcher(confined=True, secrets=[Path(conformance.__file__).with_name("class.zip")])


def test_the_checkout_around_our_packages_is_closed(confined):
    if "landlock" not in confined.guards:
        pytest.skip("this kernel has no Landlock")
    _, answer = call(confined, submission("def f(x): return open(x).read()"), __file__)
    assert answer.failure.kind == "PermissionError"


def test_correct_code_keeps_working(confined):
    code = """
        import asyncio, concurrent.futures, mimetypes, os, shutil, tempfile
        import matplotlib.pyplot as plt
        import pandas as pd
        from reference.arrays import __name__ as ours
        from sklearn.cluster import KMeans
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score
        from tqdm.notebook import tqdm

        def f(x):
            X, y = [[0], [1], [8], [9]], [0, 0, 1, 1]
            cross_val_score(RandomForestClassifier(2, n_jobs=-1), X, y, cv=2, n_jobs=2)
            plt.plot(y)
            plt.savefig("plot.png")
            plt.show()
            with tempfile.TemporaryDirectory() as folder:
                pd.DataFrame(X).to_csv("table.csv")
                shutil.copy("table.csv", folder)
                shutil.copy2("plot.png", folder)
                os.rename("table.csv", folder + "/moved.csv")
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                list(tqdm(pool.map(mimetypes.guess_type, ["a.png", ours])))
            asyncio.run(asyncio.sleep(0))
            return KMeans(2, random_state=0).fit(X).inertia_
    """
    assert result(confined, submission(code)) == 1.0
