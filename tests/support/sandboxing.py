"""Bots that try things and report how each went, for the tests of the sandbox.

As a script, it runs `cardcore` as an ordinary user, or on a system without user namespaces.
"""

import json
import os
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from runs import ROOT, bot, exported, faults_of, flags, replacing

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
ORDINARY_USER = 4321


def trying(attempts, top=""):
    """The source of a bot that evaluates each expression once a game, and reports as a fault."""
    table = "".join(f"    {name!r}: lambda: {code},\n" for name, code in attempts.items())
    return bot(
        top=f"import json\nfrom pathlib import Path\n{dedent(top)}\nATTEMPTS = {{\n{table}}}",
        bid="""
        if view.history:
            return view.legal[0]
        worked = {}
        for name, attempt in ATTEMPTS.items():
            try:
                worked[name] = attempt() is not False
            except (OSError, KeyError, ImportError, RuntimeError):
                worked[name] = False
        raise RuntimeError(json.dumps([name for name in worked if worked[name]]))
        """,
    )


def what_worked(games, name):
    """The attempts of a `trying` bot that worked in any game."""
    reports = [fault["message"] for seat, fault in faults_of(games) if seat == name]
    assert reports and all("[" in report for report in reports), reports
    return {each for report in reports for each in json.loads(report[report.index("[") :])}


def run_in(mode, cli, *bots, options=(), **settings):
    """Play one block, and give its games."""
    command = flags(*bots, **{"games": 4, "out": f"{mode}.db", **settings})
    cli(*replacing(command, isolation=mode), *options)
    return exported(cli, command[command.index("--out") + 1])


def _enter_own_namespaces():
    """Get the right to mount, and to set limits, with no effect outside this process."""
    from cardcore_tournaments.hosting.sandbox import namespaces

    namespaces.EVERY_NAMESPACE = 0x10000000 | 0x20000  # Users and mounts.
    if pid := namespaces.enter():
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def become_ordinary_user():
    """Python and the test's folder may lie in folders that only root can enter."""
    from cardcore_tournaments.hosting.sandbox import linux

    _enter_own_namespaces()
    working = Path.cwd()
    os.chown(working, ORDINARY_USER, ORDINARY_USER)
    needed = {working, ROOT, *(Path(p).resolve() for p in (sys.prefix, sys.base_prefix, *sys.path))}
    for folder in sorted({parent for path in needed if path.exists() for parent in path.parents}):
        if not folder.stat().st_mode & 1:
            inner = {
                folder / p.relative_to(folder).parts[0]
                for p in needed
                if folder in p.parents and p.exists()
            }
            opened = {path: os.open(path, os.O_PATH) for path in inner}
            linux.call("mount", "tmpfs", str(folder), "tmpfs", 0, "mode=755")
            for path, descriptor in opened.items():
                path.mkdir()
                linux.call("mount", f"/proc/self/fd/{descriptor}", str(path), None, 0x5000, None)
    os.chdir(working)
    os.setgroups([])
    os.setgid(ORDINARY_USER)
    os.setuid(ORDINARY_USER)


def _refuse_namespaces():
    """As the default profile of a container does."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(1), "unshare")
    rules.load()


def _mask_proc():
    """As a container does, unless it is given `systempaths=unconfined`."""
    from cardcore_tournaments.hosting.sandbox import linux

    _enter_own_namespaces()
    linux.call("mount", "/dev/null", "/proc/version", None, 0x1000, None)


def _disguise_root():
    """Stay the same user, under another id."""
    from cardcore_tournaments.hosting.sandbox import linux

    user, group = os.geteuid(), os.getegid()
    linux.call("unshare", 0x10000000)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{ORDINARY_USER} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{ORDINARY_USER} {group} 1")


if __name__ == "__main__":
    _, setting, *arguments = sys.argv
    if setting == "no namespaces":
        _refuse_namespaces()
    elif setting == "masked proc":
        _mask_proc()
    elif setting == "disguised root":
        _disguise_root()
    elif os.geteuid() == 0:
        become_ordinary_user()
    os.execv(sys.executable, [sys.executable, "-P", "-m", "cardcore_tournaments", *arguments])
