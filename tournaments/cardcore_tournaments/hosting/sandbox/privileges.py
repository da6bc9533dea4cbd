"""Drops the privileges of a sandbox's first process, and sets its resource limits."""

import errno
import os
import resource
import socket
import struct
from functools import cache
from typing import Any

from cardcore_tournaments.hosting.sandbox import linux
from cardcore_tournaments.hosting.sandbox.contents import MOST_THREADS, WRITTEN_MEGABYTES
from cardcore_tournaments.hosting.sandbox.namespaces import EVERY_NAMESPACE

_SET_DUMPABLE, _SET_SECUREBITS, _SET_NO_NEW_PRIVS, _AMBIENT, _RAISE = 4, 28, 38, 47, 2
# With these bits locked, being root grants no capabilities, and changing user drops none.
_SECUREBITS = 0b1111
_CAPABILITY_VERSION, _DAC_OVERRIDE = 0x20080522, 1
_REFUSED = (
    # New mounts and namespaces.
    *("unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "fsopen", "fsmount"),
    *("open_tree", "move_mount", "mount_setattr", "open_by_handle_at"),
    # Other processes' memory, and the user's keys.
    *("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd"),
    *("keyctl", "add_key", "request_key"),
    # Memory that is not measured, or that outlives a game.
    *("shmget", "msgget", "semget", "mq_open"),
    # Large parts of the kernel that no bot needs.
    *("bpf", "perf_event_open", "userfaultfd", "io_uring_setup", "syslog", "fanotify_init"),
)
# Callers fall back on something else when these are missing. A filter cannot read clone3's flags.
_MISSING = ("clone3", "memfd_create", "memfd_secret", "fallocate")
# A player that changed its host's settings could pass information to the next game. So each of
# these calls is refused unless its first arguments are these values, which mean the caller.
_ONLY_ON_ITSELF = {
    "prlimit64": (0,),
    "sched_setscheduler": (0,),
    "sched_setattr": (0,),
    "setpriority": (0, 0),
    "ioprio_set": (1, 0),
}
_HOST = 1


@cache
def syscall_filter() -> Any:
    import pyseccomp as seccomp

    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    known = seccomp.system_arch()
    for names, action in ((_REFUSED, refuse), (_MISSING, seccomp.ERRNO(errno.ENOSYS))):
        for name in names:
            if seccomp.resolve_syscall(known, name) != -1:
                rules.add_rule(action, name)
    for name, arguments in _ONLY_ON_ITSELF.items():
        for place, value in enumerate(arguments):
            rules.add_rule(refuse, name, seccomp.Arg(place, seccomp.NE, value))
    # Libraries pin their threads by id, so only the host's id is refused. The kernel reads only the
    # low half of the argument.
    rules.add_rule(refuse, "sched_setaffinity", seccomp.Arg(0, seccomp.MASKED_EQ, 2**32 - 1, _HOST))
    for flag in (1 << bit for bit in range(32) if EVERY_NAMESPACE >> bit & 1):
        rules.add_rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, flag, flag))
    no_network = seccomp.ERRNO(errno.ENETUNREACH)
    rules.add_rule(no_network, "socket", seccomp.Arg(0, seccomp.NE, socket.AF_UNIX))
    return rules


def drop(user: int | None) -> None:
    """Drop privileges and set limits. Switch to `user`, if given, keeping root's read access."""
    limits = {resource.RLIMIT_NPROC: MOST_THREADS, resource.RLIMIT_FSIZE: WRITTEN_MEGABYTES << 20}
    for kind, most in (limits | {resource.RLIMIT_NOFILE: 1024}).items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
    linux.prctl(_SET_SECUREBITS, _SECUREBITS)
    if user is not None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    kept = 0 if user is None else 1 << _DAC_OVERRIDE
    header = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    linux.call("capset", header, struct.pack("6I", kept, kept, kept, 0, 0, 0))
    if kept:
        linux.prctl(_AMBIENT, _RAISE, _DAC_OVERRIDE)
    linux.prctl(_SET_NO_NEW_PRIVS, 1)
    # Without this, a change of user would hide the process's memory from the watchdog.
    linux.prctl(_SET_DUMPABLE, 1)
    syscall_filter().load()
    _check_limit_on_processes()


def _check_limit_on_processes() -> None:
    """Raise OSError if the process limit is not enforced, as for the real root under any id."""
    limits = resource.getrlimit(resource.RLIMIT_NPROC)
    resource.setrlimit(resource.RLIMIT_NPROC, (0, limits[1]))
    try:
        # This avoids `os.fork`, whose handlers are slow.
        linux.call("fork")
    except BlockingIOError:
        resource.setrlimit(resource.RLIMIT_NPROC, limits)
        return
    if os.getpid() != _HOST:
        os._exit(0)
    raise OSError("this user's processes cannot be limited, so run cardcore as an ordinary user")
