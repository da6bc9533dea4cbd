"""Compiles the engine with mypyc, when cardcore is installed or when this file is run.

The modules are listed in pyproject.toml. `cardcore/extension.py` reads the folder written here.
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import source_hash
from itertools import accumulate
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
SUFFIX = EXTENSION_SUFFIXES[0]
BUILD = f"cardcore/__compiled__/{SUFFIX.split('.')[1]}"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
WHEEL = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
MODULES: list[str] = WHEEL["hooks"]["custom"]["compiled"]

# Each of these is a setup script, and runs in a process of its own.
PROBE = """
import pathlib, setuptools
pathlib.Path("probe.c").write_text("#include <Python.h>\\nPyMODINIT_FUNC PyInit_p() {return 0;}")
setuptools.setup(packages=[], ext_modules=[setuptools.Extension("p", ["probe.c"])],
                 script_args=["--quiet", "build_ext", "--build-lib=probe"])
"""
COMPILE = """
import os, sys, setuptools
from mypyc.build import mypycify
options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports",
           "--follow-imports=silent"]
extensions = mypycify(options + sys.argv[1:], group_name="cardcore", debug_level="0")
for extension in extensions:
    # A newer compiler's warnings should not cost a user the extension.
    extension.extra_compile_args = [a for a in extension.extra_compile_args if a != "-Werror"]
    if sys.platform == "linux":
        # These let calls within the library be inlined, and make those into Python direct.
        extension.extra_compile_args += ["-fno-semantic-interposition", "-fno-plt"]
command = ["--quiet", "build_ext", "--build-lib=out", f"--parallel={os.cpu_count() or 1}"]
setuptools.setup(packages=[], ext_modules=extensions, script_args=command)
"""


def path_of(module: str) -> str:
    return module.replace(".", "/") + ".py"


def imported(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def sources() -> dict[str, bytes]:
    """Give the compiled modules, those of ours that they import, and the packages above both.

    mypyc copies constants and layouts from any module that it reads. It is shown only these files,
    so their digests cover all that it can have copied. To it, every other import is `Any`.
    """
    files = {
        file.relative_to((ROOT / package).parent).as_posix(): file
        for package in WHEEL["packages"]
        for file in (ROOT / package).rglob("*.py")
    }
    wanted = set()
    for module in MODULES:
        if path_of(module) not in files:
            sys.exit(f"pyproject.toml lists {module} as compiled, but there is no such module.")
        for name in (module, *imported(files[path_of(module)].read_bytes())):
            for prefix in accumulate(name.split("."), "{}.{}".format):
                wanted |= {path_of(prefix), path_of(f"{prefix}.__init__")}
    return {path: files[path].read_bytes() for path in sorted(wanted & files.keys())}


def digests(files: dict[str, bytes]) -> str:
    return "".join(f"{path} {source_hash(source).hex()}\n" for path, source in files.items())


def compile_into(folder: Path, files: dict[str, bytes]) -> str:
    """Write the extensions to a folder, or give a line on why not, and then the tools' output."""
    with tempfile.TemporaryDirectory(prefix="cardcore-build-") as work:
        # Laid out as installed, so that tracebacks name files that the import path leads to.
        for path, source in files.items():
            Path(work, path).parent.mkdir(parents=True, exist_ok=True)
            Path(work, path).write_bytes(source)
        for script, reason in (
            (PROBE, "the installation found no working C compiler, or no Python headers."),
            (COMPILE, "mypyc failed to compile it."),
        ):
            command = [sys.executable, "-P", "-c", script, *map(path_of, MODULES)]
            done = subprocess.run(command, cwd=work, capture_output=True, check=False)
            if done.returncode:
                return f"{reason}\n{(done.stdout + done.stderr).decode(errors='replace')}"
        for file in (out := Path(work, "out")).rglob(f"*{SUFFIX}"):
            shutil.copy(file, folder / ".".join(file.relative_to(out).parts))
    return ""


def build(folder: Path) -> str:
    """Bring a folder of extensions up to date, or record in it why that failed, and return that."""
    files = sources()
    script = source_hash(Path(__file__).read_bytes()).hex()
    recipe = f"{script} {metadata.version('mypy')} {MODULES}\n{digests(files)}"
    if (folder / "recipe").is_file() and (folder / "recipe").read_text("utf-8") == recipe:
        return ""
    # Made aside and renamed, so that no process finds half a build, or has its own overwritten.
    fresh = folder.with_name(f"{folder.name}.{os.getpid()}")
    fresh.mkdir(parents=True)
    try:
        failure = compile_into(fresh, files)
        notes = {"failure": failure} if failure else {"digests": digests(files), "recipe": recipe}
        for name, text in notes.items():
            (fresh / name).write_text(text, "utf-8")
        if folder.exists():
            shutil.rmtree(folder)
        fresh.rename(folder)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)
    return failure


class Hook(BuildHookInterface):
    """Adds the extension to a wheel, or to the checkout of an editable installation."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="cardcore-wheel-")
        if os.environ.get("CARDCORE_COMPILED") == "0":
            return
        folder = Path(ROOT if version == "editable" else self._scratch.name, BUILD)
        if failure := build(folder):
            self.app.display_warning(f"The engine will run from source, because {failure}")
        if version != "editable":
            build_data["force_include"][str(folder)] = BUILD
            build_data.update(pure_python=bool(failure), infer_tag=not failure)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


if __name__ == "__main__":
    if problem := build(ROOT / BUILD):
        sys.exit(f"The engine is not compiled, because {problem}")
