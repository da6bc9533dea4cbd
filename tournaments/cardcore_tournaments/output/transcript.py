"""Formats games and faults as text. It needs no rules, so any stored game can be shown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from cardcore import DealResult, InputError, Suit
from cardcore.engine.record import DealRecord, Fault
from cardcore.model.wording import counted, suggest
from cardcore_tournaments.output.deal_lines import DealLines
from cardcore_tournaments.output.details import is_void, may_number_seats, with_names
from cardcore_tournaments.output.display import reproduce_command
from cardcore_tournaments.output.phrases import (
    detail_lines,
    hand_sizes_text,
    hand_words,
    seat_numbers_text,
    sides_text,
)
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import call_text
from cardcore_tournaments.planning.run_spec import SINGLE_GAME
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield ("  " + "  ".join(map(str.ljust, row, widths))).rstrip()


def seat_names(game: StoredGame) -> list[str]:
    """Return a display name for each seat. Copies of one bot get their seat numbers added."""
    names = [printable(name) for name in game.seats]
    return [f"{name}[{seat}]" if names.count(name) > 1 else name for seat, name in enumerate(names)]


def transcript(run: StoredRun, game: StoredGame) -> Iterator[str]:
    names = seat_names(game)
    seats = ", ".join(names)
    yield f"Game {game.index} of {printable(game.game)}, block {game.block}. Seats: {seats}."
    if len(run.spec.sides) < len(names) and not all(d.result.sides for d in game.record.deals):
        yield f"Sides: {sides_text(run.spec.sides, names)}."
    if any(may_number_seats(deal.result.details, len(names)) for deal in game.record.deals):
        yield seat_numbers_text([*map(printable, game.seats)])
    if winners := {trick.winner for deal in game.record.deals for trick in deal.result.tricks}:
        yield f"In a trick, > marks the lead and * the winner{', if any' * (None in winners)}."
    for deal in game.record.deals:
        yield ""
        yield from map(printable, _deal(deal, names))
        for number, fault in enumerate(game.record.faults):
            if fault.deal == deal.result.number:
                yield printable(f"  Fault by {names[fault.seat]} ({fault.kind}): {fault.message}")
                yield f"    {reproduce_command(run, game.index, number)}"
    totals = zip(names, game.record.totals, strict=True)
    yield "\nTotals: " + ", ".join(f"{name} {total}" for name, total in totals)
    if run.spec.schedule == SINGLE_GAME and not run.plan.finished:
        yield "The game was left before its end."


def _trump_text(trump: Suit | None) -> str:
    if trump is None:
        return "no trump"
    return f"{trump.name.lower()} are trump" if trump in [*Suit] else f"trump is {trump}"


def _deal(deal: DealRecord, names: list[str]) -> Iterator[str]:
    result, in_tricks, lines = deal.result, bool(deal.result.tricks), DealLines(deal, names)
    facts = [
        hand_sizes_text(map(len, deal.dealt), result.hand_size),
        f"{names[result.dealer]} deals",
    ]
    if lines.trump or in_tricks:
        facts.append(_trump_text(lines.trump))
    shown = f" ({result.turned} shown)" if result.turned else ""
    yield f"Deal {result.number + 1}: {', '.join(facts)}{shown}."
    hands = (hand_words(hand, tricks=in_tricks or is_void(deal)) for hand in deal.dealt)
    yield from _columns([*zip(names, hands, strict=True)])
    yield from lines.before
    if result.announcement:
        total = sum(bid for bid in result.bids if isinstance(bid, int))
        cards = counted(result.hand_size, "card")
        yield f"  The bids come to {total} for {cards}: {result.announcement}."
    if result.sides:
        yield f"  Sides: {sides_text(result.sides, names)}."
    yield from _columns(_rows(result, lines, names))
    yield from lines.later
    details = with_names(result.details, names, deal.moves)
    yield from (f"  {line}" for line in detail_lines(details))


def _rows(result: DealResult, lines: DealLines, names: list[str]) -> list[list[str]]:
    rows = [["", *names]]
    if any(bid is not None for bid in result.bids):
        rows.append(["bid", *("" if bid is None else str(bid) for bid in result.bids)])
    for number, trick in enumerate(result.tricks, 1):
        row = [""] * len(names)
        for place, (seat, card) in enumerate(zip(trick.seats, trick.cards, strict=True)):
            call = dict(trick.calls).get(place)
            played = f"{card} ({call_text(card, call)})" if call else str(card)
            row[seat % len(row)] = ">" * (place == 0) + played + "*" * (seat == trick.winner)
        rows.append([f"trick {number}", *row])
        drawn = [lines.draws.get((number, seat), ()) for seat in range(len(names))]
        if any(drawn):
            rows.append(["  draws", *(" ".join(map(str, cards)) for cards in drawn)])
    if result.tricks:
        rows.append(["took", *map(str, result.won)])
    if any(result.adjustments):
        rows.append(["bonus", *map(str, result.adjustments)])
    return [*rows, ["score", *map(str, result.scores)], ["total", *map(str, result.totals)]]


def sort_of(fault: Fault) -> tuple[str, str]:
    """Return a key that groups faults from the same lines of code, whatever the cards were."""
    return fault.kind, fault.traceback.rstrip().rpartition("\n")[0]


def last_output(output: str) -> str:
    """Quote what a bot has printed."""
    return f"Its last output:\n{indent(output.rstrip(), '  | ')}"


def fault_reports(
    run: StoredRun, bot: str | None, every: bool, flags: Sequence[str] = ()
) -> Iterator[str]:
    """Describe faults. `flags` are added to the commands that reproduce them."""
    entries = run.spec.bots
    names = [entry.name for entry in entries]
    if bot is not None and bot not in names:
        raise InputError(f"No bot in {run.path} is named '{bot}'. {suggest(bot, names)}")
    failed = [entry for entry in entries if entry.error and bot in (None, entry.name)]
    for entry in failed:
        title = printable(f"{entry.name} could not be loaded: {entry.error}")
        yield f"{title}\n{indent(entry.traceback, '  ')}"
    seen: Counter[tuple[str, str, str]] = Counter()
    for game in run.faulty():
        for number, fault in enumerate(game.record.faults):
            name = game.seats[fault.seat]
            if bot not in (None, name):
                continue
            sort = name, *sort_of(fault)
            seen[sort] += 1
            if every or seen[sort] == 1:
                details = fault.traceback + (fault.output and f"{last_output(fault.output)}\n")
                details += f"To reproduce it: {reproduce_command(run, game.index, number, flags)}\n"
                where = f"{name}, game {game.index}, deal {fault.deal + 1} ({fault.kind})"
                yield printable(f"{where}: {fault.message}") + "\n" + indent(details, "  ")
    if not (seen or failed):
        yield "No faults."
    elif not every and (more := seen.total() - len(seen)):
        yield f"{counted(more, 'more fault')} of the same sorts; `cardcore faults --all` has them."
