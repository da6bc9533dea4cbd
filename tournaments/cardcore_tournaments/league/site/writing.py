"""Writes a league's site."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import jinja2

from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.folder import PRIVATE, PUBLIC, generator_of, write_pages
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.site.private import PrivatePages, examined_versions
from cardcore_tournaments.league.site.public import Page, PublicPages
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.report.templating import environment


def write_site(folder: Path, site: Path) -> int:
    """Write the site of the league in `folder`, and return the number of private pages.

    The league is only read, so it may be playing.
    """
    results = LeagueResults(folder)
    names = PublicNames(results.ledger, results.settings)
    subjects = [version.id for version in examined_versions(results).values()]
    played = [own for own in results.events if own.games]
    games = {own.event.name: EventGames(folder, own, subjects, len(played)) for own in played}
    public = PublicPages(results, games, names).by_file()
    private = PrivatePages(results, games, names).by_file()
    pages = {f"{PUBLIC}/{file}": page for file, page in public.items()}
    pages |= {f"{PRIVATE}/{file}": page for file, page in private.items()}
    templates = environment(Path(__file__).parent)
    write_pages(site, {path: partial(_render, templates, path, pages[path]) for path in pages})
    return len(private)


def _render(templates: jinja2.Environment, path: str, page: Callable[[], Page]) -> str:
    name, values = page()
    template = templates.get_template(f"templates/{name}.html")
    return template.render({"data": {}, "generator": generator_of(path), **values})
