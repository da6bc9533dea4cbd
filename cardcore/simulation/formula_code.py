"""Translates a formula of the tables into the instructions that the kernel runs."""

import ast
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

(
    NUMBER, VARIABLE, CHOOSE, ADD, SUBTRACT, MULTIPLY, EQUAL, LESS, AND, OR, MIN, MAX,
    DIVIDE, POWER, FLOOR,
) = range(15)  # fmt: skip
_BINARY = {
    ast.Add: ADD,
    ast.Sub: SUBTRACT,
    ast.Mult: MULTIPLY,
    ast.Div: DIVIDE,
    ast.Pow: POWER,
}


class _Assembler:
    """Emits instructions and returns their registers. A repeated subexpression is emitted once."""

    def __init__(self, variables: Sequence[str]) -> None:
        self.variables = variables
        self.code: dict[tuple[int, ...], int] = {}
        self.numbers: dict[float, int] = {}

    def emit(self, operation: int, first: int, second: int = 0, third: int = 0) -> int:
        return self.code.setdefault((operation, first, second, third), len(self.code))

    def number(self, value: float) -> int:
        return self.emit(NUMBER, self.numbers.setdefault(value, len(self.numbers)))

    def fold(self, operation: int, operands: Sequence[int]) -> int:
        return reduce(lambda left, right: self.emit(operation, left, right), operands)

    def negative(self, value: int) -> int:
        return self.emit(SUBTRACT, self.number(0), value)

    def negation(self, value: int) -> int:
        return self.emit(EQUAL, value, self.number(0))

    def binary(self, operator: ast.operator, left: int, right: int) -> int:
        if type(operator) in _BINARY:
            return self.emit(_BINARY[type(operator)], left, right)
        if not isinstance(operator, ast.FloorDiv | ast.Mod):
            raise SyntaxError
        whole = self.emit(FLOOR, self.emit(DIVIDE, left, right))
        if isinstance(operator, ast.FloorDiv):
            return whole
        return self.emit(SUBTRACT, left, self.emit(MULTIPLY, whole, right))

    def comparison(self, operator: ast.cmpop, left: int, right: int) -> int:
        match operator:
            case ast.Eq() | ast.NotEq():
                holds = self.emit(EQUAL, left, right)
            case ast.Lt() | ast.GtE():
                holds = self.emit(LESS, left, right)
            case ast.Gt() | ast.LtE():
                holds = self.emit(LESS, right, left)
            case _:
                raise SyntaxError
        return (
            self.negation(holds) if isinstance(operator, ast.NotEq | ast.GtE | ast.LtE) else holds
        )

    def function(self, name: str, operands: Sequence[int]) -> int:
        match name, operands:
            case "min" | "max", [_, *_]:
                return self.fold(MIN if name == "min" else MAX, operands)
            case "abs", [value]:
                return self.emit(MAX, value, self.negative(value))
            case "floor", [value]:
                return self.emit(FLOOR, value)
            case "ceil", [value]:
                return self.negative(self.emit(FLOOR, self.negative(value)))
        raise SyntaxError

    def term(self, node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int() | float() as value):
                return self.number(float(value))
            case ast.Name(id=name):
                if name not in self.variables:
                    raise ValueError(f"its scoring reads '{name}'")
                return self.emit(VARIABLE, self.variables.index(name))
            case ast.BinOp():
                return self.binary(node.op, self.term(node.left), self.term(node.right))
            case ast.UnaryOp(op=ast.UAdd()):
                return self.term(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return self.negative(self.term(node.operand))
            case ast.UnaryOp(op=ast.Not()):
                return self.negation(self.term(node.operand))
            case ast.Compare():
                terms = [*map(self.term, [node.left, *node.comparators])]
                return self.fold(AND, [*map(self.comparison, node.ops, terms, terms[1:])])
            case ast.BoolOp():
                operation = AND if isinstance(node.op, ast.And) else OR
                return self.fold(operation, [*map(self.term, node.values)])
            case ast.IfExp():
                return self.emit(CHOOSE, *map(self.term, [node.test, node.body, node.orelse]))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self.function(name, [*map(self.term, node.args)])
        raise SyntaxError


class FormulaCode(NamedTuple):
    """Holds a formula's instructions, each an operation and three operands, and its constants."""

    instructions: Sequence[tuple[int, ...]]
    """The instructions, of which the last computes the result."""
    numbers: Sequence[float]


@lru_cache(maxsize=256)
def code_of(formula: str, variables: tuple[str, ...]) -> FormulaCode:
    """Compile a formula. Raise ValueError, with the reason, if the kernel cannot run it."""
    assembler = _Assembler(variables)
    try:
        last = assembler.term(ast.parse(formula.strip(), mode="eval").body)
    except (SyntaxError, OverflowError, RecursionError):
        raise ValueError(f"the kernel cannot run the formula '{formula}'") from None
    return FormulaCode([*assembler.code][: last + 1], [*assembler.numbers])
