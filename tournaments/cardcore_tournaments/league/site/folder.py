"""Saves a site's pages in place of the earlier ones, and leaves other files alone."""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore_tournaments.report.templating import is_made_by

PUBLIC, PRIVATE = "public", "private"


def generator_of(path: str) -> str:
    """Return the tag that marks a page as the site's. A renamed copy's tag does not match."""
    return f"cardcore league, {path}"


def _is_page(site: Path, path: str) -> bool:
    file = site / path
    return not file.is_symlink() and file.is_file() and is_made_by(generator_of(path), file)


def write_pages(site: Path, pages: Mapping[str, Callable[[], str]]) -> None:
    """Render the pages and save them by path. Nothing changes until all are rendered."""
    for folder in (site, site / PUBLIC, site / PRIVATE):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, and a folder is needed. Choose another --out.")
    for path in pages:
        if ((site / path).exists() or (site / path).is_symlink()) and not _is_page(site, path):
            raise InputError(
                f"{site / path} is not a page of an earlier site, so it is kept. Move it, or "
                "choose another --out."
            )
    (site / PUBLIC).mkdir(parents=True, exist_ok=True)
    (site / PRIVATE).mkdir(mode=0o700, exist_ok=True)
    # The file has no name, so nothing private is left of it if this process is killed.
    with tempfile.TemporaryFile(dir=site / PRIVATE) as spool:
        sizes = [spool.write(make().encode(errors="replace")) for make in pages.values()]
        # Stale pages go first, because a disk that ignores case may confuse them with new ones.
        for part in (PUBLIC, PRIVATE):
            for path in [f"{part}/{file.name}" for file in (site / part).glob("*.html")]:
                if path not in pages and _is_page(site, path):
                    (site / path).unlink()
        # An earlier release may have left such folders of private pages, if it was killed.
        for stale in (site / PRIVATE).glob(".draft-*"):
            shutil.rmtree(stale, ignore_errors=True)
        spool.seek(0)
        for path, size in zip(pages, sizes, strict=True):
            write_atomically(site / path, spool.read(size), site / PRIVATE / ".draft")
