"""Asks a bot what it would have done at each decision of a stored game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cardcore import DealResult
from cardcore.bot import answer
from cardcore.errors import InputError, counted, summary
from cardcore.faults import legal_move
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.results import Results, StoredGame
from cardcore_tournaments.retrace import Decision, moments, seating
from cardcore_tournaments.transcript import in_suits, seat_names

_COSTLIEST = 10


class Opinion(NamedTuple):
    decision: Decision
    move: object
    cost: float | None
    """The points by which the bot expects its own move to be better, if it can say."""


def _opinions(results: Results, game: StoredGame, seat: int, entrant: Entrant) -> Iterator[Opinion]:
    with seating(results, game, seat, entrant) as bot:
        try:
            evaluate = getattr(bot(), "evaluate", None)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"The bot '{entrant.name}' cannot be loaded: {summary(error)}"
            ) from None
        # A bot's own `evaluate` may mean anything, so only that of a search bot is used.
        searches = any(kind.__name__ == "Search" for kind in type(bot()).__mro__)
        for moment in moments(results, game, seat):
            try:
                if isinstance(moment, DealResult):
                    bot().deal_ended(moment)
                    continue
                view = moment.view
                worth: dict[Any, float] = (
                    evaluate(view) if searches and evaluate and len(view.legal) > 1 else {}
                )
                if worth:
                    best = max(worth, key=worth.__getitem__)
                    yield Opinion(moment, best, worth[best] - worth[moment.played])
                else:
                    yield Opinion(moment, legal_move(answer(bot(), view), view), None)
            except (Exception, SystemExit) as error:
                if isinstance(moment, Decision):
                    yield Opinion(moment, f"nothing ({summary(error)})", None)


def review(
    results: Results, game: StoredGame, seats: Sequence[int], entrant: Entrant
) -> Iterator[str]:
    names = seat_names(game)
    opinions = [
        o
        for seat in seats
        for o in _opinions(results, game, seat, entrant)
        if len(o.decision.view.legal) > 1
    ]
    opinions.sort(key=lambda opinion: opinion.decision.number)

    def line(opinion: Opinion) -> str:
        _, view, played = opinion.decision
        when = f"trick {len(view.tricks) + 1}" if view.question == "play" else view.question
        facing = f" after {' '.join(map(str, view.trick))}" if view.trick else ""
        hand = " ".join(map(str, in_suits(view.hand, view.rules))) or "cards unseen"
        verdict = "agrees" if opinion.move == played else f"prefers {opinion.move}"
        cost = f", by {opinion.cost:.1f}" if opinion.cost else ""
        chose = f"{names[view.seat]} ({hand}) chose {played}{facing}"
        return f"  Deal {len(view.history) + 1}, {when}: {chose}; {entrant.name} {verdict}{cost}"

    yield f"\nWhat {entrant.name} would have done, wherever there was a choice:"
    yield from map(line, opinions)
    yield ""
    for seat in seats:
        own = [opinion for opinion in opinions if opinion.decision.view.seat == seat]
        agreed = sum(opinion.move == opinion.decision.played for opinion in own)
        yield (
            f"{entrant.name} agrees with {names[seat]} in {agreed} of "
            f"{counted(len(own), 'decision')}."
        )
    if costly := sorted((o for o in opinions if o.cost), key=lambda opinion: -(opinion.cost or 0)):
        yield "\nThe costliest moves, in expected points of margin, from what that seat could see:"
        yield from map(line, costly[:_COSTLIEST])
