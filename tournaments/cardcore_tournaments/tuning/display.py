"""Prints the findings of `cardcore tune` as a table or as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from cardcore.model.wording import counted, listing
from cardcore_tournaments.entries.bot_options import as_text
from cardcore_tournaments.output.display import figure
from cardcore_tournaments.output.tables import print_json, print_rows
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.tuning.findings import Findings, PointsEstimate


def _shown(estimate: PointsEstimate | None) -> str:
    if estimate is None:
        return "–"
    radius = "" if estimate.high is None else f" ±{estimate.high - estimate.mean:.2f}"
    return f"{estimate.mean:+z.2f}{radius}"


def print_findings(found: Findings, as_json: bool) -> None:
    if as_json:
        print_json(asdict(found))
        return
    rows = found.settings
    columns = {
        "Setting": [as_text(row.options) for row in rows],
        "Status": [row.status for row in rows],
        "Games": [f"{row.games:,}" for row in rows],
        "Margin": [figure(row.margin, "+z.2f") for row in rows],
        "Behind": [_shown(row.behind) for row in rows],
    }
    if any(row.faulty_games for row in rows):
        columns["Faulty games"] = [f"{row.faulty_games:,}" for row in rows]
    title = f"{found.game}, {found.players} players, {found.games:,} games, seed {found.seed}"
    print_rows([*columns], zip(*columns.values(), strict=True), range(2, len(columns)), title)
    click.echo("\n".join(map(printable, _notes(found))))


def _notes(found: Findings) -> Iterator[str]:
    yield ""
    field = listing(found.field) if len(found.field) < 6 else counted(len(found.field), "bot")
    yield f"Margin: points a game better than {field}."
    yield "Behind: how far a setting trails the best one on the same cards."
    for row in found.settings:
        if row.status == "error":
            yield f"{as_text(row.options)} could not be loaded: {row.error}"
    if faulty := next((row for row in found.settings if row.faulty_games), None):
        yield f"To see the tracebacks of the faults, pass this bot to `cardcore run`: {faulty.spec}"
    if found.field_faults:
        yield f"The field had {counted(found.field_faults, 'fault')}."
    yield ""
    if not (best := found.best):
        yield "Every setting kept failing, so none is the best."
        return
    yield f"Best: {best.spec}"
    yield f"In {best.games:,} games on fresh cards, in points a game with 95% intervals:"
    if best.over_untuned != best.margin:
        yield f"  {_shown(best.margin)} over the field"
    if best.over_untuned:
        yield f"  {_shown(best.over_untuned)} over {found.bot} as it was given"
    if best.over_runner_up:
        yield f"  {_shown(best.over_runner_up)} over {as_text(found.settings[1].options)}"
    if best.faulty_games:
        yield f"It had faults in {best.faulty_games:,} of those games."
    if best.confirmed:
        yield "That confirms its lead over the runner-up."
    elif best.over_runner_up:
        yield "That does not confirm its lead over the runner-up. Try a higher --max-games."
