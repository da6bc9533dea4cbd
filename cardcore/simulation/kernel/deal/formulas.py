"""Evaluates a compiled formula.

Formulas are exact, with integer results. Here they run in floating point, so a value within a
rounding error of an integer is treated as that integer.
"""

import numpy as np

from cardcore.simulation import formula_code as op
from cardcore.simulation.kernel.deal.variables import MADE, value_of
from cardcore.simulation.kernel.jit import inlined, linked, on_the_stack
from cardcore.simulation.kernel.layout import Program, RulesRecord, StateRecord
from cardcore.simulation.kernel.parts import part
from cardcore.simulation.tables import LONGEST_FORMULA

_ROUNDING = 1e-9
_registers = on_the_stack(LONGEST_FORMULA)


@inlined
def _result(operation: int, left: float, right: float) -> float:
    if operation <= op.MULTIPLY:
        if operation == op.MULTIPLY:
            return left * right
        return left + right if operation == op.ADD else left - right
    if operation <= op.LESS:
        return 1.0 * (
            right - left > _ROUNDING if operation == op.LESS else abs(left - right) < _ROUNDING
        )
    if operation <= op.OR:
        is_left, is_right = abs(left) > _ROUNDING, abs(right) > _ROUNDING
        return 1.0 * (is_left & is_right if operation == op.AND else is_left | is_right)
    if operation <= op.MAX:
        return min(left, right) if operation == op.MIN else max(left, right)
    if operation == op.DIVIDE:
        return left / right
    return float(left ** np.rint(right) if operation == op.POWER else np.floor(left + _ROUNDING))


@part(lambda tables: tables.formula or tables.until or tables.bid_limits)
def run(rules: RulesRecord, state: StateRecord, program: Program, seat: int, made: int) -> int:
    registers, code = _registers(), program.code
    for place in range(program.size):
        operation, first, second = code[place, 0], code[place, 1], code[place, 2]
        if operation == op.NUMBER:
            result = program.numbers[first]
        elif operation == op.VARIABLE:
            result = made if first == MADE else value_of(rules, state, int(first), seat)
        elif operation == op.CHOOSE:
            result = registers[second if abs(registers[first]) > _ROUNDING else code[place, 3]]
        else:
            result = _result(operation, registers[first], registers[second])
        registers[place] = result
    return int(np.rint(registers[program.size - 1]))


@inlined
def is_made(rules: RulesRecord, state: StateRecord) -> int:
    if state.declarer < 0 or not rules.made.size:
        return 0
    return int(run(rules, state, rules.made, state.declarer, 0) != 0)


@inlined
def limit_bids(rules: RulesRecord, state: StateRecord) -> bool:
    """Evaluate the bid limits for a seat that has been asked to bid. Return True, as `ask` does."""
    if rules.min_bid_formula.size:
        seat, cards = state.actor, rules.hand_size
        least = min(max(run(rules, state, rules.min_bid_formula, seat, 0), 0), cards)
        most = max(min(run(rules, state, rules.max_bid_formula, seat, 0), cards), least)
        state.hook = least < most and run(rules, state, rules.hook_formula, seat, 0) != 0
        state.min_bid, state.max_bid = least, most
    return True


@linked
def holds_for_any(rules: RulesRecord, state: StateRecord, program: Program) -> bool:
    made = is_made(rules, state)
    for seat in range(rules.players):  # noqa: SIM110
        if run(rules, state, program, seat, made):
            return True
    return False
