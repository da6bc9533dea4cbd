"""Writes the sentences that address a person at the table, in the terminal or in a browser."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardcore import Combination, Rules, View
from cardcore_tournaments.output.details import AUCTION
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import Words

_PROMPTS = {
    "bid": "Your bid",
    "play": "Your card",
    "pass": "A card to pass",
    "call": "Your call",
    "partner": "The card that your partner holds",
    AUCTION: "Your bid",
}
_IN_BOUTS = {"attack": "Your attack", "defend": "Your defence", "throw in": "A card to throw in"}


def climbs(view: View) -> bool:
    """Return whether the seat is playing combinations, each of which must beat the last."""
    return bool(view.to_beat) or any(isinstance(move, Combination) for move in view.legal)


def prompt_text(view: View, names: Sequence[str]) -> str:
    """Say what the person is asked for, as in `A card to pass to Ann (1 of 3)`."""
    if view.question in _IN_BOUTS:
        return _IN_BOUTS[view.question]
    if not view.deal.play and (view.question == "play" or climbs(view)):
        return "Your play"
    asked = _PROMPTS.get(view.question, f"Your move ({printable(view.question)})")
    if view.question == "pass" and {"pass_step", "pass_count"} <= (notes := view.notes).keys():
        taker = names[(view.seat + notes["pass_step"]) % view.players]
        return f"{asked} to {taker} ({len(notes.get('passed', ())) + 1} of {notes['pass_count']})"
    return asked


def hint_sentences(worth: Mapping[Any, float], spell: Callable[[Any], str]) -> list[str]:
    """Name the best move, and say what the next two would cost. `worth` is best first."""
    best, *others = worth
    sentences = [f"Hint: {spell(best)}."]
    for move in others[:2]:
        cost = worth[best] - worth[move]
        verdict = f"would cost about {cost:.1f} points" if round(cost, 1) else "is as good"
        sentences.append(f"{spell(move)} {verdict}.")
    return sentences


def result_text(rules: Rules, totals: Sequence[int], words: Words) -> str:
    """Say who has won the game."""
    best = (min if rules.lowest_wins else max)(totals)
    winners = [seat for seat, total in enumerate(totals) if total == best]
    return f"Game over. {words.does(winners, 'win')} with {best}."
