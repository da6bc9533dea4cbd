"""Finds the bot in what one person has handed in, however it is packed and named."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from cardcore.model.wording import first_few
from cardcore_tournaments.entries.code import cells, notebooks, sources
from cardcore_tournaments.entries.code.lineage import Lineage, looks_like_bot
from cardcore_tournaments.entries.code.outlines import outline
from cardcore_tournaments.entries.files import archives, zip_names
from cardcore_tournaments.entries.files.archives import MAX_NESTING, File, Files, Unusable

_PYTHON = re.compile(r"(?i)(.+)\.py(?:\.txt|\.py)?", re.S)
_BOT = re.compile(r"(?i)bot( ?\(\d+\)| copy( \d+)?| - copy)?\.py")
_TEST = re.compile(r"(?i)(^|/)(tests?/|test_|conftest\.py|setup\.py)|_test\.py$")
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".ppt", ".pptx")
_LONGEST_SOURCE = 20_000_000


def may_be_hand_in(name: str) -> bool:
    """Return whether a file that lies loose in a folder of bots may be somebody's whole hand-in."""
    suffixes = (".zip", ".ipynb", *_OTHER_ARCHIVES, *_DOCUMENTS)
    return name.lower().endswith(suffixes) or bool(_PYTHON.fullmatch(name))


def holds_bot(path: PurePosixPath, file: File) -> bool:
    """Guess quickly whether a file holds a bot. Every zip is assumed to."""
    is_code = _PYTHON.fullmatch(path.name) or path.suffix.lower() == ".ipynb"
    if not is_code or _TEST.search(str(path)) or file.size > _LONGEST_SOURCE:
        return archives.is_zip(path)
    if _is_notebook(path):
        return b"class " in file.read()
    return bool(_BOT.fullmatch(path.name)) or looks_like_bot(file.read())


def _is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def is_document(name: str) -> bool:
    return name.lower().endswith(_DOCUMENTS)


def without_documents(files: Files) -> Files:
    return {path: file for path, file in files.items() if not is_document(path.name)}


def without_tests(paths: Iterable[PurePosixPath]) -> list[PurePosixPath]:
    return [path for path in paths if not _TEST.search(str(path))]


def top_folder(files: Files, main: PurePosixPath) -> PurePosixPath:
    """Return the innermost folder that holds all the files and is not an imported package."""
    packages = sources.top_imports(files[main].read())
    modules = {path.name.removesuffix(".py") for path in files if path.suffix == ".py"}
    shared = (p for p in main.parents if all(p in other.parents for other in files))
    return next(p for p in shared if p.name not in packages - modules - {""})


def prepare(files: Files) -> tuple[Files, PurePosixPath]:
    """Unpack and convert a hand-in, and return its files and its main file.

    Raises Unusable if it is over a limit, or if no single bot can be found.
    """
    archives.check_limits(files)
    files = _with_python_names(_unzipped(archives.with_text_names(files)))
    converted = _Converted(files)
    code = {path: file.read() for path, file in files.items() if path.suffix == ".py"}
    if not (code := code | converted.code):
        raise converted.errors[0] if converted.errors else Unusable(_why_no_code(files))
    files, main = converted.files_for(_main_file(code))
    archives.check_limits(files)
    return files, main


def digest_of(files: Files) -> str:
    """Return a digest of a hand-in that cannot play, which is the same in every export."""
    try:
        archives.check_limits(files)
        with suppress(Unusable):
            files = _unzipped(files)
        files = {path: _without_outputs(path, file) for path, file in files.items()}
        return archives.digest_of(archives.without_shared_folders(files))
    except Exception:
        # If the files are too large or unreadable, hash their names and sizes instead.
        sizes = {path: archives.holding(b"%d" % file.size) for path, file in files.items()}
        return archives.digest_of(archives.without_shared_folders(sizes))


def _without_outputs(path: PurePosixPath, file: File) -> File:
    if _is_notebook(path):
        with suppress(Unusable):
            return archives.holding(ascii(notebooks.code_cells(file.read(), path.name)).encode())
    return file


def _unzipped(files: Files) -> Files:
    """Unpack each zip into a folder, unless the code names it, as it may a saved model."""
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


def _with_python_names(files: Files) -> Files:
    """Add a `.py` file for each name such as `BOT.PY` and `bot.py.txt`."""
    odd = (path for path in files if path.suffix != ".py")
    names = {path: found[1] for path in odd if (found := _PYTHON.fullmatch(path.name))}
    return {path.with_name(f"{name}.py"): files[path] for path, name in names.items()} | files


