"""The rest of the family, and two games from outside it."""

from pathlib import Path

from cardcore import hookimpl


@hookimpl
def cardcore_games() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.yaml"))
