"""Oh Well, the older English game."""

from pathlib import Path

from cardcore import hookimpl


@hookimpl
def cardcore_games() -> list[Path]:
    return [Path(__file__).with_name("oh-well.yaml")]
