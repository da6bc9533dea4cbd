"""Registers the other presets: the variants of Oh Hell, and the games of other families."""

from pathlib import Path

from cardcore import hookimpl

# A plugin's game with one of these names replaces the preset, instead of clashing with it.
GIVES_WAY = ("pirates", "sueca", "tarneeb", "skat", "durak")


@hookimpl
def cardcore_games() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.yaml"))
