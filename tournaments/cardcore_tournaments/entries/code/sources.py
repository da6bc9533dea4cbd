"""Finds the files that make up a bot, by reading its imports."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from cardcore_tournaments.entries.code.outlines import outline

NOT_BOTS = ("_", ".", "test_", "conftest.py", "setup.py")


def read(path: Path) -> bytes:
    """Return a file's source or, if it cannot be read, source that raises the error."""
    try:
        return path.read_bytes()
    except OSError as error:
        return f"raise OSError({f'cannot read {path.name}: {error.strerror}'!r})".encode()


def imports(source: bytes) -> frozenset[str]:
    """Return the full names of the modules that some code imports."""
    return frozenset(outline(source).imports)


def top_imports(source: bytes) -> set[str]:
    """Return the top-level packages and modules that some code imports."""
    return {name.partition(".")[0] for name in imports(source)}


def is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        return name in sys.stdlib_module_names or find_spec(name) is not None
    return False


def is_namesake(file: Path) -> bool:
    """Return whether a file has an installed module's name, but is not meant to replace it."""
    if file.stem in sys.stdlib_module_names:
        return True
    return os.path.isfile(file) and b"Bot" in read(file) and is_installed(file.stem)


def gather(main: Path, shares_folder: bool, classmates: Collection[str] = ()) -> dict[str, bytes]:
    """Return a bot's file and the modules beside it that it imports, directly or indirectly."""
    return with_helpers({main.name: read(main)}, main.parent, shares_folder, classmates)


def with_helpers(
    code: Mapping[str, bytes], folder: Path, shares_folder: bool, classmates: Collection[str]
) -> dict[str, bytes]:
    """Return `code` plus the modules of a folder that it imports, except the `classmates`."""
    found, waiting, seen = {**code}, [*code], set[str]()
    while waiting:
        source = found[waiting.pop()]
        run = (
            file
            for file in outline(source).files
            if file.parts[0].partition(".")[0] not in classmates
        )
        files = [folder / file for file in sorted(run)]
        for name in sorted(top_imports(source) - seen):
            seen.add(name)
            if not name.isidentifier() or name.startswith("cardcore") or name in classmates:
                continue
            # In a shared folder, a classmate's random.py or numpy.py must not replace the real one.
            if not (shares_folder and is_namesake(folder / f"{name}.py")):
                files += (
                    sorted((folder / name).rglob("*.py")) if os.path.isdir(folder / name) else []
                )
                files.append(folder / f"{name}.py")
        for file in filter(os.path.isfile, files):
            if (key := file.relative_to(folder).as_posix()) not in found:
                found[key] = read(file)
                waiting.append(key)
    return found


def named_zips(code: Iterable[bytes]) -> set[str]:
    """Return the zips that some code names. A model library's `load` may omit the suffix."""
    stems: list[bytes] = []
    for source in code:
        stems += re.findall(rb"""(?<=["'/])([^"'/\n]+)\.zip["']""", source)
        for call in re.findall(rb"load\(.*", source):
            stems += re.findall(rb"""(?<=["'/])([^"'/]+)["']""", call)
    return {f"{stem.decode(errors='replace')}.zip" for stem in stems}


def passed_over(folder: Path, used: Collection[str]) -> list[str]:
    """Return the files and subfolders that are not `used`, but may be misnamed bots."""

    def suspect(path: Path) -> bool:
        if path.is_dir():
            return not path.name.startswith(NOT_BOTS) and any(path.rglob("*.[pP][yY]"))
        if not re.search(r"(?i)^[^.].*\.(py(\.txt)?|ipynb)$", path.name) or not path.is_file():
            return False
        return bool(re.search(rb"class \w+\([\w.]*Bot\)", read(path)))

    return [p.name for p in sorted(folder.iterdir()) if p.name not in used and suspect(p)]


def named_paths(folder: Path, code: Mapping[str, bytes]) -> set[Path]:
    """Return the files and subfolders of a folder that appear as strings in some code."""
    return {
        folder / text
        for source in code.values()
        for text in outline(source).strings
        if text.strip("./") and ".." not in text
        if not os.path.isabs(text) and os.path.exists(folder / text)
    }


def installed_files(cls: type) -> dict[str, Path]:
    """Return an installed bot's files, and those that it imports from its top-level package."""
    top = cls.__module__.partition(".")[0]
    files = {file.name: file for file in of_class(cls)}
    if not (roots := getattr(sys.modules[top], "__path__", None)):
        return files
    root, waiting = Path(roots[0]), [*files.values()]
    found = {*waiting}
    for file in waiting:
        for name in imports(read(file)) if file.suffix == ".py" else ():
            # A relative import has lost its dots, so it is tried from each folder above.
            bases = (base for base in file.parents if base.is_relative_to(root.parent))
            for path in (base.joinpath(*name.split(".")) for base in bases):
                near = {path.with_suffix(".py"), path / "__init__.py"} - found
                waiting += (new := [p for p in near if p.is_relative_to(root) and p.is_file()])
                found.update(new)
    for file in [*found]:
        if file.suffix == ".py":
            named = named_paths(file.parent, {file.name: read(file)})
            found.update(path for path in named if path.is_file())
    return {file.relative_to(root).as_posix(): file for file in found}


def of_class(cls: type) -> list[Path]:
    """Return an installed bot's file or, if it is a package, the package's files."""
    file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    if file.name == "__init__.py":
        return sorted(path for path in file.parent.iterdir() if path.is_file())
    return [file] if file.is_file() else []
