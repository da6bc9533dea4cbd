"""Describes the parsed formulas of rule files in English."""

import ast
from collections.abc import Callable, Iterator

from cardcore.rulekit import listing

_AMOUNTS = {
    "bid": "the bid",
    "tricks": "the number of tricks taken",
    "cards": "the number of cards",
    "players": "the number of players",
    "off": "the gap between bid and tricks",
    "round": "the number of the deal",
    "total_bid": "the sum of all the bids",
    "dealer": "(1 for the dealer's side, otherwise 0)",
    "points": "the sum of the card points taken",
    "their_points": "the sum of the others' card points",
    "honours": "the worth of the honours",
    "their_honours": "the worth of the others' honours",
    "declarer": "(1 for the declarer's side, otherwise 0)",
    "bidder": "(1 for the declarer in person, otherwise 0)",
    "most_points": "(1 for the most card points, otherwise 0)",
    "their_tricks": "the number of tricks taken by the others",
    "contract": "the contract",
    "made": "(1 if the contract is made, otherwise 0)",
    "declarer_tricks": "the number of tricks taken by the declarer's side",
    "value": "the worth of the bid",
    "stake": "the stake (2 if doubled, 4 if redoubled)",
    "kitty_left": "(1 if the kitty was left, otherwise 0)",
    "highest_bid": "the highest bid",
    "exact_count": "the number of sides that took exactly their bid",
    "last_bidder": "(1 for the last to bid, otherwise 0)",
    "opted_out": "(1 for opting out of the auction, otherwise 0)",
    "blind": "(1 for a blind bid, otherwise 0)",
    "partners": "the number of partners",
    "behind": "the distance behind the leader",
    "total": "the total before the deal",
    "carried": "what was carried over",
}
# The wording of a variable as a condition: when it is not 0, and when it is 0.
_TRUTHS = {
    "dealer": ("your side dealt", "your side did not deal"),
    "declarer": ("your side declared", "your side did not declare"),
    "bidder": ("you are the declarer", "you are not the declarer"),
    "most_points": ("you have the most card points", "you do not have the most card points"),
    "made": ("the contract is made", "the contract fails"),
    "kitty_left": ("the kitty was left", "the kitty was taken"),
    "last_bidder": ("you bid last", "you did not bid last"),
    "opted_out": ("you opted out of the auction", "you did not opt out of the auction"),
    "blind": ("you bid blind", "you did not bid blind"),
}
_UNITS = {
    "bid": "trick bid",
    "tricks": "trick taken",
    "cards": "card in a hand",
    "players": "player",
    "off": "trick away from the bid",
    "total_bid": "trick bid by anybody",
}
# The wording of each operator, and its precedence.
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("{} plus {}", 1),
    ast.Sub: ("{} minus {}", 1),
    ast.Mult: ("{} times {}", 2),
    ast.Div: ("{} divided by {}", 2),
    ast.Pow: ("{} to the power of {}", 3),
    ast.FloorDiv: ("{} divided by {}, rounded down", 0),
    ast.Mod: ("the remainder of {} divided by {}", 0),
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is more than",
    ast.GtE: "is at least",
}
_FUNCTIONS = {
    "abs": "{}, without its sign",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_TIGHTEST = 4


def amount(node: ast.expr) -> str:
    """Describe a formula as an amount, such as `the number of cards minus 1`."""
    return _cases(node, lambda case: _phrase(case)[0])


def quantity(node: ast.expr) -> str:
    """Describe a formula so that it can end a sentence such as `The limit is …`."""
    return f"this: {amount(node)}" if isinstance(node, ast.IfExp) else amount(node)


def points(node: ast.expr) -> str:
    """Describe a formula as a score, such as `10, plus 2 for each trick bid`."""
    return _cases(node, _sum_of_points)


def condition(node: ast.expr) -> str:
    """Describe a formula as a condition, such as `the bid is more than 3`."""
    match node:
        case ast.Compare():
            sides = [_part(side, 1) for side in (node.left, *node.comparators)]
            signs = [_COMPARISONS[type(op)] for op in node.ops]
            return " and ".join(map("{} {} {}".format, sides, signs, sides[1:]))
        case ast.BoolOp():
            parts = (
                f"({condition(part)})" if _is_compound(part) else condition(part)
                for part in node.values
            )
            return (" and " if isinstance(node.op, ast.And) else " or ").join(parts)
        case ast.Name(id=name) if name in _TRUTHS:
            return _TRUTHS[name][0]
        case ast.UnaryOp(op=ast.Not(), operand=ast.Name(id=name)) if name in _TRUTHS:
            return _TRUTHS[name][1]
        case ast.UnaryOp(op=ast.Not()):
            inner = condition(node.operand)
            return "it is not so that " + (f"({inner})" if _is_compound(node.operand) else inner)
    return f"{_part(node, 1)} is not 0"


def _is_compound(node: ast.expr) -> bool:
    return isinstance(node, ast.BoolOp) or (isinstance(node, ast.Compare) and len(node.ops) > 1)


def _cases(node: ast.expr, say: Callable[[ast.expr], str]) -> str:
    cases = []
    while isinstance(node, ast.IfExp):
        body = f"({_cases(node.body, say)})" if isinstance(node.body, ast.IfExp) else say(node.body)
        cases.append(f"if {condition(node.test)}, {body}")
        node = node.orelse
    return "; otherwise ".join([*cases, say(node)])


def _part(node: ast.expr, least: int) -> str:
    """Describe a node, in parentheses if its precedence is lower than `least`."""
    text, binding = _phrase(node)
    return text if binding >= least else f"({text})"


def _phrase(node: ast.expr) -> tuple[str, int]:
    """Return the description of a node, and its precedence."""
    match node:
        case ast.Constant():
            return str(node.value), _TIGHTEST
        case ast.Name():
            return _AMOUNTS[node.id], _TIGHTEST
        case ast.UnaryOp(op=ast.UAdd()):
            return _phrase(node.operand)
        case ast.UnaryOp(op=ast.USub()):
            return f"minus {_part(node.operand, _TIGHTEST)}", 2
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return f"{_part(node.left, _TIGHTEST)} squared", 3
        case ast.BinOp():
            form, binding = _OPERATORS[type(node.op)]
            left, right = (binding, binding + 1) if binding in (1, 2) else (_TIGHTEST, _TIGHTEST)
            return form.format(_part(node.left, left), _part(node.right, right)), binding
        case ast.Call(func=ast.Name(id=name)):
            return _FUNCTIONS[name].format(listing(_part(value, 2) for value in node.args)), 0
        case ast.IfExp():
            return amount(node), 0
    return f"1 if {condition(node)}, otherwise 0", 0


def _terms(node: ast.expr, negative: bool = False) -> Iterator[tuple[bool, ast.expr]]:
    """Yield `(is_subtracted, term)` for each term of a sum."""
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            yield from _terms(node.left, negative)
            yield from _terms(node.right, negative != isinstance(node.op, ast.Sub))
        case ast.UnaryOp(op=ast.USub()):
            yield from _terms(node.operand, not negative)
        case ast.BinOp(op=ast.Mult(), left=ast.UnaryOp(op=ast.USub(), operand=factor)):
            yield not negative, ast.BinOp(factor, node.op, node.right)
        case _:
            yield negative, node


def _unit(node: ast.expr) -> str | None:
    """Return the name of the unit that a node counts, such as `trick bid`, or None."""
    match node:
        case ast.Name():
            return _UNITS.get(node.id)
        case ast.Call(
            func=ast.Name(id="max"),
            args=[ast.Constant(value=0), excess] | [excess, ast.Constant(value=0)],
        ):
            match excess:
                case ast.BinOp(ast.Name(id=name), ast.Sub(), limit) if name in _UNITS:
                    return f"{_UNITS[name]} beyond {_part(limit, _TIGHTEST)}"
    return None


def _rate(node: ast.expr) -> str | None:
    """Describe a node as a rate, such as `2 for each trick bid`, or return None."""
    if unit := _unit(node):
        return f"1 for each {unit}"
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for factor, count in ((node.left, node.right), (node.right, node.left)):
            if isinstance(factor, ast.Constant) and (unit := _unit(count)):
                return f"{factor.value!s} for each {unit}"
    return None


def _sum_of_points(node: ast.expr) -> str:
    terms = [*_terms(node)]
    words: list[str] = []
    for negative, term in terms:
        alone = len(terms) == 1 and not negative and not isinstance(term, ast.IfExp)
        sign = "minus " if negative else "plus " if words else ""
        words.append(sign + (_rate(term) or _part(term, 0 if alone else 2)))
    return ", ".join(words)
