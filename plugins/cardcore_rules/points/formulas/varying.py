"""Scorings that use `round`, `total_bid` or `dealer`, and so have no single score table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from cardcore import RuleError
from cardcore.rulekit import Tables, VaryingScores

VARYING = ("round", "total_bid", "dealer")
MAX_TRIED = 300_000


@dataclass(frozen=True)
class FormulaScores(VaryingScores):
    """Computes each row of points when it is first needed."""

    cards: int
    has_bids: bool
    used: frozenset[str]
    """The variables of its formulas."""
    is_safe: Callable[[int], bool]
    """Tells whether the syntax alone proves that no formula fails up to a given deal number."""
    formula: str

    def tabulate(self, tables: Tables) -> bool:
        tables.formula, tables.needs_bids = self.formula, self.has_bids
        return True

    def situations(self, rounds: Sequence[int]) -> Iterator[tuple[int, int, int, bool]]:
        """Yield the possible arguments of `row` in these deals, varying only those that matter."""
        players, side = sum(map(len, self.sides)), max(map(len, self.sides))
        others = players - min(map(len, self.sides))
        for number, bid, more, dealt in product(
            rounds if "round" in self.used else rounds[:1],
            range(self.cards * side * self.has_bids + 1),
            range(self.cards * others * (self.has_bids and "total_bid" in self.used) + 1),
            (False, True)[: 1 + ("dealer" in self.used)],
        ):
            yield bid, bid + more, number, dealt


class FormulaChecker:
    """Tests scorings in every possible case, with a limit on the total number of cases."""

    def __init__(self) -> None:
        self.tried = 0

    def check(self, scoring: FormulaScores, rounds: Sequence[int]) -> None:
        """Raise the first error that the scoring could meet in the deals with these numbers."""
        if scoring.is_safe(max(rounds)):
            return
        for situation in scoring.situations(rounds):
            self.count(len(scoring.row(*situation)))

    def count(self, cases: int) -> None:
        """Count more tested cases, and raise `RuleError` if the limit has already been passed."""
        if self.tried > MAX_TRIED:
            raise RuleError(
                f"Checking the formulas would go past the limit of {MAX_TRIED:,} cases. Divide by "
                "numbers rather than by variables, or use fewer hand sizes or table sizes.",
                "scoring",
            )
        self.tried += cases
