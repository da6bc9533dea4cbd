"""Asks a bot what it would have done at each decision of a stored game."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cardcore import Bot, DealResult
from cardcore.engine.faults import Failure
from cardcore.loading.registry import find_offer
from cardcore.model.errors import InputError, summary
from cardcore.model.wording import counted
from cardcore_tournaments.bot_tools.bot_replay import Decision, seat_events, seating
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.output.phrases import hand_words
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.transcript import seat_names
from cardcore_tournaments.playing.advice import NEGLIGIBLE_COST
from cardcore_tournaments.running.isolation import limits_beside_a_person
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun

_COSTLIEST = 10


class Opinion(NamedTuple):
    """Holds the move that a bot would have made at one decision."""

    decision: Decision
    move: object
    cost: float | None
    """The points by which the bot expects its move to beat the one played, or None if unknown."""


def _is_search(bot: Bot) -> bool:
    """Return whether a bot is the shipped `search`. Another bot's `evaluate` may mean anything."""
    search = find_offer(registry(), "bot", "search")
    return search is not None and all(
        getattr(type(bot), name, None) is getattr(search.value, name)
        for name in ("bid", "play", "choose", "evaluate")
    )


def _opinions(run: StoredRun, game: StoredGame, number: int, entrant: Entrant) -> Iterator[Opinion]:
    with seating(run, game, number, entrant, limits_beside_a_person([entrant])) as seat:
        try:
            searches = _is_search(seat.bot())
        except (Exception, SystemExit) as error:
            raise InputError(f"The bot '{entrant.name}' cannot be loaded: {_why(error)}") from None
        for event in seat_events(run, game, number):
            try:
                if isinstance(event, DealResult):
                    seat.deliver(event)
                    continue
                view = event.view
                bot: Any = seat.bot()
                if searches and len(view.legal) > 1 and (worth := bot.evaluate(view)):
                    best = max(worth, key=worth.__getitem__)
                    # Where there are very many legal moves, the bot may evaluate only some.
                    cost = worth[best] - worth[event.played] if event.played in worth else None
                    if cost is not None and cost < NEGLIGIBLE_COST:
                        best, cost = event.played, 0
                    yield Opinion(event, best, cost)
                else:
                    yield Opinion(event, seat.deliver(event), None)
            except (Exception, SystemExit) as error:
                if isinstance(event, Decision):
                    yield Opinion(event, f"nothing ({_why(error)})", None)
                if isinstance(error, Failure) and error.fault.fatal:
                    return


def _why(error: BaseException) -> str:
    return error.fault.message if isinstance(error, Failure) else summary(error)


def review(
    run: StoredRun, game: StoredGame, seats: Sequence[int], entrant: Entrant
) -> Iterator[str]:
    """Yield lines that compare the moves of these seats with those that `entrant` would make."""
    names = seat_names(game)
    asked = (opinion for seat in seats for opinion in _opinions(run, game, seat, entrant))
    opinions = [opinion for opinion in asked if len(opinion.decision.view.legal) > 1]
    opinions.sort(key=lambda opinion: opinion.decision.number)

    def line(opinion: Opinion) -> str:
        _, view, played = opinion.decision
        tricks = view.deal.play is not None
        in_trick = tricks and view.question == "play"
        when = f"trick {len(view.tricks) + 1}" if in_trick else view.question
        facing = f" after {' '.join(map(str, view.trick))}" if view.trick else ""
        if view.to_beat:
            facing += f" against {view.to_beat.move}"
        if view.acting_for != view.seat:
            facing += f" for {names[view.acting_for]}"
        hand = hand_words(view.hand, view.deck, tricks) or "cards unseen"
        stance = "agrees" if opinion.move == played else f"prefers {opinion.move}"
        cost = f", by {opinion.cost:.1f}" if opinion.cost else ""
        chose = f"{names[view.seat]} ({hand}) chose {played}{facing}"
        opening = f"  Deal {len(view.history) + 1}, {when}"
        return printable(f"{opening}: {chose}; {entrant.name} {stance}{cost}")

    yield f"\nWhat {entrant.name} would have done, wherever there was a choice:"
    yield from map(line, opinions)
    yield ""
    for seat in seats:
        own = [opinion for opinion in opinions if opinion.decision.view.seat == seat]
        agreed = sum(opinion.move == opinion.decision.played for opinion in own)
        decisions = counted(len(own), "decision")
        yield f"{entrant.name} agrees with {names[seat]} in {agreed} of {decisions}."
    if costly := sorted((o for o in opinions if o.cost), key=lambda opinion: -(opinion.cost or 0)):
        yield "\nThe costliest moves, in expected points of margin, from what that seat could see:"
        yield from map(line, costly[:_COSTLIEST])
