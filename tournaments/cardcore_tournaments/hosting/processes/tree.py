"""Finds and measures a process together with all its descendants."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import psutil

from cardcore_tournaments.hosting.processes import cgroups

PSUTIL_ERRORS = psutil.Error, SystemError
"""The errors that psutil may raise. On macOS, psutil 7.2 can raise SystemError."""
# On Windows an orphan keeps its dead parent's id, which may be reused. psutil allows for that.
_ORPHANS_ARE_ADOPTED = sys.platform != "win32"


class _ProcessTable:
    """Caches each process's parent, since psutil's `children` reads every process on each call."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self._children: dict[int, list[int]] = {}
        self._read_at = 0.0
        self._lock = threading.Lock()

    def children(self, max_age: float) -> dict[int, list[int]]:
        with self._lock:
            if (age := time.monotonic() - self._read_at) >= max_age:
                # Discard an old cache, because a process id may have been reused since.
                self._refresh(self._parents if age < 1 else {})
            return self._children

    def _refresh(self, known: dict[int, int]) -> None:
        pids, self._parents, self._children = set(psutil.pids()), {}, defaultdict(list)
        for pid in sorted(pids):
            # Look the parent up again if it has ended, since an orphan gets a new parent.
            if (parent := known.get(pid, -1)) and parent not in pids:
                try:
                    parent = psutil.Process(pid).ppid()
                except PSUTIL_ERRORS:
                    continue
            self._parents[pid] = parent
            self._children[parent].append(pid)
        self._read_at = time.monotonic()


_TABLE = _ProcessTable()


def _ask_for_children(pid: int, recursive: bool) -> list[int]:
    with suppress(*PSUTIL_ERRORS):
        return [child.pid for child in psutil.Process(pid).children(recursive)]
    return []


def children(pid: int, max_age: float = 0) -> list[int]:
    if not _ORPHANS_ARE_ADOPTED:
        return _ask_for_children(pid, recursive=False)
    return [child for child in _TABLE.children(max_age).get(pid, ()) if child != pid]


def family(root: int, max_age: float = 0) -> list[int]:
    """Return a process and then its descendants, as they were at most `max_age` seconds ago."""
    if not _ORPHANS_ARE_ADOPTED:
        return [root, *_ask_for_children(root, recursive=True)]
    table, members = _TABLE.children(max_age), [root]
    for pid in members:
        members += (child for child in table.get(pid, ()) if child != root)
    return members


class Usage(NamedTuple):
    """The combined CPU time and memory of some processes."""

    cpu: float
    """CPU seconds, including those of the children that the processes have waited for."""
    memory: int
    """Resident bytes. A shared page counts once for each process."""


def usage_of(pids: Iterable[int]) -> Usage:
    cpu, memory = 0.0, 0
    for pid in pids:
        with suppress(*PSUTIL_ERRORS), (process := psutil.Process(pid)).oneshot():
            cpu += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
    return Usage(cpu, memory)


def memory_of(pids: Iterable[int]) -> int:
    """Return the bytes that the processes use, counting a shared page once. This is slow."""
    total = 0
    for pid in pids:
        try:
            info = psutil.Process(pid).memory_full_info()
            total += getattr(info, "pss", info.uss)
        except PSUTIL_ERRORS:
            total += usage_of([pid]).memory
    return total


def private_memory_of(pids: Iterable[int]) -> int:
    """Return the bytes that no other process shares, and that ending these would free."""
    total = 0
    for pid in pids:
        with suppress(*PSUTIL_ERRORS):
            total += psutil.Process(pid).memory_full_info().uss
    return total


def peak_memory_of(pid: int) -> int:
    """Return the peak resident bytes of a process, or 0 outside Linux."""
    with suppress(OSError, IndexError), open(f"/proc/{pid}/status", "rb") as file:
        return int(file.read().partition(b"VmHWM:")[2].split()[0]) << 10
    return 0


def threads_of(pid: int) -> list[int]:
    """Return the ids of a process's threads, or an empty list outside Linux."""
    with suppress(OSError):
        return [*map(int, os.listdir(f"/proc/{pid}/task"))]
    return []


def state_of(pid: int, thread: int) -> str:
    """Return Linux's letter for a thread's state, or an empty string on other systems."""
    with suppress(OSError, IndexError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()[0].decode()
    return ""


def thread_states(pids: Iterable[int]) -> set[str]:
    return {state_of(pid, thread) for pid in pids for thread in threads_of(pid)}


def suspend(pids: Iterable[int], suspended: bool) -> None:
    for pid in pids:
        with suppress(*PSUTIL_ERRORS):
            process = psutil.Process(pid)
            process.suspend() if suspended else process.resume()


def has_children() -> bool:
    """Return whether this process has any children, including zombies."""
    if sys.platform != "linux":
        return bool(children(os.getpid()))
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def descriptor_limit() -> int:
    if sys.platform == "win32":
        return 512
    import resource

    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] % sys.maxsize


def raise_descriptor_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 8192)), hard))


def has_spare_memory() -> bool:
    """Return whether over a third of the machine's memory, and of each cgroup limit, is free."""
    memory = psutil.virtual_memory()
    return memory.available > memory.total / 3 and not any(
        limit.is_used_beyond(2 / 3) for limit in cgroups.memory_limits(memory.total)
    )
