"""What the sections of a compiled game have to say about it: its rules, and its idle keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cardcore.compiler import Compiler, blaming
from cardcore.errors import listing
from cardcore.rules import Rules
from cardcore.yamlfile import Where, locate


def _special_segments(compiler: Compiler, rules: Rules) -> Iterator[tuple[Compiler, Rules]]:
    """Each segment with rules of its own, as if its deals were the whole game."""
    for numbers, deal in {deal.numbers: deal for deal in rules.deals}.items():
        if deal.segment.overrides:
            deals = rules.deals[numbers.start : numbers.stop]
            yield compiler.for_segment(deal.segment), replace(rules, deals=deals)


def _sentences(compiler: Compiler, key: str, rules: Rules) -> list[str]:
    if key not in compiler.sections:
        return []
    with blaming(f"Describing '{key}'"):
        said = compiler.sections[key].describe(rules)
        return [said] if isinstance(said, str) else list(said)


def paragraphs(compiler: Compiler, rules: Rules) -> list[str]:
    ordinary = tuple(deal for deal in rules.deals if not deal.segment.overrides)
    governed = replace(rules, deals=ordinary or rules.deals)
    usual = {
        key: _sentences(compiler, key, governed if section.per_deal else rules)
        for key, section in compiler.sections.items()
    }
    places: dict[tuple[str, str], list[range]] = {}
    for own, part in _special_segments(compiler, rules):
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


def _changes(own: Compiler, part: Rules, usual: Mapping[str, list[str]]) -> Iterator[str]:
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


def idle_keys(compiler: Compiler, tables: Sequence[Rules]) -> list[str]:
    found = [_idle(compiler, rules) for rules in tables]
    return [
        f"{where}: '{label}' has no effect. {reason}"
        for (where, label), reason in sorted(found[0].items())
        if where.file == compiler.where.file and all((where, label) in other for other in found)
    ]


def _idle(compiler: Compiler, rules: Rules) -> dict[tuple[Where, str], str]:
    found = {}
    for own, part in [(compiler, rules), *_special_segments(compiler, rules)]:
        stated = compiler.config if own is compiler else part.deals[0].segment.overrides
        for name, section in own.sections.items():
            if name not in stated:
                continue
            keys = section.expand(stated[name])
            with blaming(f"Checking '{name}'"):
                for key, reason in section.unused(part):
                    if isinstance(keys, dict) and key in keys:
                        where = locate(stated, [name, key], compiler.where)
                        found[where, f"{name}.{key}"] = reason
    return found
