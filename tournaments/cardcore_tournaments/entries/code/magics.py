"""Reads the arguments of the IPython magics that name files."""

import posixpath
import re
import shlex
from pathlib import PurePosixPath

WRITING = ("writefile", "file")
_COLAB = "/content/"


def own_path(text: str) -> PurePosixPath:
    """Return a path relative to the notebook's folder. Raises ValueError if it leads outside."""
    path = PurePosixPath(posixpath.normpath(text.replace("\\", "/").removeprefix(_COLAB)))
    if ".." in path.parts or re.match(r"[/~]|[A-Za-z]:", str(path)):
        raise ValueError(f"{text} is outside the notebook's own folder")
    return path


def _words(arguments: str) -> list[str]:
    return shlex.split(arguments.replace("\\", "/"))


def written_file(arguments: str) -> tuple[PurePosixPath, bool]:
    """Return the file that `%%writefile` writes, and whether it appends.

    Raises ValueError if the arguments are invalid.
    """
    words = _words(arguments)
    if len(names := [word for word in words if word not in ("-a", "--append")]) != 1:
        raise ValueError("%%writefile takes the name of one file")
    return own_path(names[0]), len(words) > 1


def run_file(arguments: str) -> PurePosixPath:
    """Return the Python file that `%run` runs, which may be a converted notebook.

    Raises ValueError if the arguments are invalid.
    """
    if not (names := [word for word in _words(arguments) if not word.startswith("-")]):
        raise ValueError("%run takes the name of a file")
    return own_path(re.sub(r"(\.py|\.ipynb)?$", ".py", names[0], count=1))
