"""Whatever a candidate does to its process, the parent gets a result and nothing is left."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import wire
from conformance.child.frames import framed
from conformance.messages import Answer, Job, Run
from conformance.runner import launcher as launcher_module
from conformance.runner.launcher import Launcher, head_start
from conformance.runner.limits import Limits
from conformance.runner.worker import WorkerLost
from tests.runner.calls import ask, call, load, result, submission

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks and /proc")

WHERE = """
    import os, subprocess
    def f(x):
        child = subprocess.Popen(["sleep", "60"], start_new_session=True)
        return [os.getcwd(), os.getpid(), child.pid]
"""


def lost(launcher, body, seconds=30):
    worker = launcher.start()
    load(worker, submission(f"import os, time, tempfile\ndef f(x):\n {body}"))
    with pytest.raises(WorkerLost) as caught:
        ask(worker, 1, seconds)
    return caught.value, worker


def is_gone(scratch, *pids):
    """Wait a little for the folder and the processes to disappear."""
    for _ in range(400):
        try:
            alive = [pid for pid in pids if psutil.pid_exists(pid)]
            if not os.path.exists(scratch) and all(
                psutil.Process(pid).status() == "zombie" for pid in alive
            ):
                return True
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("body", "kind", "message"),
    [
        ("while True: pass", "timeout", "within 0.2 s"),
        ("time.sleep(60)", "timeout", "within 0.2 s"),
        ("while True: time.sleep(0.01); print('waiting')", "timeout", "within 0.2 s"),
        ("os.kill(os.getpid(), 19)", "timeout", "within 0.2 s"),
        ("while True: print('x' * 9999)", "timeout", "kept printing"),
        ("os._exit(0)", "died", "status 0"),
        ("os.kill(os.getpid(), 11)", "died", "SIGSEGV"),
        ("os.write(3, b'not a message'); time.sleep(60)", "died", "malformed"),
    ],
)
def test_accidents_are_named(launcher, body, kind, message):
    error, _ = lost(launcher, body, seconds=0.2 if kind == "timeout" else 30)
    assert error.kind == kind
    assert message in error.message


def test_output_survives_a_crash(launcher):
    assert lost(launcher, "print('平均'); os._exit(1)")[1].output() == "平均\n"


def test_printing_past_the_output_limit_is_no_fault(launcher):
    code = "def f(x):\n for _ in range(20000): print('x' * 999)\n return 7"
    assert result(launcher, submission(code)) == 7


def test_waiting_for_a_core_is_not_counted(launcher):
    core = {min(os.sched_getaffinity(0))}
    code = f"""
        import os, time
        def f(x):
            os.sched_setaffinity(0, {core})
            started, until = time.monotonic(), time.process_time() + 0.1
            while time.process_time() < until: pass
            return time.monotonic() - started
    """
    worker = launcher.start()
    load(worker, submission(code))
    with ExitStack() as stack:
        stack.callback(worker.close)
        for _ in range(5):
            rival = subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
            stack.enter_context(rival)
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, core)
        assert ask(worker, 1, seconds=0.2).values["result"] > 0.2


def test_answers_before_a_death_arrive(launcher):
    worker = launcher.start()
    load(worker, submission("import os\ndef f(x): return x or os._exit(1)"))
    worker.send(Run([Job({"x": x}, {}, 0) for x in (1, 2, 0)]), 30)
    assert [worker.receive(30).values["result"] for _ in range(2)] == [1, 2]
    with pytest.raises(WorkerLost):
        worker.receive(30)


@pytest.mark.parametrize("value", ["'\\ud800'", "np.zeros([1] * 9)", "np.zeros(9 * 2**20)"])
def test_a_result_that_cannot_be_sent_costs_one_answer(launcher, value):
    worker = launcher.start()
    load(worker, submission(f"import numpy as np\ndef f(x): return x or {value}"))
    assert "cannot be sent" in ask(worker, 0).failure.message
    assert ask(worker, 7).values["result"] == 7
    worker.close()


@pytest.mark.parametrize("confined", [False, True])
def test_memory_and_scratch_are_capped(confined):
    with Launcher(confined=confined, limits=Limits(memory_mb=100, scratch_mb=2)) as small:
        assert result(small, submission("def f(x): return len(bytearray(2**25))")) == 2**25
        _, answer = call(small, submission("def f(x): return len(bytearray(2**28))"))
        assert answer.failure.kind == "MemoryError"
        for opened in ("open(str(n), 'wb')", "tempfile.TemporaryFile()"):
            files = f"files = [{opened} for n in range(3)]"
            error, _ = lost(
                small, f"{files}; [o.write(bytes(2**20)) for o in files]; time.sleep(9)"
            )
            assert "scratch" in error.message


def test_workers_share_nothing_and_start_from_any_thread(launcher):
    source = submission("import math\ndef f(x):\n math.pi += x\n return int(math.pi)")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: result(launcher, source, x), range(8))) == [*range(3, 11)]


def test_closing_leaves_nothing(launcher):
    scratch, *pids = result(launcher, submission(WHERE))
    assert not os.path.exists(scratch)
    assert not any(map(psutil.pid_exists, pids))


def test_a_deep_or_closed_folder_is_removed(launcher):
    code = """
        import os
        def f(x):
            if x: return os.getcwd()
            os.mkdir("closed", 0)
            for _ in range(1100):
                os.mkdir("d"); os.chdir("d")
            os._exit(0)
    """
    worker = launcher.start()
    load(worker, submission(code))
    scratch = ask(worker, 1).values["result"]
    with pytest.raises(WorkerLost):
        ask(worker, 0)
    assert not os.path.exists(scratch)


@pytest.mark.parametrize("forking", [True, False])
def test_killing_the_parent_leaves_nothing(forking):
    script = f"""
