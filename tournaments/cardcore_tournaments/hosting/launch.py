"""Starts and ends processes, each with all that it has started."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cardcore_tournaments.hosting.board import Board
from cardcore_tournaments.hosting.link import Link


def start(
    module: str, board: Board, env: Mapping[str, str] | None = None, new_session: bool = False
) -> tuple[subprocess.Popen[bytes], Link]:
    """Run a module of this package in a fresh interpreter, in a process group of its own."""
    group: dict[str, Any]
    link, theirs = Link.pair(carrier=sys.platform != "win32")
    if sys.platform == "win32":
        group = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        group = {"start_new_session": True} if new_session else {"process_group": 0}
    log = board.open("log")
    # -P keeps a student's random.py in the working directory from replacing Python's.
    command = [sys.executable, "-P", "-m", f"cardcore_tournaments.hosting.{module}"]
    try:
        process = subprocess.Popen(
            command, stdin=theirs.inward, stdout=theirs.outward, stderr=log, env=env, **group
        )
    finally:
        theirs.close()
        os.close(log)
    return process, link


def kill_group(pid: int) -> None:
    """Kill a process that leads a group, with all that it has started."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            for process in [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]:
                process.kill()
    else:
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, 9)
