"""Reads the command line of a `cmd:` bot, and finds the code and programs that it needs."""

import os
import re
import shlex
import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

_SCRIPTS = {".bash", ".bat", ".cjs", ".cmd", ".jl", ".js", ".lua", ".mjs", ".php", ".pl", ".ps1"}
_SCRIPTS |= {".py", ".r", ".rb", ".sh", ".ts"}
_COMPILED = {".class", ".dll", ".exe", ".jar", ".java", ".so", ".wasm"}
_WORDS = re.compile(r"""[\w./\\@+-]+|(?<=["'])[\w./\\@+ -]+(?=["'])""")
_MOST_FILES, _LONGEST_SCRIPT = 500, 200_000


def split(line: str) -> list[str]:
    if os.name == "nt":
        return [word.strip('"') for word in shlex.split(line, posix=False)]
    return shlex.split(line)


def named_files(line: str, folder: Path) -> list[str]:
    """Return the words of a command line that name files."""
    return [word for word in split(line) if os.path.isfile(folder / word)]


def named_paths(line: str, folder: Path) -> list[Path]:
    """Return the paths in a command line, including those in `-cp a.jar:lib` or `--model=a.bin`."""
    parts = [part for word in split(line) for part in (word, *re.split("[=:]", word)) if part]
    paths = [folder / part.removesuffix("/*") for part in parts]
    # `java Bot` needs the classes beside Bot.class, and `python -m bot` needs bot.py.
    if any(os.path.isfile(folder / f"{part}.class") for part in parts):
        paths += sorted(folder.glob("*.class"))
    # `java pkg.Bot` needs the folder of its package.
    classes = (part for part in parts if os.path.isfile(folder / f"{part.replace('.', '/')}.class"))
    paths += (folder / name.partition(".")[0] for name in classes if "." in name)
    paths += (folder / f"{module}.py" for flag, module in pairwise(split(line)) if flag == "-m")
    return [*dict.fromkeys(Path(os.path.abspath(path)) for path in paths if os.path.exists(path))]


def main_file(line: str, folder: Path) -> Path | None:
    """Return the last code file in a command line that is not an installed program."""
    files = (path for path in named_paths(line, folder) if path.is_file() and is_code(path))
    return next((file for file in reversed([*files]) if not _is_installed(str(file))), None)


def _is_installed(word: str) -> bool:
    """Return whether a word names a program on the user's PATH."""
    is_on_path = os.path.dirname(word) in ("", *filter(os.path.isabs, os.get_exec_path()))
    return is_on_path and shutil.which(word) is not None


def is_code(file: Path) -> bool:
    if file.suffix:
        return file.suffix.lower() in _SCRIPTS | _COMPILED
    return os.access(file, os.X_OK)


def _script(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        start = opened.read(_LONGEST_SCRIPT)
        if file.suffix.lower() in _SCRIPTS or start.startswith(b"#!"):
            return start.decode(errors="replace")
    return ""


def helpers_of(script: Path, folder: Path) -> set[Path]:
    """Find the files of code that a script loads or starts, directly or not.

    The script may be in any language, so each of its words that names such a file counts.
    """
    found = [script]
    for file in found:
        text = _script(file)
        for word in sorted({*_WORDS.findall(text), *re.findall(r"""["']([^"'\n]+)["']""", text)}):
            for path in filter(is_code, _meanings(word, file, folder)):
                is_near = path.is_relative_to(script.parent)
                if is_near and path not in found and len(found) < _MOST_FILES:
                    found.append(path)
    return {*found[1:]}


def programs_of(line: str, folder: Path) -> tuple[str, ...]:
    """Find the installed programs that a command line and its scripts run."""
    named = [Path(os.path.abspath(folder / word)) for word in named_files(line, folder)]
    scripts = {*named, *(helper for file in named for helper in helpers_of(file, folder))}
    texts = [line, *(_shell_commands(script, _script(script)) for script in scripts)]
    # Any other executable file could be the user's secret, or another bot.
    installed = filter(_is_installed, {word for text in texts for word in _WORDS.findall(text)})
    own = (str(program) for script in scripts for program in _environments_programs(script, folder))
    return tuple(sorted({split(line)[0], *installed, *own}))


def _environments_programs(script: Path, folder: Path) -> set[Path]:
    """Find the programs that a shell script runs from a virtual environment in its own folder."""
    words = _WORDS.findall(_shell_commands(script, _script(script)))
    named = {path for word in words for path in _meanings(word, script, folder)}
    programs = (path.with_name("python") if path.name == "activate" else path for path in named)
    return {path for path in programs if _is_in_environment_of(path, script.parent)}


def _is_in_environment_of(program: Path, folder: Path) -> bool:
    """Return whether a program is in a virtual environment that lies wholly inside the folder.

    Only the link to Python may lead outside, since any other link could expose a secret.
    """
    environment, top = program.parent.parent, os.path.realpath(folder)
    if not (environment / "pyvenv.cfg").is_file():
        return False
    real = Path(os.path.realpath(program))
    is_python = real.parent.name == "bin" and real.name.startswith("python")
    parts = [*environment.iterdir(), *[program] * (not is_python)]
    return all(Path(os.path.realpath(part)).is_relative_to(top) for part in parts)


def _shell_commands(script: Path, text: str) -> str:
    """Return all of a shell script, or only the `#!` line of any other script."""
    if re.match(r"#!.*sh\b", text) or script.suffix in (".sh", ".bash"):
        return text
    return text.partition("\n")[0] if text.startswith("#!") else ""


def _meanings(word: str, script: Path, folder: Path) -> set[Path]:
    """Return the files that a word such as `$here/bot.js`, `./helper` or `helper` may refer to."""
    tails = {word, word.partition("/")[2]} - {""}
    names = {
        tail + suffix for tail in tails for suffix in ("", script.suffix, f"/index{script.suffix}")
    }
    paths = (os.path.abspath(base / name) for base in (folder, script.parent) for name in names)
    return {Path(path) for path in paths if os.path.isfile(path)}
