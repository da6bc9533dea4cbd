"""Typed options read from YAML, with errors that say what to write instead."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    PlainValidator,
    ValidationError,
    model_validator,
)

from cardcore.loading.yaml_reader import Problems, Where, locate
from cardcore.model.errors import RuleError
from cardcore.model.wording import fold, suggest

_TRUTHS = dict.fromkeys(["true", "yes", "on", "y"], True)
_TRUTHS |= dict.fromkeys(["false", "no", "off", "n", "none", "null", "~"], False)
_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "string": "a single value, not a list or a section",
    "list": "a list, such as [a, b]",
    "tuple": "a list, such as [a, b]",
    "dict": "indented lines of the form 'key: value'",
    "model": "indented lines of the form 'key: value'",
}
_BOUNDS = {
    "greater_than": "That is past the limit. Write more than {}.",
    "greater_than_equal": "That is past the limit. Write {} or more.",
    "less_than": "That is past the limit. Write less than {}.",
    "less_than_equal": "That is past the limit. Write {} or less.",
    "too_short": "There are too few items. Write at least {}.",
    "too_long": "That is past the limit. Write at most {} items.",
}
_SPACE = "Put a space after the colon."
_BOUND_NAMES = ("gt", "ge", "lt", "le", "min_length", "max_length")


def truth(value: object) -> bool | None:
    """Return True for a word such as `yes`, False for `no` or `none`, and None for any other."""
    return _TRUTHS.get(str(value).strip().lower()) if isinstance(value, str | bool | None) else None


def scalar(value: object) -> str:
    """Return a single YAML value as text. Raise ValueError for a list or a mapping."""
    if isinstance(value, list | dict):
        raise ValueError(f"Expected {_EXPECTED['string']}.")
    return str(value).strip()


def ungrouped(text: str) -> str:
    """Remove the thousands separators from a number. Other text is returned unchanged.

    Raise ValueError for an ambiguous number such as `1.000`.
    """
    number = text.strip().replace("−", "-").replace("–", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", number):
        raise ValueError(f"'{text}' could be a decimal or thousands. Write it without the dot.")
    if re.fullmatch(r"[-+]?(\d+|[1-9]\d{0,2}([, '’]\d{3})+)", number):
        return re.sub("[, '’]", "", number)
    return text


def _is_whole(kind: Any) -> bool:
    if get_origin(kind) in (Annotated, Union, UnionType):
        return _is_whole(get_args(kind)[0])
    return kind is int


def _choices(kind: Any) -> tuple[Any, ...]:
    """Return the values of a `Literal` or optional `Literal` type."""
    if get_origin(kind) is Union and get_args(kind)[1:] == (type(None),):
        kind = get_args(kind)[0]
    return get_args(kind) if get_origin(kind) is Literal else ()


def read_by(reader: Callable[[Any], Any], *types: str) -> Any:
    """Return `Annotated` metadata for a field that `reader` parses.

    `types` are the JSON types that the editor schema allows for the field.
    """
    return GetPydanticSchema(
        PlainValidator(reader).__get_pydantic_core_schema__, lambda *_: {"type": [*types]}
    )


def _unless_nothing(value: Any) -> Any:
    return None if truth(value) is False else value


T = TypeVar("T")
Maybe = Annotated[T | None, BeforeValidator(_unless_nothing)]
"""An optional value. Writing `none` sets it to None, so a file can drop an inherited value."""


@dataclass
class _Refused:
    """Marks a value that is known to be invalid, so that pydantic reports it with other errors."""

    message: str


class Options(BaseModel):
    """Base class for a group of YAML keys, read into a pydantic model.

    Keys and word values may be written in any letter case, and with `-` or `_`.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, arbitrary_types_allowed=True
    )

    shorthand: ClassVar[str] = ""
    """The field that a bare value sets, as in `bidding: none`."""
    synonyms: ClassVar[Mapping[str, str]] = {}
    """Maps alternative words to the values of `Literal` fields."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Convert a bare YAML value to the equivalent mapping."""
        if isinstance(value, dict | Options):
            return value
        if cls.shorthand:
            return {cls.shorthand: value}
        return {} if truth(value) else value

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, data: Any) -> Any:
        data = cls.expand(data)
        if not isinstance(data, dict):
            return data
        fields, meant = cls.model_fields, dict(data)
        for key, value in data.items():
            if key not in fields:
                if cls.model_config["extra"] == "forbid":
                    meant[key] = _Refused(_unknown_key(key, [*fields]))
            elif isinstance(value, str) and value:
                meant[key] = cls._read(key, fields[key].annotation, value)
        return meant

    @classmethod
    def _read(cls, key: str, kind: Any, text: str) -> Any:
        choices = _choices(kind)
        if choices and all(isinstance(word, str) for word in choices):
            words = {fold(word): word for word in choices}
            others = {fold(k): v for k, v in cls.synonyms.items() if v in choices}
            spelt = others | words
            if word := spelt.get(fold(text)) or (truth(text) is False and spelt.get("none")):
                return word
            hint = _SPACE if re.match(r"\w+:\S", text) else suggest(text, choices)
            return _Refused(f"'{text}' is not a choice for '{key}'. {hint}")
        if kind is bool:
            return text if truth(text) is None else truth(text)
        if _is_whole(kind):
            try:
                return ungrouped(text)
            except ValueError as error:
                return _Refused(f"{key}: {error}")
        return text

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any) -> Any:
        schema = handler(core_schema)
        body = handler.resolve_ref_schema(schema)
        if "properties" in body:
            fields = body["properties"]
            for field in fields.values():
                if {"type": "null"} in field.get("anyOf", ()):
                    field["anyOf"].append({"enum": ["none", False]})
            fields.update({key.replace("_", "-"): fields[key] for key in list(fields)})
            # A file may inherit what it leaves out.
            body.pop("required", None)
            bare = fields[cls.shorthand] if cls.shorthand else {"enum": [True, False, "none"]}
            mapping = {k: body.pop(k) for k in ("type", "properties", "additionalProperties")}
            # A model lists its other bare values in its `json_schema_extra`.
            body["anyOf"] = [mapping, bare, *body.get("anyOf", ())]
        return schema


