"""Sets up the templates. Each template inlines the styles and scripts that its page needs."""

from datetime import date
from pathlib import Path

import jinja2

from cardcore.model.wording import counted
from cardcore_tournaments.output.text import printable


def environment(*folders: Path) -> jinja2.Environment:
    """Return an environment for the report's templates and for those in other `folders`."""
    loader = jinja2.FileSystemLoader([*folders, Path(__file__).parent])
    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.filters.update(printable=printable, counted=counted)
    made.globals["source"] = lambda name: loader.get_source(made, name)[0]
    made.globals["today"] = date.today()
    return made


def is_made_by(generator: str, file: Path) -> bool:
    """Return whether a file is a page that this `generator` wrote, and so may be replaced."""
    with file.open("rb") as page:
        return f'<meta name="generator" content="{generator}">'.encode() in page.read(500)
