"""Writes a formula of the tables into a program that the kernel runs."""

from collections.abc import Sequence

from cardcore.simulation.formula_code import code_of
from cardcore.simulation.kernel.layout import Program


def assemble(formula: str, variables: Sequence[str], program: Program) -> None:
    """Write a formula into `program`. An empty formula gives an empty program."""
    if formula:
        instructions, numbers = code_of(formula, (*variables,))
        program.size = len(instructions)
        program.code[: len(instructions)], program.numbers[: len(numbers)] = instructions, numbers
