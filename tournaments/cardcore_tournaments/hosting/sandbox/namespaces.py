"""Gives a process its own user, mount, process and network namespaces."""

import os
from pathlib import Path

from cardcore_tournaments.hosting.sandbox import linux

NOBODY = 65534
_MOUNTS, _CGROUPS, _HOSTNAME, _IPC, _USERS, _PIDS, _NETWORK = (
    1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)
)
EVERY_NAMESPACE = _MOUNTS | _CGROUPS | _HOSTNAME | _IPC | _USERS | _PIDS | _NETWORK


def enter() -> int:
    """Fork a child that is the first process in new namespaces. The result is as for `os.fork`."""
    me, (waiting, ready) = os.getpid(), os.pipe()
    # Only a process outside the new namespace may map more than one user.
    if not (mapper := os.fork()):
        try:
            os.close(ready)
            if os.read(waiting, 1):
                _map_users(me)
            os._exit(0)
        except OSError as error:
            os._exit(error.errno or 1)
    try:
        linux.call("unshare", EVERY_NAMESPACE)
        os.write(ready, b".")
    finally:
        os.close(ready)
        os.close(waiting)
        failure = os.waitstatus_to_exitcode(os.waitpid(mapper, 0)[1])
    if failure:
        raise OSError(failure, f"mapping the user: {os.strerror(failure)}")
    if not (pid := os.fork()):
        os.setsid()
    return pid


def _map_users(pid: int) -> None:
    """Map each id to itself in the namespace. Root maps all ids, so that it can become `NOBODY`."""
    is_root = os.geteuid() == 0
    if not is_root:
        Path(f"/proc/{pid}/setgroups").write_text("deny")
    for name, own in (("uid_map", os.geteuid()), ("gid_map", os.getegid())):
        ranges = _ranges(name) if is_root else [(own, 1)]
        lines = "".join(f"{first} {first} {count}\n" for first, count in ranges)
        Path(f"/proc/{pid}/{name}").write_text(lines)


def _ranges(name: str) -> list[tuple[int, int]]:
    rows = (line.split() for line in Path("/proc/self", name).read_text().splitlines())
    return [(int(first), int(count)) for first, _, count in rows]


def player_id() -> int | None:
    """Return the user to switch to, if any. Root switches, as the process limit ignores root."""
    mapped = all(
        any(first <= NOBODY < first + count for first, count in _ranges(name))
        for name in ("uid_map", "gid_map")
    )
    return NOBODY if os.geteuid() == 0 and mapped else None
