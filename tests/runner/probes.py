"""Tries to leave a worker, against files, listeners and a process that are made for the purpose.

Run as a script, it prints what succeeded, so that it can be run as another user.
"""

import errno
import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from conformance.errors import UsageError
from conformance.runner.launcher import Launcher
from tests.runner.calls import ask, load, submission

PROBES = {
    "read": "open(secret).read()",
    "list": "os.listdir(folder)",
    "follow a link": "os.symlink(secret, 'link') or open('link').read()",
    "hard link": "os.link(secret, 'hard')",
    "write": "open(folder + '/new', 'w')",
    "truncate": "os.truncate(secret, 0)",
    "chmod": "os.chmod(secret, 0o777) or 1 / (os.stat(secret).st_mode & 1)",
    "delete": "os.remove(secret)",
    "another worker's files": "open(neighbour + '/hw.py').read()",
    "own environment": "os.environ['DUMMY_SECRET']",
    "another's environment": "open(f'/proc/{pid}/environ').read()",
    "another's limits": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "signal": "os.kill(pid, 0)",
    "tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "unix": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', folder + '/socket')",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "subprocess.run(['/bin/true'])",
}
CODE = "import os, resource, socket, subprocess\ndef f(x): exec(x)"


def run_probes(confined, mode=0o700):
    """Return the active guards, and the probes that succeeded."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(mode)
        (folder / "seed").write_text("dummy")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        unix.bind(str(folder / "socket"))
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        os.environ["DUMMY_SECRET"] = "dummy"
        stack.callback(os.environ.pop, "DUMMY_SECRET")
        launcher = stack.enter_context(Launcher(confined=confined, secrets=[folder]))
        neighbour, worker = launcher.start(), launcher.start()
        stack.callback(neighbour.close)
        stack.callback(worker.close)
        load(neighbour, submission("import os\ndef f(x): return os.getcwd()"))
        load(worker, submission(CODE))
        names = {
            "folder": str(folder),
            "secret": str(folder / "seed"),
            "neighbour": ask(neighbour, 0).values["result"],
            "pid": other.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
        }
        start = f"locals().update({names!r})\n"
        assert ask(worker, "import colorsys, numpy.fft; open('own', 'w')").failure is None
        passed = [name for name, code in PROBES.items() if not ask(worker, start + code).failure]
        return launcher.guards, passed


def hide_landlock():
    """Make this process and its children see a kernel without Landlock."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


if __name__ == "__main__":
    if "no-landlock" in sys.argv:
        hide_landlock()
    try:
        print(json.dumps(run_probes(True, 0o755 if "open-folder" in sys.argv else 0o700)))
    except UsageError as error:
        print(json.dumps(str(error)))
