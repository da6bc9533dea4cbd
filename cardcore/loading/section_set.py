"""Reads the sections that a game names, and calls their hooks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from cardcore.engine.rules import Segment
from cardcore.loading.hooks import RuleHooks
from cardcore.loading.options import truth, validate
from cardcore.loading.plugin_manager import StrictPluginManager
from cardcore.loading.registry import Registry, find_offer, unknown_offer
from cardcore.loading.section import Section
from cardcore.loading.yaml_reader import Problems, Text, Where, from_data, locate, marked
from cardcore.model.errors import InputError, RuleError, explained
from cardcore.model.wording import fold, suggest

PLUGIN_ADVICE = "If a plugin file provides it, pass --plugin FILE.py, or plugins= in Python."
_REPORTED = "The cause has been reported."


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Convert an exception in a plugin's code to a `RuleError` that names the plugin."""
    try:
        yield
    except RuleError:
        raise
    except InputError as error:
        raise RuleError(str(error)) from error
    except (Exception, SystemExit) as error:
        raise RuleError(f"{plugin} failed: {explained(error)}") from error


def overlay(
    config: Mapping[str, Any], stated: Mapping[str, Any], registry: Registry, problems: Problems
) -> dict[str, Any]:
    """Return `config` with the sections in `stated` merged over it."""
    result, dropped, seen = dict(config), {}, set()
    for key, value in stated.items():
        where = getattr(key, "where", Where("", 0))
        try:
            found = find_offer(registry, "section", key)
        except InputError as error:
            problems.add(where, str(error))
            continue
        if found is None:
            problems.add(where, _unknown(key, registry))
            continue
        name, section, _ = found
        if name in seen:
            problems.add(where, f"'{name}' is repeated. Keep one.")
        seen.add(name)
        if section.shorthand and value == {}:
            problems.add(where, f"'{name}' has no value. Give it one, or remove the line.")
            continue
        inherited = result.pop(name, None)
        if section.shorthand or truth(value) is not False:
            merged = value if inherited is None else section.merge(inherited, value)
            result[marked(Text(name), where)] = merged
        else:
            dropped[name] = where
    offered = registry.offered("section")
    for name, where in dropped.items():
        if any(name in offered[key].needs for key in result):
            problems.add(
                where, f"'{name}' cannot be switched off. Remove the line, or set its keys."
            )
    return result


def _unknown(key: str, registry: Registry) -> str:
    for name, section in registry.offered("section").items():
        if key in section.model_fields and key != section.shorthand:
            return f"Unknown key '{key}' here. It belongs under '{name}:', indented."
    if fold(key) in ("plugin", "plugins"):
        return (
            f"A rule file never runs code, so it takes no '{key}'. Remove the line, and pass "
            "--plugin FILE.py, or write 'plugins:' in a tournament file."
        )
    heading = ["name", "extends", "description", "also_called"]
    return f"{unknown_offer(registry, 'section', key, heading).strip()} {PLUGIN_ADVICE}"


