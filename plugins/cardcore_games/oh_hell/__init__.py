"""Oh Hell."""

from pathlib import Path

from cardcore import hookimpl


@hookimpl
def cardcore_games() -> list[Path]:
    return [Path(__file__).with_name("oh-hell.yaml")]
