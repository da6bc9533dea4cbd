"""Describes a compiled game's rules in English, and finds keys that have no effect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cardcore.engine.rules import Rules
from cardcore.loading.section_set import SectionSet, blaming
from cardcore.loading.yaml_reader import Where, locate
from cardcore.model.wording import listing


def _special_segments(sections: SectionSet, rules: Rules) -> Iterator[tuple[SectionSet, Rules]]:
    """Yield each segment that overrides rules, as if its deals were the whole game."""
    for numbers, deal in {deal.numbers: deal for deal in rules.deals}.items():
        if deal.segment.overrides:
            deals = rules.deals[numbers.start : numbers.stop]
            yield sections.for_segment(deal.segment), replace(rules, deals=deals)


def _sentences(sections: SectionSet, key: str, rules: Rules) -> list[str]:
    if key not in sections.by_key or key in sections.excluded:
        return []
    with blaming(f"Describing '{key}'"):
        said = () if sections.is_replaced(key) else sections.by_key[key].describe(rules)
        return [said] if isinstance(said, str) else list(said)


def paragraphs(sections: SectionSet, rules: Rules) -> list[str]:
    ordinary = tuple(deal for deal in rules.deals if not deal.segment.overrides)
    governed = replace(rules, deals=ordinary or rules.deals)
    usual = {
        key: _sentences(sections, key, governed if section.per_deal else rules)
        for key, section in sections.by_key.items()
    }
    places: dict[tuple[str, str], list[range]] = {}
    for own, part in _special_segments(sections, rules):
        first = part.deals[0]
        if changes := " ".join(_changes(own, part, usual)):
            places.setdefault((first.segment.name, changes), []).append(first.numbers)
    return [
        *(" ".join(lines) for lines in usual.values() if lines),
        *(
            f"{_which(ranges)}{f' ({name})' if name else ''}: {changes}"
            for (name, changes), ranges in places.items()
        ),
    ]


def _changes(own: SectionSet, part: Rules, usual: Mapping[str, list[str]]) -> Iterator[str]:
    for key, kind in own.registry.offered("section").items():
        if not kind.per_deal:
            continue
        before, now = usual.get(key, []), _sentences(own, key, part)
        added = [line for line in now if line not in before]
        if key not in part.deals[0].segment.overrides:
            yield from added
        elif before and not now:
            yield f"The rules of {key.replace('_', ' ')} do not apply."
        else:
            # New sentences alone would not show that an old one no longer holds.
            yield from now if len(now) < len(before) else added


def _which(ranges: Sequence[range]) -> str:
    parts = [f"{r[0] + 1} to {r[-1] + 1}" if len(r) > 1 else str(r[0] + 1) for r in ranges]
    return f"In {'deals' if sum(map(len, ranges)) > 1 else 'deal'} {listing(parts)}"


def idle_keys(sections: SectionSet, tables: Sequence[Rules]) -> list[str]:
    found = [_idle(sections, rules) for rules in tables]
    return [
        f"{where}: '{label}' has no effect. {reason}"
        for (where, label), reason in sorted(found[0].items())
        if where.file == sections.where.file and all((where, label) in other for other in found)
    ]


def _idle(sections: SectionSet, rules: Rules) -> dict[tuple[Where, str], str]:
    found = {}
    for own, part in [(sections, rules), *_special_segments(sections, rules)]:
        stated = sections.config if own is sections else part.deals[0].segment.overrides
        for name, section in own.by_key.items():
            if name not in stated:
                continue
            keys = section.expand(stated[name])
            with blaming(f"Checking '{name}'"):
                for key, reason in section.unused(part):
                    if isinstance(keys, dict) and key in keys:
                        where = locate(stated, [name, key], sections.where)
                        found[where, f"{name}.{key}"] = reason
    return found