class SectionSet:
    """Holds the sections of one game or of one segment, and calls their hooks."""

    def __init__(
        self,
        config: Mapping[str, Any],
        registry: Registry,
        where: Where,
        problems: Problems,
        ready: Mapping[str, Section] | None = None,
    ) -> None:
        """Read the sections of `config`. `ready` holds sections that have been read already."""
        self.config, self.registry, self.where, self.problems = config, registry, where, problems
        self.by_key: dict[str, Section] = {}
        self.complete = True
        self._damaged: set[str] = set()
        self._segments: dict[int, tuple[object, SectionSet]] = {}
        self._manager = StrictPluginManager(RuleHooks)
        self._last_asked: dict[str, dict[str, Any]] = {}
        offered = registry.offered("section")
        wanted = list(config)
        for key in wanted:
            for needed in offered[key].needs:
                if needed not in offered:
                    message = f"'{key}' needs the section '{needed}'. Install its plugin."
                    problems.add(locate(config, [key], where), message)
                elif needed not in wanted:
                    wanted.append(needed)
        self.excluded = {other: key for key in wanted for other in offered[key].excludes}
        for other, key in self.excluded.items():
            if other in config and truth(config[other]) is not False:
                message = f"'{other}' does not apply in a game with '{key}'. Remove one of them."
                problems.add(locate(config, [other], where), message)
                self.complete = False
        ready = ready or {}
        read = {key: ready.get(key) or self._read(key, self.config) for key in wanted}
        self._spelt_out = self._spell_out(read)
        for key in self._spelt_out:
            if self._spelt_out[key] is not config.get(key) and key not in self._damaged:
                read[key] = ready.get(key) or self._read(key, self._spelt_out)
        # Use the registry's order, not the file's. Built-ins register first, so they are called
        # last.
        for key in (key for key in offered if key in read):
            if (section := read[key]) is None:
                self.complete = False
            else:
                self.by_key[key] = section
                self._manager.register(section, key)

    def _spell_out(self, sections: Mapping[str, Section | None]) -> dict[str, Any]:
        """Return the configuration with its shorthand sections expanded."""
        config, offered = dict(self.config), self.registry.offered("section")
        for key, section in sections.items():
            where = locate(self.config, [key], self.where)
            for other, data in section.short_for().items() if section else ():
                spelt = from_data(data, where)
                merged = offered[other].merge(spelt, config[other]) if other in config else spelt
                config[marked(Text(other), where)] = merged
        return config

    def _read(self, key: str, config: Mapping[str, Any]) -> Section | None:
        where, own, section = locate(config, [key], self.where), Problems(), None
        kind = self.registry.offered("section")[key]
        try:
            with blaming(f"The plugin for '{key}'"):
                section = validate(kind, config.get(key, {}), key, where, own)
        except RuleError as error:
            own.add(where, str(error))
        if own.found:
            self._damaged.add(key)
            self.problems.found.update(own.found)
        return section

    def report(self, error: RuleError) -> None:
        # Skip an error about a whole section if one of its keys was refused, which may be the
        # cause.
        if str(error) != _REPORTED and not (
            len(error.path) == 1 and error.path[0] in self._damaged
        ):
            label = ".".join(step for step in error.path if isinstance(step, str))
            where = locate(self._spelt_out, error.path, self.where)
            if error.path and error.path[0] in self._spelt_out.keys() - self.config.keys():
                # The file has only a shorthand for this key.
                label = ""
            self.problems.add(where, f"{label}: {error}" if label else str(error), error.path)

    def ask(self, name: str, **arguments: Any) -> Any:
        """Call the hook `cardcore_NAME`, and return its result."""
        hook = getattr(self._manager.hook, f"cardcore_{name}")
        self._last_asked[hook.name] = arguments
        try:
            return hook(**arguments)
        except RuleError:
            raise
        except (Exception, SystemExit) as error:
            parts: Sequence[Any] = error.exceptions if isinstance(error, ExceptionGroup) else ()
            if parts and all(isinstance(part, RuleError) for part in parts):
                for part in parts:
                    self.report(part)
                raise RuleError(_REPORTED) from None
            sections = " or ".join(f"'{impl.plugin_name}'" for impl in hook.get_hookimpls()[::-1])
            raise RuleError(
                f"The plugin for {sections} failed in cardcore_{name}: {explained(error)}"
            ) from error

    def need(self, name: str, **arguments: Any) -> Any:
        """Call a hook like `ask`, but raise `RuleError` if no section returns a result."""
        answer = self.ask(name, **arguments)
        if answer is None:
            if self.problems.found:
                # A misspelt key is the likely cause, and has been reported.
                raise RuleError(_REPORTED)
            offered = self.registry.offered("section")
            keys = [key for key, kind in offered.items() if hasattr(kind, f"cardcore_{name}")]
            add = f"a '{keys[0]}' section" if keys else "a section that sets it"
            what = name.replace("_", " ")
            raise RuleError(f"Nothing sets the {what}. Add {add}, or 'extends:' and a preset.")
        return answer

    def is_replaced(self, key: str) -> bool:
        """Return whether other sections override every hook that this section implements."""
        replaced, others = False, []
        for hook in self._manager.get_hookcallers(self.by_key[key]) or []:
            arguments = self._last_asked.get(hook.name)
            plain = [impl for impl in hook.get_hookimpls() if not impl.wrapper]
            keys = [impl.plugin_name for impl in plain]
            if arguments is None or key not in keys:
                return False
            # The last to be registered is the first to be asked.
            own, *earlier = (
                partial(impl.function, *map(arguments.get, impl.argnames))
                for impl in plain[keys.index(key) :]
            )
            takes_one = hook.spec and hook.spec.opts["firstresult"]
            if takes_one and any(ask() is not None for ask in earlier):
                replaced = True
            else:
                others.append(own)
        return replaced and all(ask() is None for ask in others)

    def for_segment(self, segment: Segment) -> SectionSet:
        overrides = segment.overrides
        if not overrides:
            return self
        if id(overrides) not in self._segments:
            allowed = [
                key for key, kind in self.registry.offered("section").items() if kind.per_deal
            ]
            for key in overrides:
                if key not in allowed:
                    hint = suggest(key, ["cards", "times", "name", *allowed])
                    where = locate(overrides, [key], self.where)
                    self.problems.add(where, f"Unknown key '{key}' in a segment. {hint}")
            stated = {key: value for key, value in overrides.items() if key in allowed}
            config = overlay(self.config, stated, self.registry, self.problems)
            ready = {key: section for key, section in self.by_key.items() if key not in stated}
            own = SectionSet(config, self.registry, self.where, self.problems, ready)
            own._damaged |= self._damaged
            self._segments[id(overrides)] = overrides, own
        return self._segments[id(overrides)][1]
