"""Ends every process of a run. As a script, it waits to do so until the runner has died.

It imports nothing of cardcore, so that it starts at once and stays small.
"""

import os
import shutil
import sys
from collections.abc import Collection
from contextlib import suppress

MARK = "CARDCORE_RUN"


def sweep(mark: str, sessions: Collection[int] = ()) -> None:
    """Kill the processes that inherited `mark`, or that belong to one of the `sessions`."""
    import psutil

    def ours(process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            if process.pid == os.getpid() or process.status() == psutil.STATUS_ZOMBIE:
                return False
            if sys.platform != "win32" and os.getsid(process.pid) in sessions:
                return True
            return process.environ().get(MARK, "").startswith(mark)
        return False

    # Again and again, since a process may start another before it is killed.
    for _ in range(100):
        found = []
        for pid in psutil.pids():
            with suppress(psutil.Error):
                if ours(process := psutil.Process(pid)):
                    found.append(process)
                    process.kill()
        if not found:
            return


def main(mark: str, folder: str) -> None:
    sessions: set[int] = set()
    for line in sys.stdin:
        if line == "done\n":
            return
        sessions ^= {int(line)}
    sweep(mark, sessions)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
