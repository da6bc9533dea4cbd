"""Runs a command, and kills all its descendants once the command or its caller has ended.

As a script, this module imports nothing from cardcore, so that it starts quickly and stays small.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

MARK = "CARDCORE_RUN"
_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """On Linux, make this process adopt its orphaned descendants, even those that detach."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill_descendants(pid: int | None, mark: str = "") -> None:
    """Kill the descendants of `pid`, and any other process that has inherited `mark`."""
    import psutil

    # On macOS, psutil 7.2 can raise SystemError.
    errors = psutil.Error, SystemError

    def is_marked(process: psutil.Process) -> bool:
        with suppress(*errors, OSError):
            return process.pid != pid and process.environ().get(MARK, "").startswith(mark)
        return False

    def marked() -> Iterable[psutil.Process]:
        return filter(is_marked, psutil.process_iter() if mark else ())

    def descendants() -> Iterable[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(pid).children(recursive=True) if pid else ()
        return ()

    # Repeat the search, since a process may start another before it is killed.
    for _ in range(200):
        found: set[psutil.Process] = set()
        living = False
        for search in marked, descendants:
            try:
                found.update(search())
            except SystemError:
                # The search may have missed some processes, so it must be repeated.
                living = True
        for process in found:
            with suppress(*errors):
                living |= process.status() != psutil.STATUS_ZOMBIE
            # A process whose main thread has ended shows as a zombie, so those are killed too.
            with suppress(*errors):
                process.kill()
        if not living:
            return
        time.sleep(0.002)


def main(parent: int, mark: str, command: list[str]) -> None:
    adopt_orphans()
    if sys.platform != "win32":
        import resource

        # The caller's cap on memory is for its own bots, and a crash should leave no core file.
        resource.setrlimit(resource.RLIMIT_DATA, resource.getrlimit(resource.RLIMIT_DATA)[1:] * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        child = subprocess.Popen(command, env={**os.environ, MARK: mark})
    except OSError as error:
        sys.exit(f"Cannot run {command[0]}: {error.strerror}")
    # The caller sees end-of-file only once no process holds these open.
    os.close(0)
    os.close(1)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    threading.Thread(target=_kill_without, args=(parent, child), daemon=True).start()
    status = child.wait()
    kill_descendants(os.getpid(), mark if sys.platform != "linux" else "")
    if sys.platform != "win32":
        # Reap the killed processes here, since a container's init process may never do so.
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def _kill_without(parent: int, child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    child.kill()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3:])
