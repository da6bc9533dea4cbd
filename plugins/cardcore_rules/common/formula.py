"""Formulas in rule files. Python's parser reads them, and only the nodes listed here are run."""

from __future__ import annotations

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from cardcore import RuleError
from cardcore.rulekit import listing, suggest, ungrouped

MAX_LENGTH = 300
MAX_DEPTH = 50
MAX_NUMBER = 10**9
Values = Mapping[str, int]
Term = Callable[[Values], Any]

_TYPED = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "²": "**2", "³": "**3"}
    | {"≤": "<=", "≥": ">=", "≠": "!="}
)


def _power(base: Any, exponent: Any) -> Any:
    if exponent % 1:
        raise ArithmeticError("has a fractional power")
    exact = Fraction(base) if exponent < 0 else base
    result = exact ** int(exponent) if abs(exponent) <= 64 else None
    # Checked here, so that a tower of powers cannot grow.
    if result is None or max(abs(result.numerator), result.denominator) > MAX_NUMBER**2:
        raise ArithmeticError(f"is past the limit of {MAX_NUMBER:,}")
    return result


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_ONE: dict[str, Callable[..., Any]] = {"abs": abs, "floor": math.floor, "ceil": math.ceil}
_OF_MANY: dict[str, Callable[..., Any]] = {"min": min, "max": max}


