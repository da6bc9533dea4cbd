"""Reads hand-written YAML, keeping every value as text together with its line number.

YAML's own typing would turn `no` and `off` into False and `1:10` into 70. The options models give
each value its type instead.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar
from warnings import warn

import yaml
from charset_normalizer import from_bytes

from cardcore.model.errors import TRACEBACK, InputError
from cardcore.model.wording import suggest

MAX_BYTES = 200_000
MAX_DEPTH = 20
MAX_VALUES = 10_000
MAX_ALIASES = 200
_SHOWN = 30
_NOT_TEXT = "This is not plain text. Save the file as plain text, in UTF-8."
_UNICODE = ["utf_8", *(f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be"))]
_WINDOWS = {"cp1252": "Windows-1252", "cp1251": "Windows-1251"}
_ODD_SPACES = str.maketrans("\u00a0\u202f\u3000", "   ", "\u200b\ufeff")
_FENCE = re.compile(r"```(ya?ml)?\s*", re.IGNORECASE)
_CURLY_QUOTED = re.compile("[“„‘«]([^“„‘«”»]*)[”“’»]")


class Where(NamedTuple):
    """Points to a line of a file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Text(str):
    """Holds a key or a value, with its line."""

    where: Where
    written: str
    """The key as it was typed, before its case and dashes were normalized."""


class Items(list[Any]):
    """Holds a list, with its line."""

    where: Where


class Keys(dict[str, Any]):
    """Holds a mapping, with its line."""

    where: Where


Node = TypeVar("Node", Text, Items, Keys)


class Problems:
    """Collects the problems in a file, so that all of them are reported at once."""

    def __init__(self) -> None:
        self.found: dict[tuple[Where, object], str] = {}

    def add(self, where: Where, message: str, topic: object = None) -> None:
        """Add a problem. Only the first message for each `topic` and line is kept."""
        self.found.setdefault((where, topic or message), message)

    def move(self, old: Where, new: Where, remark: str) -> None:
        for key in [key for key in self.found if key[0] == old]:
            self.add(new, f"{self.found.pop(key)} {remark}", key[1])

    def stop(self, where: Where, message: str) -> NoReturn:
        self.add(where, message)
        raise self._error()

    def check(self) -> None:
        if self.found:
            raise self._error()

    def _error(self) -> InputError:
        ordered = sorted(self.found.items(), key=lambda item: item[0][0])
        lines = list(dict.fromkeys(f"{where}: {message}" for (where, _), message in ordered))
        if len(lines) > _SHOWN:
            lines[_SHOWN:] = [f"… and {len(lines) - _SHOWN} more."]
        parts = (line.partition(TRACEBACK) for line in lines)
        cut = (text[:700] + "…" * (len(text) >= 700) + "".join(rest) for text, *rest in parts)
        return InputError("\n".join(cut))


def marked(node: Node, where: Where) -> Node:
    node.where = where
    return node


def locate(node: Any, path: Iterable[str | int], default: Where) -> Where:
    """Return the line of the deepest part of `path` that exists in the file."""
    where = getattr(node, "where", default)
    for step in path:
        if isinstance(node, dict) and step in node:
            where = getattr(next(key for key in node if key == step), "where", where)
            node = node[step]
        elif isinstance(node, list) and isinstance(step, int) and step < len(node):
            node = node[step]
            where = getattr(node, "where", where)
    return where


def plain(node: Any) -> Any:
    """Return the same data in built-in types, for JSON."""
    if isinstance(node, dict):
        return {str(key): plain(value) for key, value in node.items()}
    return [plain(item) for item in node] if isinstance(node, list) else str(node)


def from_data(data: Any, where: Where) -> Any:
    """Convert Python data to the form that reading a file produces."""
    if isinstance(data, dict):
        pairs: dict[str, Any] = {
            _key(str(key), where): from_data(value, where) for key, value in data.items()
        }
        return marked(Keys(pairs), where)
    if isinstance(data, list | tuple):
        return marked(Items(from_data(item, where) for item in data), where)
    return marked(Text(data), where)


def read_file(path: Path, problems: Problems) -> Keys:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: There is no such file. {near(path)}".strip()) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: Cannot read this as a file ({reason}).") from None
    if len(raw) > MAX_BYTES:
        problems.stop(
            Where(str(path), 1), f"The file is past the limit of {MAX_BYTES:,} bytes. Shorten it."
        )
    return read_text(decode(raw, path), str(path), problems)


def near(path: Path) -> str:
    """Return a sentence that suggests a similar name for a missing file."""
    try:
        return suggest(path.name, sorted(other.name for other in path.parent.glob("*.y*ml")))
    except (OSError, ValueError):
        return ""


def decode(raw: bytes, path: Path) -> str:
    """Decode a user's file, and warn if its encoding had to be guessed."""
    # The library counts symbols as noise, so the threshold is set to accept any amount.
    matches = from_bytes(raw, cp_isolation=[*_UNICODE, *_WINDOWS], threshold=100)
    # Prefer UTF-8, which the library ranks below a code page for a short text with a symbol.
    match = min(matches, key=lambda m: m.encoding != "utf_8" or "\0" in str(m), default=None)
    if match is None:
        raise InputError(f"{Where(str(path), 1)}: {_NOT_TEXT}")
    if guess := _WINDOWS.get(match.encoding):
        advice = "If any letters look wrong, save it as UTF-8."
        warn(f"{path} is not in Unicode, and was read as {guess}. {advice}", UnicodeWarning, 1)
    return str(match)


