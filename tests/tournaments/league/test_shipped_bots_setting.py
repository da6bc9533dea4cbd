"""The key `shipped_bots` of league.yaml."""

from pathlib import Path

import pytest

from cardcore_tournaments.league.records.settings import read_settings


def league_with(write, line):
    text = f"events: [oh-hell]\nanchors: [random, heuristic]\n{line}\n"
    return write("league/league.yaml", text).parent


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", None),
        ("shipped_bots: []", ()),
        ("shipped_bots: Greedy", ("greedy",)),
        ("shipped_bots: [RANDOM, Policy, random]", ("random", "policy")),
    ],
)
def test_names_are_read_in_any_letter_case(write, line, expected):
    assert read_settings(league_with(write, line), None).shipped_bots == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "shipped_bots:\n- random\n- gredy",
            r"5.*'gredy' is not a shipped bot. Did you mean 'greedy'",
        ),
        ("shipped_bots: none", r"3.*'none' is not a shipped bot.* or \[\] for none"),
        ("shipped_bots:", r"3.*shipped"),
    ],
)
def test_an_unknown_name_is_refused_with_its_line(write, line, message):
    league_with(write, line)
    with pytest.raises(ValueError, match=f"league.yaml.*{message}"):
        read_settings(Path("league"), None)
