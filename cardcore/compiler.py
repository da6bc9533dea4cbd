"""Calls the hooks of a game's sections, once, and freezes their answers into Rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from cardcore.deck import Deck
from cardcore.errors import DoesNotFit, InputError, RuleError, Several, counted, suggest, summary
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
# These three bound the time that a game takes to compile, over all its table sizes.
MAX_SPECIAL_SEGMENTS = 60
MAX_KINDS_OF_DEAL = 2000
MAX_CASES = 300_000
_LETTERS_A_CASE = 100


class Plan(NamedTuple):
    table: Table
    segments: Sequence[Segment]


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Turns a crash in a plugin's code into an error that names it."""
    try:
        yield
    except RuleError:
        raise
    except InputError as error:
        raise RuleError(str(error)) from error
    except (Exception, SystemExit) as error:
        raise RuleError(f"{plugin} failed: {summary(error)}") from error


def _largest_hand(table: Table) -> int:
    return min(len(table.deck.cards) // table.players, MAX_HAND)


def _letters(node: Any) -> int:
    parts = node.values() if isinstance(node, dict) else node
    return sum(map(_letters, parts)) if isinstance(node, dict | list) else len(str(node))


def overlay(
    config: Mapping[str, Any], stated: Mapping[str, Any], registry: Registry, problems: Problems
) -> dict[str, Any]:
    """`config` with the sections in `stated` merged over it."""
    result, dropped, seen = dict(config), {}, set()
    for key, value in stated.items():
        where = getattr(key, "where", Where("", 0))
        try:
            found = registry._find("section", key)
        except InputError as error:
            problems.add(where, str(error))
            continue
        if found is None:
            problems.add(where, _unknown(key, registry))
            continue
        name, section, _ = found
        if name in seen:
            problems.add(where, f"'{name}' is repeated. Keep one.")
        seen.add(name)
        if section.shorthand and value == {}:
            problems.add(where, f"'{name}' has no value. Give it one, or remove the line.")
            continue
        inherited = result.pop(name, None)
        if section.shorthand or not says(value, NOTHING):
            merged = value if inherited is None else section.merge(inherited, value)
            result[marked(Text(name), where)] = merged
        else:
            dropped[name] = where
    offered = registry.offered("section")
    for name, where in dropped.items():
        if any(name in offered[key].needs for key in result):
            problems.add(
                where, f"'{name}' cannot be switched off. Remove the line, or set its keys."
            )
    return result


def _unknown(key: str, registry: Registry) -> str:
    for name, section in registry.offered("section").items():
        if key in section.model_fields and key != section.shorthand:
            return f"Unknown key '{key}' here. It belongs under '{name}:', indented."
    return registry._unknown("section", key, ["name", "extends", "description", "also_called"])


class Compiler:
    """The sections of one game, or of one segment of it, on a plugin manager of their own."""

    def __init__(
        self,
        config: Mapping[str, Any],
        registry: Registry,
        where: Where,
        problems: Problems,
        ready: Mapping[str, Section] | None = None,
    ) -> None:
        """`ready` holds sections that need not be read again."""
        self.config, self.registry, self.where, self.problems = config, registry, where, problems
        self.sections: dict[str, Section] = {}
        self.complete = True
        self.too_big = False
        self._cases = self._kinds = 0
        self._damaged: set[str] = set()
        self._segments: dict[int, tuple[object, Compiler]] = {}
        self._manager = Manager(RuleHooks)
        offered = registry.offered("section")
        wanted = list(config)
        for key in wanted:
            for needed in offered[key].needs:
                if needed not in offered:
                    message = f"'{key}' needs the section '{needed}'. Install its plugin."
                    problems.add(locate(config, [key], where), message)
                elif needed not in wanted:
                    wanted.append(needed)
        # In the registry's order, whatever the file's: built-ins first, so that they answer last.
        for key in (key for key in offered if key in wanted):
            section = (ready or {}).get(key) or self._read(key, offered[key])
            if section is None:
                self.complete = False
            else:
                self.sections[key] = section
                self._manager.register(section, key)

    def _read(self, key: str, kind: type[Section]) -> Section | None:
        where, own, section = locate(self.config, [key], self.where), Problems(), None
        try:
            with blaming(f"The plugin for '{key}'"):
                section = validate(kind, self.config.get(key, {}), key, where, own)
        except RuleError as error:
            own.add(where, str(error))
        if own.found:
            self._damaged.add(key)
            self.problems.found.update(own.found)
        return section

    def report(self, error: RuleError) -> None:
        if isinstance(error, Several):
            for part in error.errors:
                self.report(part)
        # What a section lacks as a whole may only be the key that was refused.
        elif not (len(error.path) == 1 and error.path[0] in self._damaged):
            label = ".".join(step for step in error.path if isinstance(step, str))
            message = f"{label}: {error}" if label else str(error)
            self.problems.add(locate(self.config, error.path, self.where), message, error.path)

    def ask(self, name: str, **arguments: Any) -> Any:
        hook = getattr(self._manager.hook, f"cardcore_{name}")
        try:
            return hook(**arguments)
        except RuleError:
            raise
        except (Exception, SystemExit) as error:
            sections = " or ".join(f"'{impl.plugin_name}'" for impl in hook.get_hookimpls()[::-1])
            raise RuleError(
                f"The plugin for {sections} failed in cardcore_{name}: {summary(error)}"
            ) from error

    def need(self, name: str, **arguments: Any) -> Any:
        answer = self.ask(name, **arguments)
        if answer is None:
            if self.problems.found:
                # A misspelt key is the likely cause, and has been reported.
                raise Several([])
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
            ready = {key: section for key, section in self.sections.items() if key not in stated}
            compiler = Compiler(config, self.registry, self.where, self.problems, ready)
            compiler._damaged |= self._damaged
            self._segments[id(overrides)] = overrides, compiler
        return self._segments[id(overrides)][1]

    def plan(self, players: int) -> Plan:
        """The cheap first half of compiling, after which the cost of the rest is known."""
        table = self._table(players)
        segments = self.need("schedule", table=table)
        count = sum(len(segment.hand_sizes) for segment in segments)
        if not 1 <= count <= MAX_DEALS:
            raise RuleError(f"A schedule has 1 to {MAX_DEALS:,} deals, not {count:,}.", "deals")
        most, side = _largest_hand(table), max(map(len, table.sides))
        usual = _letters([self.config.get(k, "") for k, s in self.sections.items() if s.per_deal])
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
                self.too_big = True
                raise RuleError(
                    f"The game is past the limit of {limit:,} {what}. "
                    "Use fewer segments, hand sizes or table sizes, or shorter formulas.",
                    "deals",
                )
        return Plan(table, segments)

    def rules(self, name: str, plan: Plan) -> Rules | None:
        """None if a deal has problems, which are reported."""
        table, deals = plan.table, self._deals(*plan)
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
        for key, section in self.sections.items():
            try:
                with blaming(f"The plugin for '{key}'"):
                    section.check(rules)
            except DoesNotFit:
                raise
            except RuleError as error:
                self.report(error)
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

    def _deals(self, table: Table, segments: Sequence[Segment]) -> tuple[DealRules, ...] | None:
        sizes = [size for segment in segments for size in segment.hand_sizes]
        most = _largest_hand(table)
        misfits = [size for size in sizes if not 1 <= size <= most]
        deals: list[DealRules | None] = []
        for segment in segments:
            numbers = range(len(deals), len(deals) + len(segment.hand_sizes))
            compiler = self.for_segment(segment)
            # The sizes that fit are compiled in any case, so that their errors are reported too.
            fitting = sorted(set(segment.hand_sizes).difference(misfits))
            compiled = {
                size: compiler._deal(table, Deal(size, segment, numbers)) for size in fitting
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
