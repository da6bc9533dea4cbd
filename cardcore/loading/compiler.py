"""Calls the hooks of a game's sections once, and freezes the results into `Rules`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from cardcore.engine.rules import Deal, DealRules, Phase, Rules, Segment, Table
from cardcore.engine.trick_play import TrickPlay
from cardcore.loading.section_set import SectionSet, blaming
from cardcore.model.deck import Deck
from cardcore.model.errors import DoesNotFit, RuleError
from cardcore.model.limits import MAX_DEALS, MAX_HAND, MAX_PLAYERS
from cardcore.model.piles import audiences
from cardcore.model.wording import counted, listing

# These three bound the time that a game takes to compile, over all its table sizes.
MAX_SPECIAL_SEGMENTS = 60
MAX_KINDS_OF_DEAL = 2000
MAX_CASES = 300_000
_LETTERS_A_CASE = 100


def _letters(node: Any) -> int:
    parts = node.values() if isinstance(node, dict) else node
    return sum(map(_letters, parts)) if isinstance(node, dict | list) else len(str(node))


class Compiler:
    """Compiles a game for each of its table sizes, and reports any problems."""

    def __init__(self, sections: SectionSet) -> None:
        self.sections = sections
        self._cases = self._kinds = 0
        self._too_big = False

    def compile(self, name: str, players_stated: bool) -> dict[int, Rules]:
        sizes, plans, compiled, misfits = [], [], {}, []

        @contextmanager
        def reporting() -> Iterator[None]:
            try:
                with blaming("A rule plugin gave an answer that cannot be used. Compiling it"):
                    yield
            except DoesNotFit as error:
                misfits.append(error)
            except RuleError as error:
                self.sections.report(error)

        with reporting():
            sizes = sorted(set(self.sections.need("table_sizes")))
            if not sizes:
                raise RuleError("No table size is allowed. Allow at least one.", "players")
        for players in sizes:
            with reporting():
                table = self._table(players)
                plans.append((table, self._schedule(table)))
            if self._too_big:
                return {}
        for table, segments in plans:
            with reporting():
                if rules := self._rules(name, table, segments):
                    compiled[table.players] = rules
        # An inherited range of players narrows to the sizes that fit. A range that the file states
        # must fit entirely.
        if players_stated or len(misfits) >= len(sizes):
            for misfit in misfits:
                self.sections.report(misfit)
        return compiled

    def _schedule(self, table: Table) -> Sequence[Segment]:
        """Return the schedule, after checking that compiling it would stay within the limits."""
        segments: Sequence[Segment] = self.sections.need("schedule", table=table)
        count = sum(len(segment.hand_sizes) for segment in segments)
        if not 1 <= count <= MAX_DEALS:
            raise RuleError(f"A schedule has 1 to {MAX_DEALS:,} deals, not {count:,}.", "deals")
        most, side = table.largest_hand, max(map(len, table.sides))
        usual = _letters(
            [self.sections.config.get(k, "") for k, s in self.sections.by_key.items() if s.per_deal]
        )
        for segment in segments:
            sizes = {size for size in segment.hand_sizes if size <= most}
            # Long formulas take longer, so their cases count several times.
            weight = 1 + (usual + _letters(dict(segment.overrides))) // _LETTERS_A_CASE
            self._kinds += len(sizes)
            self._cases += weight * sum((size * side + 1) * (size + 1) for size in sizes)
        special = sum(bool(segment.overrides) for segment in segments)
        for used, limit, what in (
            (special, MAX_SPECIAL_SEGMENTS, "segments with rules of their own"),
            (self._kinds, MAX_KINDS_OF_DEAL, "different deals, over all table sizes"),
            (self._cases, MAX_CASES, "entries in the score tables"),
        ):
            if used > limit:
                self._too_big = True
                raise RuleError(
                    f"The game is past the limit of {limit:,} {what}. "
                    "Use fewer segments, hand sizes or table sizes, or shorter formulas.",
                    "deals",
                )
        return segments

    def _rules(self, name: str, table: Table, segments: Sequence[Segment]) -> Rules | None:
        """Compile the rules for one table. If a deal has problems, report them and return None."""
        if (deals := self._deals(table, segments)) is None:
            return None
        rules = Rules(
            **vars(table),
            name=name,
            deals=deals,
            first_dealer=self.sections.need("first_dealer", table=table),
            next_dealer=self.sections.need("next_dealer", table=table),
            adjustments=tuple(reversed(self.sections.ask("adjustment", table=table, deals=deals))),
            game_over=self.sections.need("game_over", table=table, deals=deals),
            lowest_wins=self.sections.need("lowest_wins"),
        )
        for key, section in self.sections.by_key.items():
            try:
                with blaming(f"The plugin for '{key}'"):
                    section.check(rules)
            except DoesNotFit:
                raise
            except RuleError as error:
                self.sections.report(error)
        return rules

    def _table(self, players: int) -> Table:
        if not 2 <= players <= MAX_PLAYERS:
            raise RuleError(f"A table seats 2 to {MAX_PLAYERS} players, not {players}.", "players")
        cards = self.sections.need("cards", players=players)
        ranking = self.sections.need("ranking", cards=cards)
        if unranked := [card for card in cards if card not in ranking]:
            raise RuleError(f"No plugin says how {unranked[0]} ranks. Implement cardcore_ranking.")
        sides = tuple(tuple(side) for side in self.sections.need("sides", players=players))
        if sorted(seat for side in sides for seat in side) != list(range(players)):
            raise RuleError(f"The sides {sides} do not hold each of {players} seats once.")
        deck = Deck(cards, ranking, self.sections.ask("trump_rankings", ranking=ranking))
        return Table(players, deck, sides, self.sections.need("clockwise"))

    def _deals(self, table: Table, segments: Sequence[Segment]) -> tuple[DealRules, ...] | None:
        sizes = [size for segment in segments for size in segment.hand_sizes]
        most = table.largest_hand
        misfits = [size for size in sizes if not 1 <= size <= most]
        deals: list[DealRules | None] = []
        for segment in segments:
            numbers = range(len(deals), len(deals) + len(segment.hand_sizes))
            own = self.sections.for_segment(segment)
            # The sizes that fit are compiled in any case, so that their errors are reported too.
            fitting = sorted(set(segment.hand_sizes).difference(misfits))
            compiled = {
                size: _compile_deal(own, table, Deal(size, segment, numbers)) for size in fitting
            }
            deals += [compiled.get(size) for size in segment.hand_sizes]
        if misfits:
            cards = len(table.deck.cards)
            room = f"the limit of {MAX_HAND}" if most == MAX_HAND else f"the deck of {cards}"
            mend = f"Deal 1 to {most} ('max')" if most else "Use more cards"
            raise DoesNotFit(
                f"Hands of {counted(max(misfits), 'card')} for {table.players} players do not fit "
                f"{room}. {mend}, or change 'players'.",
                "deals",
            )
        return None if None in deals else tuple(filter(None, deals))


def _not_replaced(phases: Sequence[Phase]) -> tuple[Phase, ...]:
    asked = {question for phase in phases if not phase.replaceable for question in phase.questions}
    return tuple(p for p in phases if not p.replaceable or asked.isdisjoint(p.questions))


def _compile_deal(sections: SectionSet, table: Table, deal: Deal) -> DealRules | None:
    if not sections.complete:
        return None
    about = {"table": table, "deal": deal}
    try:
        sizes = tuple(sections.ask("hand_sizes", **about) or ())
        if sizes and not (
            len(sizes) == table.players and min(sizes) >= 0 and sum(sizes) <= len(table.deck.cards)
        ):
            raise DoesNotFit(
                f"Hands of {listing(sizes)} cards do not fit "
                f"{table.players} players and a deck of {len(table.deck.cards)}."
            )
        answers = sections.ask("phases", **about)
        # Trump runs first among phases of the same order, so that it cannot undo their changes.
        before = [*filter(None, [sections.ask("trump", **about)])]
        before += [phase for answer in answers[::-1] for phase in answer]
        piles = tuple(pile for answer in sections.ask("piles", **about)[::-1] for pile in answer)
        audiences(piles, table.players)
        tricks = TrickPlay(
            table,
            sections.need("legal_plays", **about),
            sections.need("trick_winner", **about),
            sections.need("first_lead", **about),
            sections.ask("calls", **about),
        )
        play = sections.ask("play", **about, tricks=tricks) or [tricks]
        phases = _not_replaced([*sorted(before, key=lambda phase: phase.order), *play])
        card_points = sections.ask("card_points", **about, phases=phases)
        compiled = DealRules(
            **vars(deal),
            phases=phases,
            play=next((phase for phase in play if isinstance(phase, TrickPlay)), None),
            scoring=sections.need("scoring", **about, phases=phases, card_points=card_points),
            hand_sizes=sizes,
            legal_bids=sections.ask("legal_bids", **about),
            piles=piles,
            after_card=tuple(sections.ask("after_card", **about)[::-1]),
            after_trick=tuple(sections.ask("after_trick", **about)[::-1]),
            rules_of_thumb=tuple(sections.ask("rule_of_thumb", **about)),
            card_points=card_points,
        )
        for key, section in sections.by_key.items():
            with blaming(f"The plugin for '{key}'"):
                section.check_deal(table, compiled)
        return compiled
    except DoesNotFit:
        raise
    except RuleError as error:
        sections.report(error)
        return None
