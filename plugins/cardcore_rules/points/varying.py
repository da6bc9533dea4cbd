"""Scores whose formulas use `round`, `total_bid` or `dealer`, and so fill no single table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from cardcore import RuleError
from cardcore.rulekit import Tables, VaryingScores

VARYING = ("round", "total_bid", "dealer")
MAX_TRIED = 300_000


@dataclass(frozen=True)
class FormulaScores(VaryingScores):
    """Works out each row of points when it is first needed."""

    cards: int
    has_bids: bool
    used: frozenset[str]
    """The variables of its formulas."""
    is_safe: Callable[[int], bool]
    """Whether the form of the formulas shows that they hold in every deal up to a number."""
    formula: str

    def tabulate(self, tables: Tables) -> bool:
        tables.formula, tables.needs_bids = self.formula, self.has_bids
        return True

    def situations(self, rounds: Sequence[int]) -> Iterator[tuple[int, int, int, bool]]:
        """The arguments of `row` that can arise in these deals, where they make a difference."""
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
    """Tries scorings in every case that can arise, up to a limit on all the cases together."""

    def __init__(self) -> None:
        self.tried = 0

    def check(self, scoring: FormulaScores, rounds: Sequence[int]) -> None:
        """Raise the first error that the scoring could meet in the deals with these numbers."""
        if scoring.is_safe(max(rounds)):
            return
        for situation in scoring.situations(rounds):
            self.count(len(scoring.row(*situation)))

    def count(self, cases: int) -> None:
        """Note that so many more cases are tried, and raise if that is past the limit."""
        if self.tried > MAX_TRIED:
            raise RuleError(
                f"Checking the formulas would go past the limit of {MAX_TRIED:,} cases. Divide by "
                "numbers rather than by variables, or use fewer hand sizes or table sizes.",
                "scoring",
            )
        self.tried += cases
