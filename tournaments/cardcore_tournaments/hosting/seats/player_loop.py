"""The main loop of a loaded host, which forks a player for each game and cleans up after it.

Every page of memory that the host or a player writes after a fork is copied, which is most of the
cost of isolation. So this loop does as little as it can.
"""

import ctypes
import gc
import os
import socket
from contextlib import suppress

from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.reaper import kill_descendants
from cardcore_tournaments.hosting.seats.messages import FRAMES, encode

_DESCRIPTORS = 3
_SPACE = socket.CMSG_SPACE(4 * _DESCRIPTORS)


def fork_players(link: Link) -> None:
    """Fork a player for each request. This function returns only in a player.

    `link` is then the player's own link, and the request can still be read from it.
    """
    # `os.fork` would cost a fifth more, and its handlers are not needed with only one thread.
    fork = ctypes.PyDLL(None).fork
    carrier = socket.socket(fileno=link.inward)
    # A player could otherwise write to the host's log, and leave a message for the next player.
    with open(os.devnull, "w") as nothing:
        os.dup2(nothing.fileno(), 1)
        os.dup2(nothing.fileno(), 2)
    # The garbage collector would write to every object, and so copy every page.
    gc.freeze()
    while True:
        request, attached, _, _ = carrier.recvmsg(1024, _SPACE, socket.MSG_CMSG_CLOEXEC)
        if not attached:
            os._exit(0)
        inward, outward, log = memoryview(attached[0][2]).cast("i")
        if not (pid := fork()):
            carrier.close()
            os.dup2(log, 1)
            os.dup2(log, 2)
            os.close(log)
            link.inward, link.outward = inward, outward
            return link.unread(request)
        for descriptor in (inward, outward, log):
            os.close(descriptor)
        if pid < 0:
            os._exit(1)
        status = _wait_for(pid)
        link.write(encode(status) if status else FRAMES[0])


def _wait_for(player: int) -> int:
    """Wait for a player and all its descendants to end, and return its exit status."""
    while (ended := os.wait())[0] != player:
        pass
    while tree.has_children():
        if os.getpid() == 1:
            # In a sandbox, this kills every other process at once.
            with suppress(ProcessLookupError):
                os.kill(-1, 9)
        else:
            kill_descendants(os.getpid())
        with suppress(ChildProcessError):
            os.wait()
    return os.waitstatus_to_exitcode(ended[1])
