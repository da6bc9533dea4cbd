"""Finds the bot in what one person has handed in, however it is packed and named."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from cardcore.model.wording import listing
from cardcore_tournaments.entries import archives, notebooks, sources, zip_names
from cardcore_tournaments.entries.archives import MAX_NESTING, File, Files, Unusable

_PYTHON = re.compile(r"(?i)(.+)\.py(?:\.txt|\.py)?", re.S)
_BOT = re.compile(r"(?i)bot( ?\(\d+\)| copy( \d+)?| - copy)?\.py")
_TEST = re.compile(r"(?i)(^|/)(tests?/|test_|conftest\.py|setup\.py)|_test\.py$")
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".ppt", ".pptx")
_LONGEST_SOURCE = 20_000_000


def may_be_hand_in(name: str) -> bool:
    """Whether a file that lies loose in a folder of bots may be somebody's whole hand-in."""
    suffixes = (".zip", ".ipynb", *_OTHER_ARCHIVES, *_DOCUMENTS)
    return name.lower().endswith(suffixes) or bool(_PYTHON.fullmatch(name))


def holds_bot(path: PurePosixPath, file: File) -> bool:
    """A quick look, which takes every zip for a bot."""
    is_code = _PYTHON.fullmatch(path.name) or path.suffix.lower() == ".ipynb"
    if not is_code or _TEST.search(str(path)) or file.size > _LONGEST_SOURCE:
        return archives.is_zip(path)
    if path.suffix.lower() == ".ipynb":
        return b"class " in file.read()
    return bool(_BOT.fullmatch(path.name)) or sources.looks_like_bot(file.read())


def is_document(name: str) -> bool:
    return name.lower().endswith(_DOCUMENTS)


def without_documents(files: Files) -> Files:
    return {path: file for path, file in files.items() if not is_document(path.name)}


def top_folder(files: Files, main: PurePosixPath) -> PurePosixPath:
    """The innermost folder that holds all the files, and is no package that the bot imports."""
    packages = sources.top_imports(files[main].read())
    modules = {path.name.removesuffix(".py") for path in files if path.suffix == ".py"}
    shared = (p for p in main.parents if all(p in other.parents for other in files))
    return next(p for p in shared if p.name not in packages - modules - {""})


def prepare(files: Files) -> tuple[Files, PurePosixPath]:
    """The files as the bot needs them, and which is its main file."""
    archives.check_limits(files)
    files = _as_modules(_unzipped(files))
    archives.check_limits(files)
    return files, _main_file(files)


def digest_of(files: Files) -> str:
    """Give a digest of a hand-in that cannot play, which is the same in every export."""
    try:
        archives.check_limits(files)
        with suppress(Unusable):
            files = _unzipped(files)
        return archives.digest_of(archives.without_shared_folders(files))
    except Unusable:
        # What is too large to read, or cannot be read, goes by its names and sizes.
        sizes = {path: File(0, (b"%d" % file.size).__bytes__) for path, file in files.items()}
        return archives.digest_of(archives.without_shared_folders(sizes))


def _unzipped(files: Files) -> Files:
    """Each zip becomes a folder, unless the code names it, as it may a saved model."""
    for _ in range(MAX_NESTING + 1):
        if not (zips := [*filter(archives.is_zip, files)]):
            return files
        code = [file.read() for path, file in files.items() if path.suffix in (".py", ".ipynb")]
        # A notebook is JSON, which escapes the quotes in its code.
        named = sources.named_zips(source.replace(b'\\"', b'"') for source in code)
        if not (zips := [path for path in zips if path.name not in named]):
            return files
        files, words = dict(files), zip_names.words_in(code)
        taken = {place for path in files for place in (path, *path.parents)}
        size = archives.megabytes(files.values())
        for path in zips:
            contents = archives.in_zip(packed := files.pop(path), path.name, words)
            folder = path if path.with_suffix("") in taken else path.with_suffix("")
            taken.add(folder)
            files |= {folder / inner: file for inner, file in contents.items()}
            size += archives.megabytes(contents.values()) - archives.megabytes([packed])
            if size > archives.MAX_MEGABYTES or len(files) > archives.MAX_FILES:
                archives.check_size(files.values())
        archives.check_limits(files)
    raise Unusable(f"Its zips lie more than {MAX_NESTING} deep in other zips. Zip it only once.")


def _as_modules(files: Files) -> Files:
    """With a `.py` file for each notebook, and for names such as `BOT.PY` and `bot.py.txt`."""
    made: Files = {}
    broken: list[Unusable] = []
    for path, file in files.items():
        if path.suffix.lower() == ".ipynb":
            try:
                modules = notebooks.modules_of(file.read(), path.stem)
            except Unusable as error:
                broken.append(error)
                continue
            for name, text in modules.items():
                data = text.encode(errors="replace")
                made[path.with_name(name)] = File(len(data), data.__bytes__)
        elif (found := _PYTHON.fullmatch(path.name)) and path.suffix != ".py":
            made[path.with_name(f"{found[1]}.py")] = file
    if not made:
        if broken and not any(path.suffix == ".py" for path in files):
            raise broken[0]
        return files
    # A notebook's outputs change whenever it is run, and are no part of the bot.
    return made | {path: file for path, file in files.items() if path.suffix.lower() != ".ipynb"}


def _main_file(files: Files) -> PurePosixPath:
    code = {path: file.read() for path, file in files.items() if path.suffix == ".py"}
    if not code:
        raise Unusable(_why_no_code(files))
    bots = [path for path in code if holds_bot(path, files[path])]
    # The only bot may be called test_bot.py, and a lone file is loaded to learn its error.
    bots = bots or [p for p in code if len(code) == 1 or sources.looks_like_bot(code[p])]
    if not bots:
        raise Unusable(
            f"None of {_some(code)} defines a bot. Write a class that extends cardcore.Bot."
        )
    for named in (path for path in bots if path.name.lower() == "bot.py"):
        # The documented name settles it within its folder, but not against a copy such as bot (1).
        beside = (p for p in bots if p.parent != named.parent or not _BOT.fullmatch(p.name))
        losers = {p for p in beside if named.parent in p.parents}
        bots = [path for path in bots if path not in losers]
    imported = {part for p in bots for name in sources.imports(code[p]) for part in name.split(".")}
    bots = [p for p in bots if p.stem not in imported or p.name == "bot.py"] or bots
    if len({code[path] for path in bots}) > 1:
        raise Unusable(
            f"It is ambiguous: {_some(bots)} each hold a bot. Hand in only the one that is to play."
        )
    return min(bots, key=lambda path: (len(path.parts), len(path.name), path))


def _why_no_code(files: Files) -> str:
    if not files:
        return "It is empty. Hand in the bot's .py file."
    if packed := [path for path in files if path.suffix.lower() in _OTHER_ARCHIVES]:
        return f"{packed[0].name} cannot be opened. Hand it in as a .zip."
    if notebook := next((path for path in files if path.suffix.lower() == ".ipynb"), None):
        return f"{notebook.name} defines no bot. Write a class that extends cardcore.Bot."
    return f"It holds no Python code, only {_some(files)}. Hand in the bot's .py file."


def _some(paths: Iterable[PurePosixPath]) -> str:
    """A few of them, without the folders that all share."""
    parts = [path.parts for path in sorted(paths)]
    while all(len(own) > 1 and own[0] == parts[0][0] for own in parts):
        parts = [own[1:] for own in parts]
    names = ["/".join(own) for own in parts]
    return listing(names if len(names) < 6 else [*names[:4], f"{len(names) - 4} more"])
