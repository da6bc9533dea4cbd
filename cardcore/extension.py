"""Redirects imports to the engine that `hatch_build.py` compiled, unless its source has changed.

The extension is stored where an ordinary import cannot find it. Importing this module makes the
choice once per process and for all modules together, because compiled modules call each other
directly.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from importlib.util import find_spec, source_hash, spec_from_loader
from types import ModuleType

_CORE, _SUFFIX = os.path.dirname(__file__), EXTENSION_SUFFIXES[0]
_BUILD = os.path.join(_CORE, "__compiled__", _SUFFIX.split(".")[1])
_LIBRARY = "cardcore__mypyc"
_REBUILD = "To compile it, run `make compile` in a checkout, or install cardcore again."
# The source file of each compiled module.
_sources: dict[str, str] = {}


class _Importer(ExtensionFileLoader):
    """Finds and loads the compiled modules."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in _sources and name != _LIBRARY:
            return None
        return spec_from_loader(name, cls(name, os.path.join(_BUILD, name + _SUFFIX)))

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        # Compiled modules import each other without going through this loader.
        for name in _sources.keys() & sys.modules.keys():
            sys.modules[name].__file__ = _sources[name]


def _use_extension() -> str:
    """Activate the extension. Return the reason if that is impossible, or else an empty string."""
    if os.environ.get("CARDCORE_COMPILED") == "0":
        return "CARDCORE_COMPILED is 0."
    if not os.path.isdir(_BUILD):
        return f"it was not compiled for this Python. {_REBUILD}"
    if "failure" in (built := os.listdir(_BUILD)):
        with open(os.path.join(_BUILD, "failure"), encoding="utf-8") as failure:
            return f"{failure.readline().strip()} {_REBUILD}"
    with open(os.path.join(_BUILD, "digests"), encoding="utf-8") as lines:
        digests = dict(map(str.split, lines))
    for path, digest in digests.items():
        spec = find_spec(path.partition("/")[0])
        file = os.path.join(os.path.dirname((spec and spec.origin) or ""), *path.split("/")[1:])
        with open(file, "rb") as source:
            if source_hash(source.read()).hex() != digest:
                return f"{path} has changed since it was compiled. {_REBUILD}"
        if (name := path.removesuffix(".py").replace("/", ".")) + _SUFFIX in built:
            _sources[name] = file
    if early := _sources.keys() & sys.modules.keys():
        return f"{min(early)} was imported before cardcore."
    sys.meta_path.insert(0, _Importer)
    # While a module's body runs, mypyc derives its `__file__` from the library's.
    import_module(_LIBRARY).__file__ = os.path.join(os.path.dirname(_CORE), _LIBRARY)
    return ""


try:
    WHY_NOT_COMPILED = _use_extension()
except (ImportError, OSError, ValueError) as error:
    _sources.clear()
    WHY_NOT_COMPILED = f"its extension cannot be used ({error}). {_REBUILD}"


def status() -> str:
    """Return a sentence that says whether the engine is compiled and, if it is not, why."""
    if WHY_NOT_COMPILED:
        return f"The engine runs from source, because {WHY_NOT_COMPILED}"
    return "The engine is compiled."