class _Converted:
    """Holds the modules that are converted from a hand-in's notebooks."""

    def __init__(self, files: Files) -> None:
        # A notebook's outputs change whenever it is run, and are no part of the bot.
        self._files = {path: file for path, file in files.items() if not _is_notebook(path)}
        self.code: dict[PurePosixPath, bytes] = {}
        """A module for each notebook, and each new or changed module that a notebook writes."""
        self.errors: list[Unusable] = []
        self._writers: dict[PurePosixPath, PurePosixPath] = {}
        for path in sorted(filter(_is_notebook, files)):
            try:
                notebook = notebooks.translate(files[path].read(), path.name)
            except Unusable as error:
                self.errors.append(error)
            else:
                self._add(path, notebook)

    def _add(self, path: PurePosixPath, notebook: cells.Notebook) -> None:
        def before(name: PurePosixPath) -> bytes:
            return file.read() if (file := self._files.get(path.parent / name)) else b""

        written = notebooks.written_modules(notebook, before)
        new = {path.parent / name: text for name, text in written.items() if text != before(name)}
        for file, text in new.items():
            if self.code.get(file, text) != text:
                raise Unusable(f"It is ambiguous: two notebooks write {file.name}. Keep one.")
        module, source = path.with_suffix(".py"), cells.dumps(notebook)
        is_taken = any(module in files for files in (self._files, new, self.code))
        if is_taken or path.stem in sources.top_imports(source):
            module = path.with_name(f"{path.stem}{cells.SUFFIX}.py")
        self.code |= {**new, module: source}
        self._writers |= dict.fromkeys(new, module)

    def files_for(self, main: PurePosixPath) -> tuple[Files, PurePosixPath]:
        """Return a bot's files and its main file. If a notebook writes `main`, that is the main."""
        code = {**self.code}
        if writer := self._writers.get(main):
            bot_file = main.relative_to(writer.parent).as_posix()
            code[writer] = cells.dumps(cells.loads(code[writer])._replace(bot_file=bot_file))
            main = writer
        own = [file.read() for path, file in self._files.items() if path.suffix == ".py"]
        imported = _imported([*own, *code.values()] if code else [])
        files = {**self._files}
        for path, text in code.items():
            if main in (path, self._writers.get(path)):
                files[path] = archives.holding(text)
            elif path.stem in imported:
                files.setdefault(path, archives.holding(text))
        return files, main


def _imported(code: Iterable[bytes]) -> set[str]:
    return {part for source in code for name in sources.imports(source) for part in name.split(".")}


def _main_file(code: Mapping[PurePosixPath, bytes]) -> PurePosixPath:
    lineage = Lineage(code)
    found = [path for path in code if lineage.may_hold_bot(path)]
    named = [p for p in code if _BOT.fullmatch(p.name) and not cells.is_notebook(code[p])]
    bots = without_tests({*found, *named})
    # The only bot may be called test_bot.py, and a lone file is loaded to learn its error.
    bots = bots or found or [path for path in code if _may_load(code[path], len(code) == 1)]
    if not bots:
        names = [_as_handed_in(path, code) for path in code]
        lack = f"None of {_some(names)} defines a" if names[1:] else f"{_some(names)} defines no"
        raise Unusable(f"{lack} bot. Write a class that extends cardcore.Bot.")
    bases = {path: lineage.bases(path) for path in bots}

    def builds_on(path: PurePosixPath, other: PurePosixPath) -> bool:
        return bool(bases[path] & {*lineage.bots(other), *lineage.final_bots(other)})

    # A `.py` file that was exported from a notebook is preferred to the notebook.
    exported = {path: path.with_name(path.name.replace(cells.SUFFIX, "")) for path in bots}
    bots = [p for p, e in exported.items() if p == e or e not in bases or builds_on(p, e)]
    for own in sorted(path for path in bots if path.name.lower() == "bot.py"):
        # `bot.py` wins within its folder, except against a copy such as `bot (1).py`, or against a
        # bot that extends it, as a student's bot extends a starter.
        beside = (p for p in bots if p.parent != own.parent or not _BOT.fullmatch(p.name))
        losers = {p for p in beside if own.parent in p.parents and not builds_on(p, own)}
        bots = [path for path in bots if path not in losers]
    extended = {base for path in bots for base in bases[path]}
    bots = [path for path in bots if not lineage.final_bots(path) & extended] or bots
    imported = _imported(code[path] for path in bots)
    bots = [p for p in bots if p.stem not in imported or p.name == "bot.py"] or bots
    if len({code[path] for path in bots}) > 1:
        raise Unusable(
            f"It is ambiguous: {_some(_as_handed_in(path, code) for path in bots)} each hold a "
            "bot. Hand in only the one that is to play."
        )
    return min(bots, key=lambda path: (len(path.parts), len(path.name), path))


def _may_load(source: bytes, is_alone: bool) -> bool:
    """Return whether loading some code could show a bot, or the error that hides one."""
    if not cells.is_notebook(source):
        return is_alone
    return outline(source).is_broken or any(cls.bases for cls in outline(source).classes)


def _as_handed_in(path: PurePosixPath, code: Mapping[PurePosixPath, bytes]) -> PurePosixPath:
    return path.with_name(cells.notebook_name(path.name)) if cells.is_notebook(code[path]) else path


def _why_no_code(files: Files) -> str:
    if not files:
        return "It is empty. Hand in the bot's .py file."
    if packed := [path for path in files if path.suffix.lower() in _OTHER_ARCHIVES]:
        return f"{packed[0].name} cannot be opened. Hand it in as a .zip."
    return f"It holds no Python code, only {_some(files)}. Hand in the bot's .py file."


def _some(paths: Iterable[PurePosixPath]) -> str:
    """List a few of the paths for a message, without the folders that they all share."""
    parts = [path.parts for path in sorted(paths)]
    while all(len(own) > 1 and own[0] == parts[0][0] for own in parts):
        parts = [own[1:] for own in parts]
    return first_few(["/".join(own) for own in parts])