from conformance.runner import launcher
from tests.runner.calls import ask, load, submission
launcher.CAN_FORK = {forking}
held = launcher.Launcher()
worker = held.start()
load(worker, submission({WHERE!r}))
print(*ask(worker, 1).values["result"], flush=True)
input()
"""
    command, pipe = [sys.executable, "-c", script], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2]
    ) as parent:
        scratch, *pids = parent.stdout.readline().decode().split()
        parent.kill()
    assert is_gone(scratch, *map(int, pids))


def test_a_dead_template_is_replaced():
    with Launcher() as own:
        template = result(own, submission("import os\ndef f(x): return os.getppid()"))
        psutil.Process(template).kill()
        assert is_gone("", template)
        assert result(own, submission("def f(x): return 7")) == 7


@pytest.mark.parametrize("confined", [False, True])
def test_a_template_with_a_head_start_obeys_later_instructions(confined):
    code = "import os, sys\ndef f(x): return ['wave' in sys.modules, 'PATH' in os.environ]"
    with (
        head_start(confined) as template,
        Launcher(confined=confined, preload=["wave"], template=template) as own,
    ):
        assert list(result(own, submission(code))) == [True, not confined]
        assert bool(own.guards) == confined
    assert template.has_ended


def test_a_template_that_is_never_needed_is_ended():
    with head_start(confined=True) as template:
        assert not template.has_ended
    assert template.has_ended


def test_fresh_interpreters(monkeypatch):
    monkeypatch.setattr(launcher_module, "CAN_FORK", False)
    with Launcher() as fresh:
        assert is_gone(*result(fresh, submission(WHERE)))
        assert "status 3" in lost(fresh, "print('x' * 99999); os._exit(3)")[0].message


VALID = wire.encode(Answer(values={"result": [1.5, "a"]}))
damaged = st.builds(
    lambda at, junk, cut: VALID[:at] + junk + VALID[at + cut :],
    st.integers(0, len(VALID)),
    st.binary(max_size=6),
    st.integers(0, 6),
)


@given(st.one_of(st.binary(), damaged.map(framed)))
def test_any_bytes_give_a_reply_or_a_loss(launcher, stream):
    worker = launcher.start()
    load(worker, submission(f"import os\ndef f(x):\n os.write(3, {stream!r})\n os._exit(0)"))
    try:
        assert isinstance(ask(worker, 1), Answer)
    except WorkerLost as error:
        assert error.kind == "died"
    worker.close()
