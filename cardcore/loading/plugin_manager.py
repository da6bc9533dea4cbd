"""A plugin manager that rejects mistakes which pluggy silently ignores."""

import inspect
from typing import Any

import pluggy

from cardcore.model.errors import InputError
from cardcore.model.wording import suggest

_PREFIX = "cardcore_"


class StrictPluginManager(pluggy.PluginManager):
    """Refuses a hook that is misspelt, lacks its decorator or has a default argument."""

    def __init__(self, hooks: type) -> None:
        super().__init__("cardcore")
        self.add_hookspecs(hooks)
        self._known = [name for name in vars(hooks) if name.startswith(_PREFIX)]

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        if name.startswith("__"):
            return None
        # Look the name up statically, because reading every attribute of a pydantic model warns.
        # `inspect.getattr_static` would double the time that a game takes to load.
        function = None
        for owner in (plugin,) if inspect.ismodule(plugin) else type(plugin).__mro__:
            if name in owner.__dict__:
                function = owner.__dict__[name]
                break
        if not inspect.isfunction(function):
            return None
        options = getattr(function, "cardcore_impl", None)
        if options is None and not name.startswith(_PREFIX):
            return None
        if options is None:
            raise InputError(f"{name} lacks the @hookimpl decorator.")
        hook = options.get("specname") or name
        if hook not in self._known:
            raise InputError(f"{hook} is not a hook here. {suggest(hook, self._known)}")
        if function.__defaults__:
            raise InputError(
                f"{name} has a parameter with a default, which is not allowed in a hook."
            )
        return options
