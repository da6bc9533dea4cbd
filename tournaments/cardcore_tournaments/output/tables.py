"""Prints rows as a table, as CSV or as JSON."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from cardcore_tournaments.output.text import cell, printable


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        # A bot's options are the user's own values, not measurements.
        return {k: inner if k == "options" else _rounded(inner) for k, inner in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_rounded, value)]
    return round(value, 6) + 0.0 if isinstance(value, float) else value


def print_json(data: Mapping[str, Any]) -> None:
    click.echo(json.dumps(_rounded(data), indent=2))


def csv_bytes(rows: Sequence[Mapping[str, Any]], bom: bool) -> bytes:
    """Return rows as CSV in UTF-8. `bom` adds the byte-order mark that Excel needs to detect it."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for values in ([*rows[0]], *([*row.values()] for row in rows)):
        flat = ("; ".join(value) if isinstance(value, list) else value for value in values)
        writer.writerow(cell(v) if isinstance(v, str) else _rounded(v) for v in flat)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def print_csv(rows: Sequence[Mapping[str, Any]], bom: bool) -> None:
    click.echo(csv_bytes(rows, bom), nl=False)


def print_rows(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Sequence[int] = (),
    title: str = "",
) -> None:
    """Print a table.

    With `numeric` columns it is never wrapped; otherwise its last column wraps.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for place, heading in enumerate(headings):
        wraps = not numeric and place == len(headings) - 1
        justify: Any = "right" if place in numeric else "left"
        table.add_column(heading, justify=justify, no_wrap=not wraps, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(value)) for value in row))
    console = Console()
    if numeric or not console.is_terminal:
        console.width = 10_000
    if title:
        console.print(Text(printable(title), style="bold"), end="\n\n")
    with console.capture() as captured:
        console.print(table)
    lines = [line.rstrip() for line in captured.get().splitlines()]
    lines[1] = lines[1][: max(len(lines[0]), 100)]
    click.echo("\n".join(lines))
