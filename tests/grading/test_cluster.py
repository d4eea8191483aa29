"""The same work on a dask cluster that listens on this machine alone."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.grading.classroom import NATS, RIGHT, Classroom

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """Give the scheduler's address and the workers' processes."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        while scheduler.poll() is None and not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_killed_worker_loses_nothing(tmp_path, cluster):
    address, workers = cluster
    slow = "    import time; time.sleep(0.005)\n    shares"
    files = {f"s{i}.py": (NATS if i % 3 else RIGHT).replace("    shares", slow) for i in range(8)}
    remote = Classroom(tmp_path / "remote", files)
    remote.grade(lambda done, total: done == 2 and workers[0].kill(), scheduler=address)
    assert workers[0].wait(10) == -9
    assert remote.rows == Classroom(tmp_path / "local", files).grade(jobs=8).rows
    assert {row["status"] for row in remote.rows.values()} == {"graded"}
