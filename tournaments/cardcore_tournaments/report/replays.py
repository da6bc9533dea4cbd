"""Packs the games that a page's viewer can step through."""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

from cardcore import Deck, Game, GameRecord, InputError
from cardcore.engine.record import DealRecord
from cardcore.engine.rules import deal_of
from cardcore_tournaments.output.details import is_void
from cardcore_tournaments.output.phrases import card_faces, hand_sizes_text
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.report.deal_facts import deal_facts
from cardcore_tournaments.report.faults import Example, spoilt_deals
from cardcore_tournaments.report.table.decoration import decoration
from cardcore_tournaments.report.table.sights import held_words
from cardcore_tournaments.report.table.timeline import timeline
from cardcore_tournaments.storage.blocks import is_bid_exactly
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun

BUDGET = 2_500_000
# Preparing a replay takes far longer than counting a game.
_MOST_MOVES = 800_000


def game_of(run: StoredRun) -> Game | None:
    """Return the run's game, or None if its plugin is not installed or was not passed."""
    with suppress(InputError):
        run.loaded_game.rules(run.players)
        return run.loaded_game
    return None


def rules_in_english(run: StoredRun, game: Game | None) -> list[str]:
    """Describe the rules, or fall back on the description that the results file stores."""
    with suppress(InputError):
        if game:
            return game.describe(run.players)
    return run.spec.description


class EmbeddedReplays:
    """Collects the games of one run that a page embeds. Each block is deflated and in base64."""

    def __init__(
        self,
        run: StoredRun,
        game: Game | None,
        quote: Callable[[str, str], str],
        event: str = "",
        label: Callable[[str], str] = str,
    ) -> None:
        """Start with no games.

        `quote` takes a bot's name and a fault's message, and returns the text that the page may
        hold. A league passes the name of its `event`, and a `label` that renames each bot.
        """
        self._run, self._quote, self._event, self._label = run, quote, event, label
        self._rules = game.rules(run.players) if game else None
        self._blocks: dict[int, str] = {}
        self._actors: dict[int, list[list[int]]] = {}
        """For each game and deal, the seat that made each move."""
        self._bytes = self._moves = 0

    @property
    def games(self) -> list[int]:
        return sorted(self._actors)

    def add_blocks(self, blocks: Iterable[int], force: bool = False) -> None:
        """Embed whole blocks until the budget is spent. With `force`, ignore the budget."""
        for block in blocks:
            full = self._bytes > BUDGET or self._moves > _MOST_MOVES
            if block in self._blocks or (full and not force):
                continue
            games = [*self._run.games(block, block + 1)]
            self._pack(block, {game.index: self._game(game) for game in games})
            if not force:
                self._bytes += len(self._blocks[block])
                self._moves += sum(len(d) for game in games for d in self._actors[game.index])

    def add_deals(self, deals: Iterable[tuple[int, int]]) -> None:
        """Embed the moves of these (game, deal) pairs only. Their blocks must not be embedded."""
        wanted = defaultdict(set)
        for game, deal in deals:
            wanted[game].add(deal)
        for block in {game // self._run.players for game in wanted}:
            games = (game for game in self._run.games(block, block + 1) if game.index in wanted)
            self._pack(block, {game.index: self._game(game, wanted[game.index]) for game in games})

    def place(self, game: int, deal: int, seat: int, move: int | None = None) -> dict[str, Any]:
        """Return the viewer's position before a `move` of the game, or the seat's first move."""
        step = 0
        if deals := self._actors.get(game):
            actors = deals[deal]
            if move is None:
                step = actors.index(seat) if seat in actors else 0
            else:
                step = min(max(move - sum(map(len, deals[:deal])), 0), len(actors))
        return {"event": self._event, "game": game, "deal": deal, "seat": seat, "move": step}

    def fault(self, example: Example) -> dict[str, Any]:
        """Return all the fields of a fault, with its position in the viewer."""
        fault = example.fault
        return vars(fault) | self.place(example.game, fault.deal, fault.seat, fault.move)

    def to_json(self) -> dict[str, Any]:
        spec = self._run.spec
        return {
            "name": self._event,
            "players": spec.players,
            "deck": self._rules and card_faces(self._rules.deck),
            "clockwise": spec.clockwise,
            "sides": spec.sides,
            "lowestWins": spec.lowest_wins,
            "count": self._run.game_count,
            # The number of consecutive games that are dealt the same cards.
            "alike": spec.players * spec.blocks_per_seed,
            "games": self.games,
            "blocks": dict(sorted(self._blocks.items())),
        }

    def _pack(self, block: int, games: dict[int, Any]) -> None:
        text = json.dumps(games, separators=(",", ":"))
        self._blocks[block] = base64.b64encode(zlib.compress(text.encode())).decode()

    def _game(self, game: StoredGame, only: Collection[int] | None = None) -> dict[str, Any]:
        records, deck = game.record.deals, self._rules.deck if self._rules else None
        if deck and game.record.deck_size not in (0, len(deck.cards)):
            # The plugin has changed its deck since the game was played.
            deck = None
        self._actors[game.index] = [[answer.seat for answer in deal.answers] for deal in records]
        deals, spoilt = [], spoilt_deals(game.record)
        for number, record in enumerate(records):
            deal, whole = self._decoration(record), only is None or number in only
            deal |= timeline(game.record, number, deck, deal["nil"], whole)
            deal["faults"] = [*self._faults(game, number)]
            deal["replaced"] = _replaced_before(game.record, number)
            deal["movedFor"] = sorted(seat for own, seat in spoilt if own == number)
            deals.append(deal | _summary(record, deck))
        return {"seats": [printable(self._label(name)) for name in game.seats], "deals": deals}

    def _decoration(self, deal: DealRecord) -> dict[str, Any]:
        """Return the deal's facts, with the card points of each trick and the paired piles."""
        result = deal.result
        rules = deal_of(self._rules, result.number) if self._rules else None
        facts = deal_facts(deal, rules, self._run.spec.sides)
        return facts | decoration(rules, result.tricks, result.trump)

    def _faults(self, game: StoredGame, deal: int) -> Iterator[dict[str, Any]]:
        deals = self._actors[game.index]
        actors = dict(enumerate(deals[deal], sum(map(len, deals[:deal]))))
        for fault in (fault for fault in game.record.faults if fault.deal == deal):
            yield {
                "seat": fault.seat,
                "move": self.place(game.index, deal, fault.seat, fault.move)["move"],
                "atMove": actors.get(fault.move) == fault.seat,
                "fatal": fault.fatal,
                "kind": fault.kind,
                "message": printable(self._quote(game.seats[fault.seat], fault.message)),
            }


def _summary(deal: DealRecord, deck: Deck | None) -> dict[str, Any]:
    result = deal.result
    in_tricks = bool(result.tricks) or is_void(deal)
    return {
        "cards": hand_sizes_text(map(len, deal.dealt), result.hand_size),
        "dealer": result.dealer,
        "dealt": [held_words(hand, deck, in_tricks) for hand in deal.dealt],
        "exact": is_bid_exactly(result),
        "scores": result.scores,
        "totals": result.totals,
    }


def _replaced_before(record: GameRecord, deal: int) -> list[int]:
    """Return the seats whose bots a stand-in had replaced before this deal began."""
    return [fault.seat for fault in record.faults if fault.deal < deal and fault.fatal]
