"""Special cards, auctions and richer scoring, combined at random with each other and the rest."""

import json
import os
import random
import re

import jsonschema
import pytest

from cardcore import InputError, load_game, play_game
from cardcore.testing import check_rules
from cardcore_rules.points.formulas.outcomes import OF_OUTCOME
from cardcore_tournaments.output.rulebook import in_english, rules_schema
from declared_rules import declared_config
from random_rules import with_own_deck
from rule_helpers import REGISTRY

TIMES = int(os.environ.get("CARDCORE_EXAMPLES", "1"))


def test_the_generator_uses_every_key_and_variable():
    written = json.dumps([declared_config(random.Random(seed)) for seed in range(1500)])
    definitions = rules_schema(REGISTRY)["$defs"]
    models = "SpecialCard TopTrumps OtherTrump Auction SpecialBid Kitty BlindBid RankPoints Capture"
    keys = {
        key.replace("-", "_")
        for model in (*models.split(), "Honour", "Makers", "PlaySection")
        for key in definitions[model]["anyOf"][0]["properties"]
    }
    assert [word for word in (*keys, *OF_OUTCOME) if not re.search(rf"\b{word}\b", written)] == []


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(8 * TIMES))
def test_any_such_rules_are_refused_clearly_or_play_to_the_end(write, batch):
    played, schema = 0, jsonschema.Draft202012Validator(rules_schema(REGISTRY))
    bots = [REGISTRY.offered("bot")[name] for name in ("heuristic", "greedy", "heuristic")]
    for seed in range(40 * batch, 40 * batch + 40):
        rng = random.Random(seed)
        config = declared_config(rng)
        schema.validate(config)
        if seed % 5 == 0:
            config = with_own_deck(config, rng)
        print(seed, json.dumps(config))
        try:
            game = load_game(write("a.yaml", json.dumps(config, indent=1)), REGISTRY)
        except InputError as error:
            assert re.match(r".*a\.yaml, line \d+: \S", str(error))
            assert not re.search("failed[: ]|Input should|line 1:", str(error))
            continue
        played += 1
        check_rules(rules := game.rules(), games=1, seed=seed, moves=8)
        assert not play_game(rules, (bots * 2)[: rules.players], seed).faults
        assert load_game(game.config, REGISTRY).describe() == game.describe()
        assert not re.search(r"[×*^=<>_{}]|None|\.\.", " ".join(game.describe()))
        assert in_english(game, None, None).startswith("a, for")
        assert all("has no effect" in warning for warning in game.warnings())
    assert played >= 10
