"""Writes a flat table as CSV or as JSON lines, formatting each distinct value only once."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from cardcore_tournaments.output.text import cell
from cardcore_tournaments.storage.columns import ColumnChunk, Numbers
from cardcore_tournaments.storage.flat_tables import FlatTable

_Texts = tuple[NDArray[np.object_], Numbers]


def _csv_cell(value: Any) -> str:
    if value is None:
        return ""
    text = cell(value) if isinstance(value, str) else str(value)
    needs_quotes = '"' in text or "," in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def write_table(table: FlatTable, out: BinaryIO, as_csv: bool, bom: bool) -> None:
    """Write a table in UTF-8. `bom` adds the byte-order mark that Excel needs to detect UTF-8."""
    show: Callable[[Any], str]
    if as_csv:
        out.write(codecs.BOM_UTF8 * bom + ",".join(table.columns).encode() + b"\n")
        leads, end, show = ["", *[","] * (len(table.columns) - 1)], "\n", _csv_cell
    else:
        leads = [f'{"," if n else "{"}"{name}":' for n, name in enumerate(table.columns)]
        end, show = "}\n", json.dumps
    for batch in table.batches:
        parts = [*_joined(_formatted(batch, leads, end, show))]
        cells = np.empty((len(batch[0].codes), len(parts)), object)
        for place, (texts, codes) in enumerate(parts):
            cells[:, place] = texts[codes]
        # A few hundred rows at a time stay in the processor's cache.
        for start in range(0, len(cells), 250):
            out.write("".join(cells[start : start + 250].ravel().tolist()).encode(errors="replace"))
    out.flush()


def _formatted(
    batch: ColumnChunk, leads: list[str], end: str, show: Callable[[Any], str]
) -> Iterator[_Texts]:
    for place, (lead, (values, codes)) in enumerate(zip(leads, batch, strict=True), 1):
        tail = end if place == len(batch) else ""
        texts = [f"{lead}{v if type(v) is int else show(v)}{tail}" for v in values]
        yield np.array(texts, object), codes


def _joined(columns: Iterable[_Texts]) -> Iterator[_Texts]:
    """Merge adjacent columns that have few combinations, so that each row has fewer pieces."""
    (texts, codes), *rest = columns
    for more, own in rest:
        if own is codes:
            texts = texts + more
        elif len(texts) * len(more) * 16 <= len(codes):
            texts, codes = np.add.outer(texts, more).ravel(), codes * len(more) + own
        else:
            yield texts, codes
            texts, codes = more, own
    yield texts, codes
