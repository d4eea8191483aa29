"""The guards that a confined worker puts on itself before it receives any submission."""

import ctypes
import importlib.util
import itertools
import os
import pwd
import sys
import sysconfig
import tempfile
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, Scope

from conformance.child.lifetime import die_with_parent
from conformance.child.syscalls import Filter

SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /usr/share/fonts
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
# scikit-learn reads the first to find its thread pools.
OWN_PROCESS = [f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status")]
READING = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITING = (
    READING
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.REFER
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.MAKE_SYM
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
)
FIRST_UID = 50000
# For capset(2): the version of its interface and this process, then the sets, all empty.
CAPABILITY_HEADER = (ctypes.c_uint32 * 2)(0x20080522, 0)
NO_CAPABILITIES = (ctypes.c_uint32 * 6)()

_capset = ctypes.CDLL(None, use_errno=True).capset


class Unavailable(Exception):
    """The guards cannot do their job here. The message says why."""


class Confinement:
    """Landlock where the kernel has it, and otherwise, for root, a user id for each worker."""

    def __init__(self) -> None:
        self._landlock = landlockpy.supported()
        if not self._landlock and os.geteuid() != 0:
            raise Unavailable("this kernel has no Landlock, and only root can do without it")
        self.guards = ("landlock" if self._landlock else "separate-user", "seccomp", "rlimits")
        self._libraries = _library_folders()
        system = {Path(name).resolve() for name in SYSTEM.split() if os.path.exists(name)}
        places = self._libraries | system
        self._readable = {
            str(path): READING if path.is_dir() else AccessFS.READ_FILE
            for path in places
            if places.isdisjoint(path.parents)
        }
        self._calls = Filter()

    def apply(self, scratch: str) -> None:
        """Confine this process for good."""
        os.environ["HOME"] = scratch
        if self._landlock:
            self._restrict_files(scratch)
        else:
            _become_nobody(scratch)
        _drop_capabilities()
        die_with_parent()
        self._calls.install()

    def verify(self, secrets: list[Path]) -> None:
        """Raise Unavailable unless libraries can be read and secrets cannot. Call after apply."""
        for folder in self._libraries:
            if not os.access(folder, os.R_OK | os.X_OK):
                raise Unavailable(f"submissions run as another user, who cannot read {folder}")
        if self._landlock:
            for secret, place in itertools.product(secrets, self._readable):
                if secret.is_relative_to(place):
                    raise Unavailable(f"{secret} is inside {place}, which submissions may read")
            return
        for secret in secrets:
            if _open_to_this_user(secret):
                raise Unavailable(
                    f"this kernel has no Landlock, so {secret} must exist and be closed to other "
                    "users (chmod go-rwx)"
                )

    def other_secrets(self) -> list[Path]:
        """Return where the scratch folders are, unless they belong to different users anyway."""
        return [Path(tempfile.gettempdir()).resolve()] if self._landlock else []

    def _restrict_files(self, scratch: str) -> None:
        with landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path, access in self._readable.items():
                rules.allow_path(path, access)
            for path in filter(os.path.exists, OWN_PROCESS):
                rules.allow_path(path, AccessFS.READ_FILE)
            rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
            rules.allow_path(scratch, WRITING)
            rules.restrict()


def _library_folders() -> set[Path]:
    """Return Python, its libraries and our two packages, but never the checkout around them."""
    folders = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    folders += [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    folders += [Path(one) for one in sys.path if one.endswith(("site-packages", "dist-packages"))]
    for name, levels in (("conformance", 0), ("reference", 0), ("numpy", 1)):
        spec = importlib.util.find_spec(name)
        if spec is not None and spec.origin is not None:
            folders.append(Path(spec.origin).parents[levels])
    return {folder.resolve() for folder in folders if os.path.isdir(folder)}


def _become_nobody(scratch: str) -> None:
    taken = {user.pw_uid for user in pwd.getpwall()}
    uid = next(n for n in itertools.count(FIRST_UID + os.getpid() % 10000) if n not in taken)
    os.chown(scratch, uid, uid)
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


def _drop_capabilities() -> None:
    if _capset(CAPABILITY_HEADER, NO_CAPABILITIES) != 0:
        raise OSError(ctypes.get_errno(), "capabilities cannot be dropped")


def _open_to_this_user(path: Path) -> bool:
    try:
        path.stat()
    except PermissionError:
        return False
    except OSError:
        # Nothing says that it will be closed once it is made.
        return True
    return any(os.access(path, mode) for mode in (os.R_OK, os.W_OK, os.X_OK))
