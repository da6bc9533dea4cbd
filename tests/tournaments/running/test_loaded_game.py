"""A loaded game works wherever Python takes a game."""

from pathlib import Path

import pytest

from cardcore import InputError, Registry, Section, hookimpl, load_game
from cardcore_tournaments import League, compare, run

RULES = {"name": "Short one", "extends": "oh-hell", "deals": "2..3"}
SETTINGS = {"players": 3, "seed": 1, "foreground": True}


class Local(Section):
    """Is known only to the process that defines it."""

    key = "local"


class LocalPlugin:
    @hookimpl
    def cardcore_sections(self):
        return [Local]


@pytest.mark.slow
def test_a_loaded_game_or_a_mapping_plays_as_its_file_does(write):
    write("short.yaml", "{name: Short one, extends: oh-hell, deals: 2..3}")
    settings = {"bots": ["greedy", "random"], "games": 3, "players": 3, "seed": 1, "workers": 1}
    played = [
        [game.to_json() for game in run(game=source, out=f"{number}.db", **settings)]
        for number, source in enumerate([Path("short.yaml"), load_game("short.yaml"), RULES])
    ]
    assert played[0] == played[1] == played[2] and len(played[0][0]["deals"]) == 2


def test_it_overrides_a_tournament_file_and_is_compared_on(write):
    write("cup.yaml", "game: missing.yaml\nbots: [greedy, random]\ngames: 3\n")
    assert run("cup.yaml", game=load_game(RULES), **SETTINGS).game == "Short one"
    found = compare("greedy", "random", game=load_game(RULES), max_games=6, **SETTINGS)
    assert (found.game, found.games) == ("Short one", 6)


@pytest.mark.parametrize("given", [lambda game: game, lambda game: [game, "whist"]])
def test_a_league_keeps_a_copy_of_its_rules(write, given):
    game = load_game(RULES)
    league = League.new("league", games=given(game), isolation="worker")
    assert load_game("league/rules/short-one.yaml").config == game.config
    assert league.standings()[0].events[0]["event"] == "short-one-4"


@pytest.mark.parametrize(
    "start",
    [
        lambda game: run(game=game, bots=["greedy"]),
        lambda game: compare("greedy", "random", game=game),
        lambda game: League.new("league", games=[game]),
    ],
)
def test_what_workers_could_not_load_is_refused_before_anything_is_written(write, start):
    game = load_game({**RULES, "local": True}, Registry({"local": LocalPlugin()}))
    with pytest.raises(InputError, match=r"(?s)plugin that is not installed.*'local'"):
        start(game)
    with pytest.raises(InputError, match="a mapping or a Game, not Rules"):
        start(game.rules())
    assert not [*Path().iterdir()]