def read_text(text: str, file: str, problems: Problems) -> Keys:
    lines = re.split(r"\r\n|\r|\n", text.translate(_ODD_SPACES).rstrip("\x1a"))
    for number, line in enumerate(lines):
        # The fences of a Markdown block come along when rules are pasted.
        body = "" if _FENCE.fullmatch(line) else line.lstrip(" \t")
        indent = line[: len(line) - len(body)] if body else ""
        if "\t" in indent and body and not body.startswith("#"):
            problems.add(Where(file, number + 1), "A tab indents this line. Use spaces instead.")
        # Elsewhere a tab can only mean a space, though PyYAML refuses it.
        lines[number] = indent.replace("\t", "  ") + body.replace("\t", " ").rstrip(" ")
    text = "\n".join(lines)
    try:
        root = _Composer(file, problems).document(yaml.parse(text, yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        unclosed = "flow" in str(error.context) or "scanning" in str(error.context)
        mark = (error.context_mark if unclosed else None) or error.problem_mark
        problems.stop(Where(file, mark.line + 1 if mark else 1), _syntax(error))
    except yaml.reader.ReaderError as error:
        where = Where(file, text.count("\n", 0, error.position) + 1)
        problems.stop(where, _NOT_TEXT)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        problems.stop(Where(file, 1), f"This is not valid YAML: {error}.")
    if not root:
        problems.stop(Where(file, 1), "The file is empty. Write lines of the form 'key: value'.")
    if not isinstance(root, Keys):
        problems.stop(
            root.where, "Expected lines of the form 'key: value', a space after the colon."
        )
    return root


def _syntax(error: yaml.MarkedYAMLError) -> str:
    cause = " ".join(filter(None, [error.context, error.problem]))
    hint = "Check the indentation, and quote any value that contains ': ' or starts with a symbol."
    if "flow" in cause or "quoted" in cause:
        hint = "Close each bracket and quote, and put commas between the items of a list."
    elif "simple key" in cause:
        hint = "Write 'key: value', with a space after the colon."
    return f"This is not valid YAML ({cause}). {hint}"


def _key(text: str, where: Where) -> Text:
    key = marked(Text(re.sub(r"[-‐‑–\s]+", "_", text.strip().lower())), where)
    key.written = str(text)
    return key


class _Composer:
    """Builds a document from parser events, so that limits apply before it costs time or memory."""

    def __init__(self, file: str, problems: Problems) -> None:
        self.file, self.problems = file, problems
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliases = 0

    def document(self, events: Iterator[yaml.Event]) -> Any:
        self.events = events
        root = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                node = self.node(event, 1)
                if root and node:
                    self.problems.stop(node.where, "A second document starts here. Remove '---'.")
                root = root or node
        return root

    def node(self, event: Any, depth: int) -> Any:
        where = Where(self.file, event.start_mark.line + 1)
        before = self.values
        self.values += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                self.problems.stop(
                    where,
                    f"The alias *{event.anchor} needs a whole &{event.anchor} value before it.",
                )
            node, size = self.anchors[event.anchor]
            self.values += size
            self.aliases += 1
            self.check_limits(where, depth + _depth(node) - 1)
            return node
        self.check_limits(where, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.problems.add(where, f"The YAML tag '{event.tag}' is not supported. Remove it.")
        if isinstance(event, yaml.ScalarEvent):
            # A \ud800 escape would be a string that cannot be printed or stored.
            text = event.value.encode(errors="replace").decode()
            curly = None if event.style else _CURLY_QUOTED.fullmatch(text)
            node = marked(Text(curly[1] if curly else text), where)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = marked(Items(self.children(depth)), where)
        else:
            node = self.mapping(where, depth)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - before
        return node

    def check_limits(self, where: Where, depth: int) -> None:
        for used, limit, what in (
            (depth, MAX_DEPTH, "levels of nesting"),
            (self.aliases, MAX_ALIASES, "aliases"),
            (self.values, MAX_VALUES, "values, with its aliases written out"),
        ):
            if used > limit:
                self.problems.stop(
                    where, f"The file is past the limit of {limit:,} {what}. Use fewer."
                )

    def children(self, depth: int) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self.node(event, depth + 1)

    def mapping(self, where: Where, depth: int) -> Keys:
        result, merged = marked(Keys(), where), Keys()
        lines: dict[str, int] = {}
        children = self.children(depth)
        for written in children:
            value = next(children)
            if not isinstance(written, Text):
                self.problems.add(written.where, "A key must be a plain word.")
            elif written == "<<" and isinstance(value, Keys):
                if merged:
                    self.problems.add(written.where, "'<<' is repeated. Keep one.")
                merged.update(value)
            elif (key := _key(written, written.where)) in result:
                message = f"'{written}' is repeated; it is also on line {lines[key]}. Keep one."
                self.problems.add(written.where, message)
            else:
                result[key], lines[key] = value, written.where.line
        result.update({key: value for key, value in merged.items() if key not in result})
        return result


def _depth(node: Any) -> int:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return 1 + max(map(_depth, children), default=0)
