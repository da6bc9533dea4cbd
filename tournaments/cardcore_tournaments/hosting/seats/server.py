"""The main program of every process that serves a bot.

The process begins as the *fork server*, which compiles the rules. The fork server forks a *host*
for each bot, and a host forks a *player* for each game. Only players see cards. A host that cannot
fork is its own player.
"""

import faulthandler
import gc
import io
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from cardcore import load_game
from cardcore.model.compile_notice import relay_compile_notice
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.cpu_affinity import confine, spread_new_threads
from cardcore_tournaments.hosting.processes.link import Link, frame
from cardcore_tournaments.hosting.processes.reaper import adopt_orphans, kill_descendants
from cardcore_tournaments.hosting.runtime.bot_runtime import BotRuntime, Stage, cap_memory
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.runtime.preloading import import_libraries, prepare_shipped
from cardcore_tournaments.hosting.seats import messages, player
from cardcore_tournaments.hosting.seats.messages import LOADING_FRAMES, Reply, Request, encode

if sys.platform == "linux":
    from cardcore_tournaments.hosting.sandbox import layers, mounts, namespaces, privileges
    from cardcore_tournaments.hosting.seats.player_loop import fork_players


class Server:
    """Answers a worker's requests."""

    setting: messages.SetUp
    runtime: BotRuntime
    entrant: Entrant

    def __init__(self) -> None:
        self.link = Link.to_parent()
        self._hosts: set[int] = set()
        self._working = ""
        """In a sandbox, the working folder. Each player enters it anew, as it may be remounted."""

    def serve(self) -> NoReturn:
        while True:
            descriptors = self.link.receive_descriptors()
            request = self.link.receive()
            try:
                reply = self._answer(request, descriptors)
            except BaseException as error:
                reply = player.failed(error)
            if reply is not None:
                self.link.write(encode(reply))
            if isinstance(request, messages.Load) and reply is True and sys.platform == "linux":
                fork_players(self.link)
                self._play(self.link.receive())

    def _answer(self, request: Request, descriptors: list[int]) -> Reply | None:
        """Carry out a request and return the reply, or None in a newly forked process."""
        match request:
            case messages.SetUp():
                self._set_up(request)
            case messages.ForkHost():
                return self._fork_host(*descriptors)
            case messages.Reap(pid):
                return self._reap(pid)
            case messages.Renew(pid):
                return layers.renew(pid, request.layers)
            case messages.Unshare():
                self._unshare()
                return None
            case messages.Confine():
                self._confine(request)
            case messages.Load():
                return self._load(request)
            case messages.Start():
                self._play(request)
        return 0

    def _set_up(self, setting: messages.SetUp) -> None:
        self.setting = setting
        relay_compile_notice(lambda: self._tell(frame(messages.COMPILE_NOTICE)))
        if setting.config is not None:
            game = load_game(setting.config, registry(), plugins=setting.plugins)
            rules = game.rules(setting.players)
            self.runtime = BotRuntime(rules, lambda: 0, self._report_loading, alone=True)
            self.runtime.watch_imports()
        confine([0], setting.cores)
        adopt_orphans()
        output = io.FileIO(2, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(output, "utf-8", "replace", write_through=True)
        faulthandler.enable(2, all_threads=False)
        # Otherwise a SIGINT from outside would look like an exception in the bot.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)
            # No child process, and above all no child of a bot, may hold this link open.
            os.register_at_fork(after_in_child=lambda: self.link.close())  # noqa: PLW0108
        if sys.platform == "linux" and setting.sandboxed:
            privileges.syscall_filter()

    def _report_loading(self, stage: Stage) -> None:
        if hasattr(self, "entrant"):
            self._tell(LOADING_FRAMES[stage])

    def _tell(self, data: bytes) -> None:
        if threading.current_thread() is threading.main_thread():
            with suppress(EOFError):
                self.link.write(data)

    def _fork_host(self, inward: int, outward: int, log: int) -> int | None:
        # The garbage collector would write to every object, and so copy every page.
        gc.freeze()
        try:
            if pid := os.fork():
                self._hosts.add(pid)
                return pid
            self.link = Link(*[os.dup(inward)] * 2)
            os.dup2(log, 1)
            os.dup2(log, 2)
        finally:
            for descriptor in (inward, outward, log):
                os.close(descriptor)
        adopt_orphans()
        os.setpgid(0, 0)
        return None

    def _reap(self, pid: int) -> int:
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        self._hosts.discard(pid)
        # This process adopts a host's orphans and must kill them. A sandbox leaves no orphans.
        if not self.setting.sandboxed:
            for orphan in set(tree.children(os.getpid())) - self._hosts:
                kill_descendants(orphan)
                with suppress(OSError):
                    os.kill(orphan, 9)
                    os.waitpid(orphan, 0)
        return status

    def _unshare(self) -> None:
        """Reply with the id of a child in new namespaces, which takes over the link."""
        kept = os.dup(self.link.inward)
        if pid := namespaces.enter():
            self.link.write(encode(pid))
            os._exit(0)
        self.link = Link(kept, kept)

    def _confine(self, request: messages.Confine) -> None:
        if self.setting.config is not None:
            prepare_shipped(request.entrant, self.runtime.rules)
        user = namespaces.player_id()
        mounts.build_root(request.contents, user)
        privileges.drop(user)
        self._working = request.contents.working
        # Bytecode files would be discarded after the game, which takes longer than compiling.
        sys.dont_write_bytecode = True

    def _load(self, request: messages.Load) -> bool:
        self.entrant = entrant = request.entrant
        if entrant.kind == "cmd":
            return True
        cap_memory(self.setting.memory)
        if request.now:
            self.runtime.load(entrant)
            self._working = self._working and os.getcwd()
        else:
            import_libraries(entrant)
            self.runtime.notice_libraries()
            self.runtime.loader.compile(entrant)
        spread_new_threads(self.setting.cores)
        # Threads would not survive a fork, and children would not survive a game.
        return (
            request.may_fork and len(tree.threads_of(os.getpid())) == 1 and not tree.has_children()
        )

    def _play(self, request: messages.Start) -> NoReturn:
        try:
            if self._working:
                os.chdir(self._working)
            if self.entrant.kind == "cmd":
                self._become_command()
            player.play(self.link, self.runtime, self.entrant, request.seed)
        except BaseException as error:
            self.link.write(encode(player.failed(error)))
        finally:
            # A normal exit would wait for the bot's threads and run its `atexit` handlers.
            os._exit(0)

    def _become_command(self) -> NoReturn:
        words, folder = commands.split(self.entrant.target), self.entrant.folder
        try:
            os.dup2(self.link.inward, 0)
            os.dup2(self.link.outward, 1)
            if not self._working:
                os.chdir(folder)
            elif self._working != folder:
                words = [_from_anywhere(word, folder) for word in words]
            for name in ("SIGPIPE", "SIGXFSZ"):
                # Python ignores these, and a program would inherit that.
                signal.signal(getattr(signal, name), signal.SIG_DFL)
            os.execvp(words[0], words)
        except OSError as error:
            print(f"Cannot run {words[0]}: {error.strerror}")
        os._exit(127)


def _from_anywhere(word: str, folder: str) -> str:
    """Return the full path if a word names a file relative to `folder`, or else the word."""
    path = os.path.normpath(os.path.join(folder, word))
    return path if os.path.isfile(path) or (os.sep in word and os.path.isdir(path)) else word


def main() -> None:
    with suppress(EOFError):
        Server().serve()
    os._exit(0)
