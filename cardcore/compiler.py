"""Calls the hooks of a game's sections, once, and freezes their answers into Rules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cardcore.deck import Deck
from cardcore.errors import DoesNotFit, InputError, RuleError, counted, suggest, summary
from cardcore.hooks import RuleHooks
from cardcore.manager import Manager
from cardcore.options import NOTHING, says, validate
from cardcore.play import TrickPlay
from cardcore.registry import Registry
from cardcore.rules import Deal, DealRules, Rules, Segment, Table
from cardcore.section import Section
from cardcore.yamlfile import Problems, Text, Where, locate, marked

MAX_DEALS = 1000
MAX_HAND = 52
MAX_PLAYERS = 16
# Score tables are what takes time to compile, so the total of their sizes is limited.
MAX_CASES = 300_000


def overlay(
    config: Mapping[str, Any], stated: Mapping[str, Any], registry: Registry, problems: Problems
) -> dict[str, Any]:
    """`config` with the sections in `stated` merged over it."""
    result = dict(config)
    for key, value in stated.items():
        where = locate(stated, [key], Where("", 0))
        found = registry.find("section", key)
        if found is None:
            problems.add(where, _unknown(key, registry))
            continue
        name, section, _ = found
        inherited = result.pop(name, None)
        if section.shorthand or not says(value, NOTHING):
            merged = value if inherited is None else section.merge(inherited, value)
            result[marked(Text(name), where)] = merged
        elif any(name in other.needs for other in registry.offered("section").values()):
            problems.add(
                where, f"'{name}' cannot be switched off. Remove the line, or set its keys."
            )
    return result


def _unknown(key: str, registry: Registry) -> str:
    for name, section in registry.offered("section").items():
        if key in section.model_fields and key != section.shorthand:
            return f"Unknown key '{key}' here. It belongs under '{name}:', indented."
    return registry.unknown("section", key, ["name", "extends", "description", "also_called"])


class Compiler:
    """The sections of one game, or of one segment of it, on a plugin manager of their own."""

    def __init__(
        self, config: Mapping[str, Any], registry: Registry, where: Where, problems: Problems
    ) -> None:
        self.config, self.registry, self.where, self.problems = config, registry, where, problems
        self.sections: dict[str, Section] = {}
        self.complete = True
        self.cases = 0
        self._segments: dict[int, tuple[object, Compiler]] = {}
        self._manager = Manager(RuleHooks)
        offered = registry.offered("section")
        wanted = list(config)
        for key in wanted:
            wanted += [needed for needed in offered[key].needs if needed not in wanted]
        # In the registry's order, whatever the file's: built-ins first, so that they answer last.
        for key in (key for key in offered if key in wanted):
            at = locate(config, [key], where)
            section = validate(offered[key], config.get(key, {}), key, at, problems)
            if section is None:
                self.complete = False
            else:
                self.sections[key] = section
                self._manager.register(section, key)

    def report(self, error: RuleError) -> None:
        label = ".".join(step for step in error.path if isinstance(step, str))
        message = f"{label}: {error}" if label else str(error)
        self.problems.add(locate(self.config, error.path, self.where), message, error.path)

    def ask(self, name: str, **arguments: Any) -> Any:
        try:
            return getattr(self._manager.hook, f"cardcore_{name}")(**arguments)
        except InputError:
            raise
        except Exception as error:
            impls = getattr(self._manager.hook, f"cardcore_{name}").get_hookimpls()
            sections = " or ".join(f"'{impl.plugin_name}'" for impl in reversed(impls))
            raise RuleError(
                f"The plugin for {sections} failed in cardcore_{name}: {summary(error)}"
            ) from error

    def need(self, name: str, **arguments: Any) -> Any:
        answer = self.ask(name, **arguments)
        if answer is None:
            offered = self.registry.offered("section")
            keys = [key for key, kind in offered.items() if hasattr(kind, f"cardcore_{name}")]
            add = f"a '{keys[0]}' section" if keys else "a section that does"
            what = name.replace("_", " ")
            raise RuleError(f"Nothing sets the {what}. Add {add}, or 'extends:' and a preset.")
        return answer

    def for_segment(self, segment: Segment) -> Compiler:
        overrides = segment.overrides
        if not overrides:
            return self
        if id(overrides) not in self._segments:
            allowed = [
                key for key, kind in self.registry.offered("section").items() if kind.per_deal
            ]
            for key in overrides:
                if key not in allowed:
                    hint = suggest(key, ["cards", "times", "name", *allowed])
                    where = locate(overrides, [key], self.where)
                    self.problems.add(where, f"Unknown key '{key}' in a segment. {hint}")
            stated = {key: value for key, value in overrides.items() if key in allowed}
            config = overlay(self.config, stated, self.registry, self.problems)
            compiler = Compiler(config, self.registry, self.where, self.problems)
            self._segments[id(overrides)] = overrides, compiler
        return self._segments[id(overrides)][1]

    def rules(self, name: str, players: int) -> Rules | None:
        """None if there are problems, which are reported. DoesNotFit is left to the caller."""
        try:
            table = self._table(players)
            deals = self._deals(table)
            if deals is None:
                return None
            rules = Rules(
                **vars(table),
                name=name,
                deals=deals,
                first_dealer=self.need("first_dealer", table=table),
                next_dealer=self.need("next_dealer", table=table),
                adjustments=tuple(reversed(self.ask("adjustment", table=table, deals=deals))),
                game_over=self.need("game_over", table=table, deals=deals),
                lowest_wins=self.need("lowest_wins"),
            )
            for section in self.sections.values():
                section.check(rules)
        except DoesNotFit:
            raise
        except RuleError as error:
            self.report(error)
            return None
        return rules

    def _table(self, players: int) -> Table:
        if not 2 <= players <= MAX_PLAYERS:
            raise RuleError(f"A table seats 2 to {MAX_PLAYERS}, not {players}.", "players")
        cards = self.need("cards", players=players)
        ranking = self.need("ranking", cards=cards)
        if unranked := [card for card in cards if card not in ranking]:
            raise RuleError(f"No plugin says how {unranked[0]} ranks. Implement cardcore_ranking.")
        sides = tuple(tuple(side) for side in self.need("sides", players=players))
        if sorted(seat for side in sides for seat in side) != list(range(players)):
            raise RuleError(f"The sides {sides} do not hold each of {players} seats once.")
        return Table(players, Deck(cards, ranking), sides, self.need("clockwise"))

    def _deals(self, table: Table) -> tuple[DealRules, ...] | None:
        segments = self.need("schedule", table=table)
        sizes = [size for segment in segments for size in segment.hand_sizes]
        if not 1 <= len(sizes) <= MAX_DEALS:
            raise RuleError(
                f"A schedule has 1 to {MAX_DEALS:,} deals, not {len(sizes):,}.", "deals"
            )
        most = min(len(table.deck.cards) // table.players, MAX_HAND)
        misfits = [size for size in sizes if not 1 <= size <= most]
        deals: list[DealRules | None] = []
        for segment in segments:
            numbers = range(len(deals), len(deals) + len(segment.hand_sizes))
            compiler = self.for_segment(segment)
            # The sizes that fit are compiled in any case, so that their errors are reported too.
            fitting = sorted(set(segment.hand_sizes).difference(misfits))
            self.cases += sum((size + 1) ** 2 for size in fitting)
            if self.cases > MAX_CASES:
                raise RuleError(
                    f"The score tables are past the limit of {MAX_CASES:,} entries. "
                    "Use fewer segments, hand sizes or table sizes.",
                    "deals",
                )
            compiled = {
                size: compiler._deal(table, Deal(size, segment, numbers)) for size in fitting
            }
            deals += [compiled.get(size) for size in segment.hand_sizes]
        if misfits:
            raise DoesNotFit(
                f"Hands of {counted(max(misfits), 'card')} for {table.players} players do not fit "
                f"the deck of {len(table.deck.cards)}. Deal 1 to {most} "
                "('max'), or change 'players'.",
                "deals",
            )
        return None if None in deals else tuple(filter(None, deals))

    def _deal(self, table: Table, deal: Deal) -> DealRules | None:
        if not self.complete:
            return None
        about = {"table": table, "deal": deal}
        try:
            before = [phase for answer in self.ask("phases", **about)[::-1] for phase in answer]
            before += filter(None, [self.ask("trump", **about)])
            tricks = TrickPlay(
                table,
                self.need("legal_plays", **about),
                self.need("trick_winner", **about),
                self.need("first_lead", **about),
                self.ask("calls", **about),
            )
            play = self.ask("play", **about, tricks=tricks) or [tricks]
            phases = (*sorted(before, key=lambda phase: phase.order), *play)
            return DealRules(
                **vars(deal),
                phases=phases,
                play=next((phase for phase in play if isinstance(phase, TrickPlay)), None),
                scoring=self.need("scoring", **about, phases=phases),
            )
        except DoesNotFit:
            raise
        except RuleError as error:
            self.report(error)
            return None
