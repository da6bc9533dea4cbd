"""Single-file rule plugins, which need no packaging."""

from __future__ import annotations

import codecs
import copyreg
import hashlib
import linecache
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from cardcore.model.errors import InputError
from cardcore.model.wording import suggest


@dataclass(frozen=True)
class PluginFile:
    """Holds a plugin's source as it was read, so that every process runs the same version.

    Two plugin files are equal if their source is equal, whatever their paths.
    """

    path: str = field(compare=False)
    source: bytes = field(compare=False, repr=False)
    digest: str

    @staticmethod
    def read(file: str | os.PathLike[str]) -> PluginFile:
        """Read a plugin file without running it."""
        path = Path(os.path.expanduser(file))
        if not os.path.exists(path):
            near = [str(other) for other in path.parent.glob("*.py")][:20]
            raise InputError(
                f"There is no plugin file '{file}'. {suggest(str(path), near)}".strip()
            )
        if path.suffix.lower() != ".py" or not path.is_file():
            raise InputError(f"'{file}' is not a plugin file. Name a single file that ends in .py.")
        try:
            source = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read the plugin file '{file}': {error.strerror}.") from None
        # An editor or Git may change the BOM and the line endings, so the digest ignores them.
        plain = source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        return PluginFile(os.path.abspath(path), source, hashlib.sha256(plain).hexdigest()[:16])

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    def module(self) -> ModuleType:
        """Return the plugin's module, running the source once in each process."""
        # The file's own name might clash with another plugin or with a standard module.
        name = f"_plugin_{self.digest}"
        if name not in sys.modules:
            code = compile(self.source, self.path, "exec", dont_inherit=True)
            # Tracebacks then quote this version, even where the file is absent.
            lines = [f"{line}\n" for line in decode_source(self.source).split("\n")]
            linecache.cache[self.path] = len(self.source), None, lines, self.path
            module = sys.modules[name] = _PluginModule(name)
            vars(module).update(__file__=self.path, __plugin__=self)
            try:
                exec(code, vars(module))
            except BaseException:
                del sys.modules[name]
                raise
            for kind in classes_in(module):
                # The instances of a metaclass are classes, which pickle by name.
                if not issubclass(kind, type):
                    copyreg.pickle(kind, _reduce_with_source)
        return sys.modules[name]


GivenPlugin = str | os.PathLike[str] | PluginFile
GivenPlugins = GivenPlugin | Iterable[GivenPlugin] | None
"""The values that `plugins=` accepts: paths, or the `plugins` of a loaded game."""


def read_plugins(given: GivenPlugins) -> tuple[PluginFile, ...]:
    """Read each plugin file, dropping duplicates of the same source."""
    is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable | None)
    files: Any = [given] if is_one else given or ()
    found = []
    for file in files:
        if not isinstance(file, str | os.PathLike | PluginFile):
            raise InputError(f"A plugin must be the path of a .py file, not {file!r}.")
        found.append(file if isinstance(file, PluginFile) else PluginFile.read(file))
    return tuple(dict.fromkeys(found))


def classes_in(owner: ModuleType | type) -> Iterator[type]:
    """Yield the classes that a module or class defines, including nested classes."""
    is_class = isinstance(owner, type)
    module = owner.__module__ if is_class else owner.__name__
    prefix = f"{owner.__qualname__}." if is_class else ""
    for kind in [*vars(owner).values()]:
        is_own = isinstance(kind, type) and kind.__module__ == module
        if is_own and kind.__qualname__.startswith(prefix):
            yield kind
            yield from classes_in(kind)


class _PluginModule(ModuleType):
    """A module that pickles as its source, because no other process can import it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return PluginFile.module, (self.__plugin__,)


def _reduce_with_source(instance: Any) -> Any:
    """Pickle an instance with its module first, so that the unpickler can find its class."""
    if isinstance(usual := instance.__reduce_ex__(2), str):
        return usual
    return _rebuild, (sys.modules[type(instance).__module__], *usual[:2]), *usual[2:]


def _rebuild(module: ModuleType, make: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return make(*arguments)