def _unknown_key(key: str, known: list[str]) -> str:
    if ":" in key:
        return f"Unknown key '{key}'. {_SPACE}"
    return f"Unknown key '{key}'. {suggest(key, known)}"


Model = TypeVar("Model", bound=Options)


def validate(
    model: type[Model], data: Any, name: str, where: Where, problems: Problems
) -> Model | None:
    """Validate `data` against the model, and add every error to `problems`.

    After a failure, validation is repeated without the bad keys, to find the errors that they hid.
    """
    data = model.expand(data)
    first = True
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as failure:
            bad: set[str | int] = set()
            for error in failure.errors():
                cause = error.get("ctx", {}).get("error")
                path = (*error["loc"], *(cause.path if isinstance(cause, RuleError) else ()))
                if first or error["type"] != "missing":
                    label = [
                        name,
                        *(p for p in path if isinstance(p, str) and p != model.shorthand),
                    ]
                    message = _message(error, ".".join(filter(None, label)))
                    problems.add(locate(data, path, where) if path else where, message)
                bad.update(path[:1])
        if not isinstance(data, dict) or not bad & data.keys():
            return None
        data, first = {key: value for key, value in data.items() if key not in bad}, False


def _message(error: Mapping[str, Any], label: str) -> str:
    kind, value = error["type"], error["input"]
    if isinstance(value, _Refused):
        return value.message
    if kind == "missing":
        return f"'{label}' is missing. Add it."
    if value == "":
        return f"'{label}' has no value. Give it one, or remove the line."
    if kind == "value_error":
        return f"{label}: {error['ctx']['error']}"
    if kind in _BOUNDS:
        (bound,) = (limit for name, limit in error["ctx"].items() if name in _BOUND_NAMES)
        shown = f"{bound:,}".removesuffix(".0") if isinstance(bound, int | float) else bound
        return f"{label}: {_BOUNDS[kind].format(shown)}"
    if kind == "literal_error":
        return f"{label}: Expected one of {error['ctx']['expected']}."
    if expected := _EXPECTED.get(kind.partition("_")[0] if "too" not in kind else ""):
        got = f", but found '{value[:60]}'" if isinstance(value, str) else ""
        return f"{label}: Expected {expected}{got}."
    return f"{label}: {error['msg']}."
