"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import manual
from cardcore_tournaments import Standing
from runs import ROOT

# These need what their page builds first, so a test that follows the whole page runs them.
FOLLOWED = {
    "test_tavern.py": "plugins/rules/test_rule_docs.py",
    "term.py": "tournaments/league/test_four_weeks.py",
    "imitate.py": "rl/test_manual.py",
}
EXAMPLES = [
    pytest.param(
        page,
        name or "example.py",
        text,
        id=f"{page.name}-{name or place}",
        marks=[pytest.mark.data_science] * bool(re.search("import (optuna|pandas)", text)),
    )
    for page in manual.PAGES
    for place, (language, name, text) in enumerate(manual.blocks(page))
    if language == "python"
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/tournaments.md", "docs/reports.md", "docs/playing.md", "docs/protocol.md"],
)
def test_the_examples_run(cli, write, page, capsys):
    if page == "docs/protocol.md" and not shutil.which("node"):
        pytest.skip("Node is not installed")
    shutil.copytree(ROOT / "tournaments/bots", "tournaments/bots")
    manual.save_files(page, write)
    commands = list(manual.commands(page))
    assert commands
    for command in commands:
        assert "First faults" not in cli(*command, input="").stderr
    if Path("notebook.py").exists():
        runpy.run_path("notebook.py")
        assert capsys.readouterr().out.endswith("better\n")


@pytest.mark.slow
@pytest.mark.parametrize(("page", "name", "text"), EXAMPLES)
def test_every_python_example_runs(write, page, name, text):
    if name in FOLLOWED:
        assert page.name in (ROOT / "tests" / FOLLOWED[name]).read_text("utf-8")
        return
    for library in re.findall(r"^import (optuna|pandas)$", text, re.M):
        pytest.importorskip(library)
    shutil.copy(ROOT / "tests/released/970f316/finished.db", "cup.db")
    manual.save_files(page, write)
    runner = ["-m", "pytest"] if Path(name).name.startswith("test_") else []
    command = [sys.executable, *runner, write(name, text)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_key_of_the_standings_is_explained():
    page = (ROOT / "docs/tournaments.md").read_text("utf-8")
    assert not [
        key for key in Standing.__dataclass_fields__ if key != "name" and f"`{key}`" not in page
    ]
