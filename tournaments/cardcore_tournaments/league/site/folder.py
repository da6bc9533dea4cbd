"""Puts a site's pages in a folder in place of the earlier ones, and leaves other files alone."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments.league.records.settings import slug
from cardcore_tournaments.report.templating import is_made_by

PUBLIC, PRIVATE = "public", "private"
_LONGEST_NAME = 40
# Windows has no files of these names, and a server would show the last for the whole folder.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|index")


def file_names(names: Iterable[str]) -> list[str]:
    """Safe and distinct on every system. A name's file does not depend on the names after it."""
    seen: Counter[str] = Counter()
    files = []
    for name in names:
        stem = slug(name)[:_LONGEST_NAME].strip("-")
        seen[stem] += 1
        # A slug has no underscore.
        numbered = seen[stem] > 1 or _RESERVED.fullmatch(stem)
        files.append(f"{stem}_{seen[stem]}.html" if numbered else f"{stem}.html")
    return files


def generator_of(path: str) -> str:
    """What marks a page as the site's. It holds the page's path, so a copy of it is kept."""
    return f"cardcore league, {path}"


def _is_page(site: Path, path: str) -> bool:
    file = site / path
    return not file.is_symlink() and file.is_file() and is_made_by(generator_of(path), file)


def write_pages(site: Path, pages: Mapping[str, Callable[[], str]]) -> None:
    """`pages` makes each page, by its path. Nothing is replaced until all of them are made."""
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
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=site / PRIVATE) as scratch:
        drafts = {path: Path(scratch, str(number)) for number, path in enumerate(pages)}
        for path, make in pages.items():
            drafts[path].write_text(make(), "utf-8", "replace")
        # The old go first, as a disk may take a new name for one of them.
        for part in (PUBLIC, PRIVATE):
            for path in [f"{part}/{file.name}" for file in (site / part).glob("*.html")]:
                if path not in pages and _is_page(site, path):
                    (site / path).unlink()
        for path, draft in drafts.items():
            draft.replace(site / path)
