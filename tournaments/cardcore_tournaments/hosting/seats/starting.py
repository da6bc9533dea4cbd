"""Starts hosts, in a sandbox or outside one."""

import os
import sys
from functools import cache

from cardcore import InputError
from cardcore.loading.shipped_bots import AllowedBots
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.launch import Launched, Process, for_bots, python
from cardcore_tournaments.hosting.processes.log import Log
from cardcore_tournaments.hosting.sandbox.contents import contents_for, environment
from cardcore_tournaments.hosting.sandbox.layers import LayerWatch
from cardcore_tournaments.hosting.seats import messages
from cardcore_tournaments.hosting.seats.fork_server import ForkServer, can_fork, request
from cardcore_tournaments.hosting.seats.host import Host
from cardcore_tournaments.hosting.seats.messages import SetUp

WITHOUT_SANDBOX = "To run such bots with your own rights instead, pass --isolation process."


class NoSandbox(InputError):
    """Says why this machine cannot enforce the sandbox, and how to fix that."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"The sandbox cannot be used here: {cause}. {remedy} {WITHOUT_SANDBOX}")
        self.cause = cause


class HostStarter:
    """Starts each host from a fork server that holds nothing that its bot may not see.

    Sandboxes therefore have their own fork server, without the user's environment. Bots from which
    shipped bots are withheld also have their own, which never imports the withheld bots.
    """

    def __init__(self, setting: SetUp, bot_folders: frozenset[str], keep_logs: bool) -> None:
        self._setting, self._bot_folders, self._keep_logs = setting, bot_folders, keep_logs
        # Copy these now, before any bot can change them.
        self._env, self._cwd = for_bots(os.environ), os.getcwd()
        self._sandbox_env = for_bots(environment(os.environ))
        self._servers: dict[tuple[bool, AllowedBots], ForkServer] = {}

    def _server_for(self, entrant: Entrant) -> ForkServer:
        sandboxed, allowed = key = entrant.isolation == "sandbox", AllowedBots(entrant.shipped_bots)
        if key not in self._servers:
            env, cwd = (self._sandbox_env, os.sep) if sandboxed else (self._env, self._cwd)
            # Always capture a sandboxed bot's output, since an inherited terminal is readable.
            keep_logs = self._keep_logs or sandboxed
            setting = self._setting._replace(sandboxed=sandboxed)
            self._servers[key] = ForkServer(setting, env | allowed.environment(), cwd, keep_logs)
        return self._servers[key]

    def start(self, entrant: Entrant) -> Host:
        if entrant.isolation == "sandbox":
            return self._sandbox(entrant)
        return Host(entrant, self._process(entrant))

    def _process(self, entrant: Entrant) -> Process:
        if can_fork():
            return self._server_for(entrant).fork()
        log, env = Log(self._keep_logs), self._env | AllowedBots(entrant.shipped_bots).environment()
        if entrant.kind == "cmd":
            return Launched(commands.split(entrant.target), log, env, entrant.folder, False)
        process = Launched(python("seats.server"), log, env, self._cwd, sys.platform != "win32")
        request(process, self._setting)
        return process

    def _sandbox(self, entrant: Entrant) -> Host:
        if not can_fork():
            remedy = "On Windows install WSL 2, and on macOS a Linux virtual machine."
            raise NoSandbox("it needs Linux", remedy)
        contents, server = contents_for(entrant, self._bot_folders), self._server_for(entrant)
        try:
            process = server.fork()
        except InputError as error:
            if "libseccomp" not in str(error):
                raise
            server.close()
            remedy = "Install libseccomp2 on Debian and Ubuntu, and libseccomp elsewhere."
            raise NoSandbox("the library libseccomp is missing", remedy) from None
        try:
            process.move_to(request(process, messages.Unshare()))
            request(process, messages.Confine(entrant, contents))
        except InputError as error:
            process.close()
            raise NoSandbox(
                str(error).partition(": ")[2] or str(error),
                "It needs Linux 5.14 or later, with overlayfs and user namespaces: set the sysctl "
                "user.max_user_namespaces above 0 and, on Ubuntu, "
                "kernel.apparmor_restrict_unprivileged_userns to 0. In Docker, pass --security-opt "
                "for each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.",
            ) from None
        layers = LayerWatch(process.pid, contents.layers)
        return Host(entrant, process, layers, contents.copied_bytes)

    def discard_writes(self, host: Host) -> bool:
        """Discard what a game has written in a host's sandbox, and return whether that worked."""
        if not ((layers := host.layers) and layers.has_changed()):
            return True
        server = self._server_for(host.entrant).process
        # Renewing would also discard what the bot wrote as it loaded, and a running command would
        # keep its open files.
        if not (layers.is_empty and server) or host.lasting:
            return False
        try:
            renewed = request(server, messages.Renew(host.process.pid, layers.layers))
        except InputError:
            return False
        layers.remember_as_empty()
        return bool(renewed)

    def close(self) -> None:
        for server in self._servers.values():
            server.close()


def sandbox_obstacle() -> NoSandbox | None:
    """Try to build an empty sandbox, and return the error that prevents it, or None."""
    return _obstacle(frozenset(os.environ.items()))


@cache
def _obstacle(_environment: object) -> NoSandbox | None:
    starter = HostStarter(
        SetUp(None, (), 0, 0, set(), sandboxed=False), frozenset(), keep_logs=True
    )
    try:
        starter.start(Entrant("", "plugin", "", isolation="sandbox")).close()
    except NoSandbox as obstacle:
        return obstacle
    finally:
        starter.close()
    return None
