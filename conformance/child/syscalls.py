"""The seccomp filter: system calls that would reach outside the worker."""

import ctypes
import errno
import os
import struct
import tempfile
from collections.abc import Sequence
from contextlib import suppress

import pyseccomp as seccomp

from conformance.child.lifetime import PR_SET_PDEATHSIG, prctl

PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
INSTRUCTION_BYTES = 8
WORD = struct.Struct("I")
# Stands for the worker's process id in the compiled rules, and is like nothing else in them.
OWN_PID = 0x5EC0_7A1D
CLONE_THREAD = 0x10000
F_SETOWN, F_SETOWN_EX = 8, 15
FIOSETOWN, SIOCSPGRP, TIOCSTI, FS_IOC_SETFLAGS = 0x8901, 0x8902, 0x5412, 0x40086602
SOCK_DGRAM, SOCK_RAW = 2, 3
# Too new for libseccomp 2.5 to know by name. They have these numbers on every architecture.
FCHMODAT2, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR = 452, 463, 466, 469

REFUSED = """
    socket connect bind
    fork vfork execve execveat setsid setpgid unshare setns
    ptrace process_vm_readv process_vm_writev process_madvise kcmp pidfd_open pidfd_getfd
    tkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo
    setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr migrate_pages move_pages
    truncate truncate64 chown fchown lchown fchownat
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink
    keyctl add_key request_key bpf perf_event_open userfaultfd syslog
    inotify_init inotify_init1 fanotify_init
"""
# Callers of these fall back on a call that the filter can inspect, or that the caps cover.
ABSENT = "clone3 openat2 io_uring_setup memfd_create memfd_secret"
UNSUPPORTED = "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
# Landlock does not cover these, and shutil.copy must succeed, so they do nothing.
IGNORED = "chmod fchmod fchmodat utime utimes futimesat utimensat"


class Filter:
    """The rules, compiled once for all workers. Each fills in its own process id."""

    def __init__(self) -> None:
        # Not os.memfd_create, which conda's builds of Python lack.
        with tempfile.TemporaryFile(buffering=0) as file:
            _rules().export_bpf(file)
            file.seek(0)
            self._instructions = file.read()

    def install(self) -> None:
        """Put the filter on this process, which must have one thread."""
        code = self._instructions.replace(WORD.pack(OWN_PID), WORD.pack(os.getpid()))
        program = _Program(len(code) // INSTRUCTION_BYTES, code)
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


class _Program(ctypes.Structure):
    """The struct sock_fprog of seccomp(2)."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _rules() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ALLOW)

    def answer(code: int, call: str | int, *conditions: seccomp.Arg) -> None:
        # The calls that an architecture lacks need no rule.
        if isinstance(call, int) or _exists(call):
            rules.add_rule(seccomp.ERRNO(code), call, *conditions)

    answers: list[tuple[int, Sequence[str | int]]] = [
        (errno.EPERM, REFUSED.split()),
        (errno.ENOSYS, [*ABSENT.split(), FCHMODAT2, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR]),
        (errno.EOPNOTSUPP, UNSUPPORTED.split()),
        (0, IGNORED.split()),
    ]
    for code, calls in answers:
        for call in calls:
            answer(code, call)
    answer(errno.EPERM, "clone", _masked(0, CLONE_THREAD, 0))
    for call in ("kill", "tgkill"):
        answer(errno.EPERM, call, seccomp.Arg(0, seccomp.NE, OWN_PID))
    for call in ("prlimit64", "sched_setaffinity"):
        answer(errno.EPERM, call, seccomp.Arg(0, seccomp.NE, 0))
    answer(errno.EPERM, "prctl", _masked(0, 2**32 - 1, PR_SET_PDEATHSIG))
    for command in (F_SETOWN, F_SETOWN_EX):
        answer(errno.EPERM, "fcntl", _masked(1, 2**32 - 1, command))
    for command in (FIOSETOWN, SIOCSPGRP, TIOCSTI, FS_IOC_SETFLAGS):
        answer(errno.EPERM, "ioctl", _masked(1, 2**32 - 1, command))
    # One of a pair of datagram sockets can still send to any named socket.
    for kind in (SOCK_DGRAM, SOCK_RAW):
        answer(errno.EPERM, "socketpair", _masked(1, 0xF, kind))
    # Before Landlock 3, a file could be emptied by opening it without asking to write.
    for call, flags in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            answer(errno.EPERM, call, _masked(flags, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC))
    return rules


def _masked(position: int, mask: int, value: int) -> seccomp.Arg:
    return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)


def _exists(call: str) -> bool:
    with suppress(OSError, ValueError):
        return bool(seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0)
    return False