class Formula:
    """Evaluates an expression over `variables`. Arithmetic is exact: 7 / 2 * 2 is 7."""

    def __init__(self, text: str, variables: Sequence[str]) -> None:
        self.text = " ".join(text.split())
        self.variables = variables
        self.used: dict[str, None] = {}
        if len(self.text) > MAX_LENGTH:
            raise ValueError(f"The formula is past the limit of {MAX_LENGTH} characters.")
        source = ungrouped(self.text).lower().translate(_TYPED)
        source = re.sub(r"\|([^|]+)\|", r" abs(\1)", source).strip()
        source = re.sub(r"(?<![<>=!])=(?!=)", "==", source)
        source = re.sub(r"(?<![\w.])0+(?=\d)", "", source)
        source = re.sub(r"(?<=[\w)]) x (?=[\w(-])", " * ", source)
        if joined := re.search(r"(?<!\w)([\d.]*\d)([a-z(]\w*)", source):
            raise ValueError(f"Cannot read '{self}'. To multiply, write {joined[1]} * {joined[2]}.")
        try:
            if not re.fullmatch(r"[a-z\d ()+\-*/%<>=!,._]+", source, re.ASCII):
                raise SyntaxError
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(source, mode="eval").body
            self._term = self._build(self.tree, 0)
        except (SyntaxError, RecursionError, MemoryError):
            raise ValueError(
                f"Cannot read '{self}' as a formula. Use numbers, + - * / ^, brackets and "
                f"{listing(variables, 'or')}."
            ) from None

    def __str__(self) -> str:
        return self.text

    @property
    def source(self) -> str:
        """The formula in Python's syntax."""
        return ast.unparse(self.tree)

    def __call__(self, values: Values, *path: str | int) -> int:
        """Evaluate the formula.

        Raise `RuleError` at `path` unless the result is an integer within the limit.
        """
        try:
            result = self._term(values)
            if not -MAX_NUMBER <= result <= MAX_NUMBER:
                raise ArithmeticError(f"is past the limit of {MAX_NUMBER:,}")
            if result % 1:
                raise ArithmeticError(f"gives the fraction {result}")
        except ZeroDivisionError:
            trouble, hint = "divides by zero", "Handle that case separately, with 'if' and 'else'."
        except ArithmeticError as error:
            trouble = str(error)
            hint = (
                "Round it with floor() or ceil()." if "fraction" in trouble else "Make it smaller."
            )
        else:
            return int(result)
        names = dict.fromkeys([*(n for n in ("cards", "bid", "tricks") if n in values), *self.used])
        case = listing(f"{name} = {values[name]}" for name in names)
        raise RuleError(f"'{self}' {trouble}{f' when {case}' if case else ''}. {hint}", *path)

    def bound(self, limits: Values) -> float:
        """Return an upper bound on the absolute value, given a bound on each variable.

        The bound is infinite unless the syntax alone proves that the result is always an integer.
        """
        return _bound(self.tree, limits, whole=True)

    def _build(self, node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise ValueError(f"The formula is past the limit of {MAX_DEPTH} levels.")

        def parts(*nodes: ast.expr) -> list[Term]:
            return [self._build(part, depth + 1) for part in nodes]

        match node:
            case ast.Constant(value=int() | float() as number):
                if number > MAX_NUMBER:
                    raise ValueError(f"A number is past the limit of {MAX_NUMBER:,}.")
                exact = number if isinstance(number, int) else Fraction(str(number))
                return lambda values: exact
            case ast.Name(id=name):
                if name not in self.variables:
                    initial = [known for known in self.variables if known.startswith(name)]
                    hint = suggest(initial[0] if initial else name, self.variables)
                    raise ValueError(f"Unknown variable '{name}'. {hint}")
                self.used[name] = None
                return operator.itemgetter(name)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                combine, (left, right) = _OPERATORS[type(node.op)], parts(node.left, node.right)
                return lambda values: combine(left(values), right(values))
            case ast.UnaryOp() if type(node.op) in _OPERATORS:
                change, (operand,) = _OPERATORS[type(node.op)], parts(node.operand)
                return lambda values: change(operand(values))
            case ast.Compare() if all(type(op) in _OPERATORS for op in node.ops):
                terms = parts(node.left, *node.comparators)
                pairs = [
                    (_OPERATORS[type(op)], terms[i], terms[i + 1]) for i, op in enumerate(node.ops)
                ]
                return lambda values: all(op(a(values), b(values)) for op, a, b in pairs)
            case ast.BoolOp():
                if any(isinstance(part, ast.Constant) for part in node.values):
                    raise ValueError(
                        "'and' and 'or' join conditions, not numbers. "
                        "Write 'bid = 1 or bid = 2', or '10 if bid > 0 else 5'."
                    )
                join, terms = all if isinstance(node.op, ast.And) else any, parts(*node.values)
                return lambda values: join(term(values) for term in terms)
            case ast.IfExp():
                holds, then, otherwise = parts(node.test, node.body, node.orelse)
                return lambda values: then(values) if holds(values) else otherwise(values)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                function, terms = _function(name, len(node.args)), parts(*node.args)
                return lambda values: function(*[term(values) for term in terms])
        raise SyntaxError


def _bound(node: ast.expr, limits: Values, whole: bool) -> float:
    """Bound a node's absolute value. `whole` is true where a fraction would reach the result."""

    def largest(*nodes: ast.expr, whole: bool = whole) -> float:
        return max(_bound(part, limits, whole) for part in nodes)

    size = math.inf
    match node:
        case ast.Constant(value=int() | float() as number) if not (whole and number % 1):
            size = number
        case ast.Name(id=name):
            size = limits[name]
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            size = largest(node.left) + largest(node.right)
        case ast.BinOp(op=ast.Mult()):
            size = (largest(node.left) or 1) * (largest(node.right) or 1)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))) if power < 10:
            size = largest(node.left, whole=True) ** max(power, 1) + 1
        case ast.BinOp(op=ast.FloorDiv() | ast.Mod(), right=ast.Constant(value=int(by))) if by:
            size = largest(node.left) + by
        case ast.BinOp(op=ast.Div(), right=ast.Constant(value=int(by))) if by and not whole:
            size = largest(node.left)
        case ast.UnaryOp():
            size = largest(node.operand) + 1
        case ast.Compare() if largest(node.left, *node.comparators, whole=False) < math.inf:
            size = 1
        case ast.BoolOp() if largest(*node.values, whole=False) < math.inf:
            size = 1
        case ast.IfExp():
            size = largest(node.test, node.body, node.orelse)
        case ast.Call(func=ast.Name(id=name)):
            size = largest(*node.args, whole=whole and name not in ("floor", "ceil")) + 1
    return size if size <= MAX_NUMBER else math.inf


def _function(name: str, arguments: int) -> Callable[..., Any]:
    known = _OF_ONE | _OF_MANY
    if name not in known:
        raise ValueError(f"Unknown function '{name}'. {suggest(name, known)}")
    if not (arguments == 1 if name in _OF_ONE else arguments > 1):
        raise ValueError(f"{name}() takes {'one value' if name in _OF_ONE else 'two or more'}.")
    return known[name]
