"""Games and faults as text. Nothing here needs the rules, so any stored game can be shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from cardcore import Card, InputError, Rules
from cardcore.errors import counted, suggest
from cardcore.record import DealRecord, Fault
from cardcore_tournaments.display import reproduce_command
from cardcore_tournaments.results import Results, StoredGame
from cardcore_tournaments.text import printable


def in_suits(cards: Iterable[Card], rules: Rules | None = None) -> list[Card]:
    """As a player would hold them: colours alternating, highest first."""

    def place(card: Card) -> tuple[int, int]:
        suit, rank = rules.deck.ranking[card] if rules else (card.suit, card.rank)
        return "SHCD".find(suit or "?"), -rank

    return sorted(cards, key=place)


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield ("  " + "  ".join(map(str.ljust, row, widths))).rstrip()


def seat_names(game: StoredGame) -> list[str]:
    """Copies of one bot are told apart by their seats."""
    names = [printable(name) for name in game.seats]
    return [f"{name}[{seat}]" if names.count(name) > 1 else name for seat, name in enumerate(names)]


def transcript(results: Results, game: StoredGame) -> Iterator[str]:
    names = seat_names(game)
    yield (
        f"Game {game.index} of {printable(game.game)}, block {game.block}. Seats: "
        f"{', '.join(names)}."
    )
    yield "In a trick, > marks the lead and * the winner."
    for deal in game.record.deals:
        yield ""
        yield from _deal(deal, names)
        for number, fault in enumerate(game.record.faults):
            if fault.deal == deal.result.number:
                yield printable(f"  Fault by {names[fault.seat]} ({fault.kind}): {fault.message}")
                yield f"    {reproduce_command(results, game.index, number)}"
    totals = zip(names, game.record.totals, strict=True)
    yield "\nTotals: " + ", ".join(f"{name} {total}" for name, total in totals)


def _deal(deal: DealRecord, names: list[str]) -> Iterator[str]:
    result, players = deal.result, len(names)
    trump = f"{result.trump.name.lower()} are trump" if result.trump else "no trump"
    shown = f" ({result.turned} shown)" if result.turned else ""
    cards = counted(result.hand_size, "card")
    yield f"Deal {result.number + 1}: {cards}, {names[result.dealer]} deals, {trump}{shown}."
    yield from _columns(
        [
            (name, " ".join(map(str, in_suits(hand))))
            for name, hand in zip(names, deal.dealt, strict=True)
        ]
    )
    answers: dict[tuple[int, str], list[str]] = {}
    for seat, question, answer in deal.choices:
        if question != "call":
            answers.setdefault((seat, question), []).append(answer)
    for (seat, question), given in answers.items():
        yield f"  {names[seat]}, {question}: {' '.join(given)}"
    if result.announcement:
        yield (
            f"  The bids come to {sum(filter(None, result.bids))} for {cards}: "
            f"{result.announcement}."
        )
    rows = [["", *names]]
    if any(bid is not None for bid in result.bids):
        rows.append(["bid", *map(str, result.bids)])
    for number, trick in enumerate(result.tricks, 1):
        row = [""] * players
        for place, card in enumerate(trick.cards):
            seat, call = (trick.leader + place) % players, dict(trick.calls).get(place)
            played = f"{card} ({call})" if call else str(card)
            row[seat] = ">" * (place == 0) + played + "*" * (seat == trick.winner)
        rows.append([f"trick {number}", *row])
    if result.tricks:
        rows.append(["took", *map(str, result.won)])
    else:
        yield f"  Moves: {', '.join(map(str, deal.moves))}"
    if any(result.adjustments):
        rows.append(["bonus", *map(str, result.adjustments)])
    yield from _columns(
        [*rows, ["score", *map(str, result.scores)], ["total", *map(str, result.totals)]]
    )


def sort_of(fault: Fault) -> tuple[str, str]:
    """Faults are of one sort if they came from the same lines of code, whatever the cards were."""
    return fault.kind, fault.traceback.rstrip().rpartition("\n")[0]


def fault_reports(results: Results, bot: str | None, every: bool) -> Iterator[str]:
    entries = results._terms.bots
    names = [entry.name for entry in entries]
    if bot is not None and bot not in names:
        raise InputError(f"No bot in {results.path} is named '{bot}'. {suggest(bot, names)}")
    failed = [entry for entry in entries if entry.error and bot in (None, entry.name)]
    for entry in failed:
        yield (
            printable(f"{entry.name} could not be loaded: {entry.error}")
            + "\n"
            + indent(entry.traceback, "  ")
        )
    seen: Counter[tuple[str, str, str]] = Counter()
    for game in results.faulty():
        for number, fault in enumerate(game.record.faults):
            name = game.seats[fault.seat]
            if bot not in (None, name):
                continue
            sort = name, *sort_of(fault)
            seen[sort] += 1
            if every or seen[sort] == 1:
                output = (
                    fault.output and f"Its last output:\n{indent(fault.output.rstrip(), '  | ')}\n"
                )
                again = f"To reproduce it: {reproduce_command(results, game.index, number)}\n"
                where = (
                    f"{name}, game {game.index}, deal {fault.deal + 1} "
                    f"({fault.kind}): {fault.message}"
                )
                yield printable(where) + "\n" + indent(fault.traceback + output + again, "  ")
    if not (seen or failed):
        yield "No faults."
    elif not every and (more := seen.total() - len(seen)):
        yield f"{counted(more, 'more fault')} of the same sorts; `cardcore faults --all` has them."
