"""What a game of Skat is worth, and what it scores."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcore import Card, State, Suit
from cardcore.rulekit import Tables

GRAND, NULL = Suit.special("grand"), Suit.special("null")
BASE_VALUES = {Suit("D"): 9, Suit("H"): 10, Suit("S"): 11, Suit("C"): 12, GRAND: 24}
PLAIN, SCHNEIDER, SCHWARZ, OUVERT = ANNOUNCEMENTS = "plain", "schneider", "schwarz", "ouvert"
"""The announcements, from lowest to highest. Except in null, each includes those before it."""
NULL_VALUES = {(False, PLAIN): 23, (True, PLAIN): 35, (False, OUVERT): 46, (True, OUVERT): 59}
"""The values of null games, keyed by `(is a hand game, announcement)`."""
FOR_DECLARER, FOR_DEFENDER = 50, 40
"""The extra points of tournament scoring."""


class Declaration(NamedTuple):
    """Holds what the declarer has undertaken."""

    bid: int
    game: Suit
    hand: bool
    announced: str = PLAIN


class Valuation(NamedTuple):
    """Holds the value of a game and its factors, under their names in a deal's details."""

    base: int
    matadors: int
    """The number of matadors: positive if held, negative if lacking, and 0 in null."""
    levels: tuple[str, ...]
    """The levels reached, each of which adds one to the multiplier. Null has none."""
    overbid: bool
    value: int
    made: bool


def count_matadors(trumps: Sequence[Card], cards: Container[Card]) -> int:
    """Count the consecutive top trumps in `cards`, or return minus the number that are missing."""
    has_top, count = trumps[0] in cards, 1
    while count < len(trumps) and (trumps[count] in cards) == has_top:
        count += 1
    return count if has_top else -count


def value_of(
    declared: Declaration, matadors: int, points: tuple[int, int], tricks: tuple[int, int]
) -> Valuation:
    """Value a finished game. Each pair has the declarer's count, and then the defenders'."""
    bid, game, hand, announced = declared
    if game == NULL:
        value = NULL_VALUES[hand, announced]
        return Valuation(value, 0, (), False, value, not tricks[0])
    (own, theirs), base, aim = points, BASE_VALUES[game], ANNOUNCEMENTS.index(announced)
    # A level that was announced counts even if it is missed. One that is reached by either side
    # counts once.
    counted = {
        "game": True,
        "hand": hand,
        SCHNEIDER: aim >= 1 or 4 * min(points) <= own + theirs,
        "schneider announced": aim >= 1,
        SCHWARZ: aim >= 2 or not all(tricks),
        "schwarz announced": aim >= 2,
        OUVERT: aim >= 3,
    }
    levels = tuple([level for level, counts in counted.items() if counts])
    value = base * (abs(matadors) + len(levels))
    if value < bid:
        return Valuation(base, matadors, levels, True, -(-bid // base) * base, False)
    made = own > theirs if aim == 0 else own >= 3 * theirs if aim == 1 else not tricks[1]
    return Valuation(base, matadors, levels, False, value, made)


@dataclass(frozen=True)
class GameValueScores:
    """Scores a deal by the `value` in its details, and by whether the game was `made`."""

    tournament: bool

    def __call__(self, state: State) -> list[int]:
        details, extra = state.details, self.tournament
        if (declarer := details["declarer"]) is None:
            return [0, 0, 0]
        value, bonus = details["value"], FOR_DECLARER * extra
        scores = [0 if details["made"] else FOR_DEFENDER * extra] * 3
        scores[declarer] = value + bonus if details["made"] else -2 * value - bonus
        return scores

    def tabulate(self, tables: Tables) -> bool:
        """Express `value_of` as a formula. `Reckon` supplies `base`, `aim` and `null_value`."""
        own, theirs = (
            "(points if declarer else their_points)",
            "(their_points if declarer else points)",
        )
        lost, won = "(tricks + their_tricks - declarer_tricks)", "declarer_tricks"
        schneider = f"(aim >= 1 or 4 * min({own}, {theirs}) <= {own} + {theirs})"
        levels = f"1 + kitty_left + {schneider} + (aim >= 2 or not ({won} and {lost})) + aim"
        worth = f"base * (matadors + {levels})"
        reached = (
            f"{own} > {theirs} if aim == 0 else {own} >= 3 * {theirs} if aim == 1 else not {lost}"
        )
        tables.made = f"not {won} if null_value else {worth} >= contract and ({reached})"
        value = f"(null_value if null_value else max({worth}, ceil(contract / base) * base))"
        bonus, for_defender = FOR_DECLARER * self.tournament, FOR_DEFENDER * self.tournament
        tables.formula = (
            f"({value} + {bonus} if made else -2 * {value} - {bonus}) if declarer "
            f"else {for_defender} * (not made)"
        )
        return True
