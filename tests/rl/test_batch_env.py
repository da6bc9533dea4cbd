"""`BatchEnv` gives what `CardEnv` gives, step by step, whichever way it plays."""

import copy
import gc
import pickle
import random
import subprocess
import sys
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest

from cardcore import Bot, InputError, Phase, Section, Suit, hookimpl, load_game
from cardcore.model.seeds import shuffled
from cardcore.rl import BatchEnv, CardEnv
from cardcore.simulation import batch_tables
from cardcore.simulation.batch_tables import batch_limits
from cardcore.simulation.kernel import encode_view, jit
from cardcore.simulation.kernel.batch.shuffling import DEAL, shuffle
from cardcore_bots.policy import Policy
from declared_games import with_few_deals
from declared_rules import declared_config
from outside_games import toy
from random_rules import random_config, with_own_deck
from rule_helpers import PRESETS, REGISTRY, game_of, registry_with
from second_layout import WideEnv
from twins import kernel_moves

THROUGH_STATE = {"durak", "san-jia-xi", "skat", "zheng-shangyou", "zheng-shangyou-bombs"}
ALONE = "The games are played on the kernel."


def pieces_at(batch, places):
    pieces = batch.pieces.items()
    return [
        name
        for name, piece in pieces
        if any(piece.slice.start <= at < piece.slice.stop for at in places)
    ]


def compare(game, players=None, size=2, games=2, steps=10**6, seed=1, bots=None, layout=1):
    """Play at random in a batch and in a `CardEnv` for each row, until so many games have ended."""
    batch, rng = BatchEnv(game, players, size, seed, bots, layout=layout), random.Random(seed)
    source, seeds = (CardEnv if layout == 1 else WideEnv)(game, players, bots), [seed]

    def next_game():
        source.reset(seed=seeds.pop() if seeds else None)
        source.is_new = True
        return next_game() if any(source.terminations.values()) else copy.copy(source)

    step, envs = batch.reset(), [next_game() for _ in range(size)]
    agents = [int(agent.removeprefix("seat_")) for agent in source.possible_agents]
    assert not step.rewards.any()
    assert not step.ended.any()
    for _ in range(steps):
        actions = []
        for row, env in enumerate(envs):
            assert f"seat_{step.seat[row]}" == env.agent_selection
            seen = env.observe(env.agent_selection)
            differences = (step.observation[row] != seen["observation"]).nonzero()[0]
            assert not len(differences), (
                pieces_at(batch, differences),
                env.view(env.agent_selection),
            )
            assert step.action_mask[row].tobytes() == seen["action_mask"].tobytes()
            actions.append(rng.choice(seen["action_mask"].nonzero()[0]))
        if games <= 0:
            break
        step = batch.step(actions)
        for row, env in enumerate(envs):
            # Deals that ended before a game's first question count in its first step.
            earlier = [*env.rewards.values()] if vars(env).pop("is_new", False) else 0
            env.step(actions[row])
            rewards = np.float32(np.add(earlier, [*env.rewards.values()]))
            assert step.rewards[row, agents].tolist() == rewards.tolist()
            assert step.ended[row] == env.terminations[env.agent_selection]
            if step.ended[row]:
                envs[row], games = next_game(), games - 1
    return batch


@pytest.mark.kernel
@pytest.mark.parametrize("layout", [1, 2])
@pytest.mark.parametrize(
    ("name", "players"),
    [("euchre", 4), ("briscola", 2), ("briscola", 4), ("sueca", 4), ("tarneeb", 4), ("pirates", 5)],
)
def test_games_beyond_plain_tricks_agree_on_the_kernel(name, players, layout):
    own = {"deals": [1, 10]} if name == "pirates" else {}
    game = load_game(with_few_deals(name) | own, REGISTRY)
    assert compare(game, players, steps=150, layout=layout).path == ALONE


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_agrees(name):
    game, on_kernel = load_game(with_few_deals(name), REGISTRY), name not in THROUGH_STATE
    batch = compare(game, size=1, games=1, steps=10**6 if on_kernel else 150)
    assert (batch.on_kernel, batch.path == ALONE) == (on_kernel, on_kernel)
    assert on_kernel or "through State, as " in batch.path
    if len(game.table_sizes) > 1:
        for players in game.table_sizes[0], game.table_sizes[-1]:
            compare(game, players, size=1, steps=100 if on_kernel else 10, layout=2)


SMALL = "deck: {ranks: A..J}, players: 4"
AUCTION = f"{SMALL}, deals: 3, end: {{max_deals: 3}}"
POINTS = "card_points: {A: 30}"
VARIANTS = {
    "streaks": ("oh-hell", "deals: [1..2, 1 x 2, 2..1, 1], streaks: {length: 2, when: cards == 1}"),
    "sets": (
        "oh-hell",
        "deals: [1 x 2, {cards: 1, bidding: none, scoring: {no_bid: tricks}}, 1..2], "
        "clean_sets: {bonus: 3, best_deal: 2}, end: {target: 70}",
    ),
    "tie-break": (
        "oh-hell",
        "deals: 1, clean_sets: true, end: {ties: play-on, tiebreak_cards: 2, winner: lowest}",
    ),
    "bags": ("spades", f"{SMALL}, deals: 4, bags: {{limit: 2}}, end: {{target: 90, floor: -250}}"),
    "failed nils": (
        "spades",
        f"{SMALL}, deals: 4, bidding: {{max: 2}}, bags: {{limit: 2}}, streaks: {{length: 2}}, "
        "end: {floor: -2000, max_deals: 12}",
    ),
    "own cycle": (
        "oh-hell",
        "deals: [1, {cards: 1 x 3, trump: [H, none]}], trump: [S, D, C], end: {target: 50}, "
        "seating: {first_dealer: last-seat}",
    ),
    "passes": ("hearts", "deck: {ranks: A Q 2}, deals: 3, passing: {cards: 2}, end: {target: 60}"),
    "passed twins": (
        "oh-hell",
        "deck: {ranks: A K, copies: 3}, deals: 4..5, trump: dealer-last-card, "
        "passing: {cards: 3, to: [left, none]}",
    ),
    "passed alone": (
        "oh-hell",
        f"{SMALL}, deals: 1..2..1, trump: dealer-last-card, "
        "passing: {cards: 1, to: [left, right]}",
    ),
    "turned to the end": (
        "oh-hell",
        f"{SMALL}, deals: 2..4, trump: {{fallback: dealer-chooses, "
        "if_turned: {A: turn-up, K: turn-up, Q: turn-up}}",
    ),
    "all pass": (
        "euchre",
        "makers: {stick_the_dealer: false, discard_turned: true}, deck: {suits: S H, copies: 2}, "
        "seating: {next_dealer: last-trick-winner}, end: {max_deals: 6}",
    ),
    "drawn twins": (
        "briscola",
        "players: 4, deals: 2, deck: {ranks: A 3, copies: 2}, card_points: {A: 11}, "
        "play: {must_follow: true}, drawing: {first: after-winner}, "
        "trump: {if_turned: {A: turn-up}}",
    ),
    "carried": (
        "oh-hell",
        f"{SMALL}, deals: 2 x 4, scoring: {{carry: tricks, multiplier: 1 + carried}}",
    ),
    "cancelled": (
        "oh-hell",
        "players: 4, deals: 3 x 3, deck: {ranks: A K, copies: 2}, play: {equal_cards: cancel}, "
        "seating: {next_dealer: last-trick-winner}",
    ),
    "many bids": ("tarneeb", f"{AUCTION}, auction: {{bids: 1..90, of: points}}, {POINTS}"),
    "doubled": (
        "tarneeb",
        f"{AUCTION}, auction: {{bids: 1..3, doubling: open, pass_is_final: false, rounds: 3}}, "
        "kitty: {cards: 2, shown: true, optional: true}",
    ),
    "secret partner": (
        "tarneeb",
        f"{AUCTION}, seating: {{sides: none}}, auction: {{bids: 1..2, partner: called}}, "
        "kitty: 2, passing: {cards: 1}",
    ),
    "filled": (
        "tarneeb",
        f"{SMALL}, deals: 4, auction: {{bids: 1..3, after_cards: 2}}, trump: turn-up, "
        "end: {max_deals: 3}",
    ),
    "foreheads": (
        "oh-hell",
        f"{SMALL}, deals: 3 x 2, bidding: {{forehead: true}}, "
        "makers: {alone: false, scores: false}",
    ),
    "blind choice": (
        "oh-hell",
        "deals: 2..3, bidding: {blind: cards == 2}, trump: {rule: eldest-chooses, after_cards: 2}",
    ),
}


@pytest.mark.kernel
@pytest.mark.parametrize("name", VARIANTS)
def test_variants_agree(name):
    extends, text = VARIANTS[name]
    assert compare(game_of(f"{{{text}}}", extends), size=3, games=6, layout=2).path == ALONE


def test_the_plays_of_one_deal_or_game_do_not_show_in_the_next():
    game = game_of("{deals: 2..3, end: {target: 3}}", "zheng-shangyou")
    assert not compare(game, size=3, games=6).on_kernel


@pytest.mark.parametrize("enabled", [True, False])
def test_a_step_leaves_garbage_collection_as_it_was(enabled):
    env = BatchEnv("zheng-shangyou", size=2, seed=1)
    actions = env.reset().action_mask.argmax(1)
    (gc.enable if enabled else gc.disable)()
    try:
        env.step(actions)
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def compare_at_random(make_config, seeds):
    """Compare the rule sets that take the kernel. Count the keys of those that it plays alone."""
    keys = Counter()
    for seed in seeds:
        config = make_config(random.Random(seed))
        try:
            game = load_game(config, REGISTRY)
        except InputError:
            continue
        if next(batch_limits(game.rules()), None):
            continue
        try:
            batch = compare(game, size=1, games=1, seed=seed, layout=1 + seed % 2)
        except AssertionError as error:
            error.add_note(f"Rules {seed}: {config}")
            raise
        keys.update(config.keys() if batch.path == ALONE else ())
    return keys


@pytest.mark.kernel
def test_random_decks_of_own_suits_agree():
    keys = compare_at_random(lambda rng: with_own_deck(random_config(rng), rng), range(70))
    assert min(keys[key] for key in ("players", "jokers", "passing")) >= 3


@pytest.mark.kernel
@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 700), marks=pytest.mark.slow)], ids=str
)
def test_random_auctions_and_special_cards_agree(seeds):
    keys = compare_at_random(declared_config, seeds)
    assert min(keys[key] for key in ("auction", "makers", "kitty", "card_points")) >= 2


@pytest.mark.kernel
def test_random_rules_agree():
    keys = compare_at_random(random_config, range(100))
    assert keys["players"] >= 60
    assert min(keys[key] for key in ("jokers", "penalties", "scoring", "passing")) >= 3


@pytest.mark.kernel
@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("seed", [0, 0xABC, 2**63, 2**64 - 1])
def test_the_compiled_shuffle_is_that_of_state(copies, seed):
    env = BatchEnv(game_of(f"{{deck: {{copies: {copies}}}, deals: 1, players: 4}}"), size=1)
    batch, deck = env._games._batch, env.rules.deck.cards
    bits, signed = np.zeros(len(deck), np.int8), seed - (seed >> 63 << 64)
    shuffle(batch.rules[0], batch.scratch, signed, DEAL, 300, len(deck), bits)
    cards = env._games._kind(0).cards
    assert tuple(cards[bit] for bit in bits) == shuffled(deck, seed, "deal", 300)


class Handicap(Section):
    key = "handicap"

    @hookimpl
    def cardcore_adjustment(self):
        return lambda results: [trick.winner for trick in results[-1].tricks[:1]] + [0, 0, 1]


@pytest.mark.kernel
def test_a_plugins_adjustment_is_asked_between_deals_on_the_kernel():
    batch = compare(game_of("{deals: 2..4, handicap: true}", registry=registry_with(Handicap)))
    assert batch.on_kernel
    assert "between deals is not tabulated" in batch.path


class Charge:
    """Bags, as an outside plugin would state them."""

    def __call__(self, results):
        def penalties(some, seat):
            return sum(max(r.won[seat] - r.bids[seat], 0) for r in some) // 2

        seats = range(len(results[-1].totals))
        return [-7 * (penalties(results, s) - penalties(results[:-1], s)) for s in seats]

    def tabulate(self, tables):
        return tables.game.fill(bags=(2, -7))


class Charges(Section):
    key = "charges"

    @hookimpl
    def cardcore_adjustment(self):
        return Charge()


@pytest.mark.kernel
@pytest.mark.parametrize(("more", "alone"), [("", True), (", bags: {limit: 3}", False)])
def test_a_plugins_adjustment_may_fill_the_tables_unless_another_has(more, alone):
    text = f"{{deals: 4..6, bidding: {{max: 1}}, charges: true{more}}}"
    batch = compare(game_of(text, registry=registry_with(Charges)))
    assert (batch.on_kernel, batch.path == ALONE) == (True, alone)


@pytest.mark.kernel
@pytest.mark.parametrize("fields", [{"first_dealer": 9}, {"next_dealer": "up"}, {"bags": (-1, 5)}])
def test_tables_of_a_game_that_make_no_sense_are_not_used(monkeypatch, fields):
    monkeypatch.setattr(Charge, "tabulate", lambda _, tables: tables.game.fill(**fields))
    batch = compare(game_of("{deals: 3, charges: true}", registry=registry_with(Charges)))
    assert "between deals is not tabulated" in batch.path


@pytest.mark.kernel
def test_a_dealer_that_no_table_describes_is_asked_between_deals():
    batch = compare(game_of("{seating: {next_dealer: after-win}, end: {max_deals: 4}}", "euchre"))
    assert "between deals is not tabulated" in batch.path


@pytest.mark.kernel
@pytest.mark.parametrize("bots", [{0: "random", 1: "random", 2: "random"}, {1: "policy"}])
@pytest.mark.parametrize("name", ["euchre", "tarneeb"])
def test_deals_and_games_may_end_with_no_question_to_an_agent(name, bots):
    solo = "auction: {bids: 1, special_bids: {solo: {above: 1, alone: true}}}"
    text = "end: {max_deals: 2}" if name == "euchre" else f"{AUCTION}, {solo}"
    assert compare(game_of(f"{{{text}}}", name), size=3, games=12, bots=bots).on_kernel


class Lowest(Bot):
    """Makes the kernel's first legal move, which it can do with no view."""

    def choose(self, view):
        encoded = encode_view(view, self.rng)
        return encoded.answer(encoded.options()[1].min())

    bid = play = choose

    def _plays_on_kernel_(self, rules):
        return True

    def _kernel_questions_(self, rules, deal):
        return ()

    def _kernel_moves_(self, rules, states, rows, moves):
        for row in rows:
            moves[row] = min(kernel_moves(rules.record, states[row]))


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["euchre", "briscola", "tarneeb", "pirates"])
def test_a_bot_that_answers_every_question_of_the_kernel_needs_no_state(name):
    game = game_of("{end: {max_deals: 3}}", name)
    assert compare(game, 4, games=3, bots=dict.fromkeys([0, 1, 3], Lowest)).path == ALONE


@pytest.mark.kernel
@pytest.mark.parametrize("claim", [False, True])
def test_a_plugins_phase_takes_the_kernel_only_if_it_claims_the_standard_observations(claim):
    class Hearts(Phase):
        standard_observations = claim

        def start(self, state):
            state.trump = Suit.HEARTS
            state.end_phase()

        def tabulate(self, tables):
            return tables.add_step("cycle", cycle=[Suit.HEARTS])

    class Always(Section):
        key = "always"

        @hookimpl
        def cardcore_phases(self):
            return [Hearts()]

    game = game_of("{deals: 2, always: true}", registry=registry_with(Always))
    assert compare(game).on_kernel == claim


@pytest.mark.parametrize(("listed", "rule"), [("_STEPS", "makers"), ("_FIELDS", "may_go_alone")])
def test_a_rule_that_batches_do_not_know_keeps_a_game_off_the_kernel(monkeypatch, listed, rule):
    monkeypatch.setattr(batch_tables, listed, getattr(batch_tables, listed) - {rule})
    assert f"State, as batches do not support the rule '{rule}'" in BatchEnv("euchre", size=1).path


class Nothing(Phase):
    def start(self, state):
        state.end_phase()


class Pause(Section):
    key = "pause"

    @hookimpl
    def cardcore_phases(self):
        return [Nothing()]


def test_other_games_play_on_through_state_with_bots():
    game = game_of("{deals: 1..3, pause: true}", registry=registry_with(Pause))
    assert "a plugin adds a phase" in compare(game, games=4, bots={0: "random", 2: "greedy"}).path
    assert not compare(toy("bridge"), games=4, bots={1: "random"}).on_kernel


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("extends", "text", "alone"),
    [
        ("oh-hell-hook", "deals: 1..6", True),
        ("up-and-down", "deals: 4..6", True),
        ("odessa-poker", "deals: 8..9", True),
        ("spades", "end: {max_deals: 1}", True),
        ("hearts", "end: {max_deals: 1}", False),
        ("oh-hell", "deals: 1..3, bidding: {forehead: cards == 1}, trump: dealer-chooses", False),
    ],
)
def test_the_shipped_policy_fills_seats_and_plays_as_at_the_table(extends, text, alone):
    bots = dict.fromkeys([0, 1, 3], "policy")
    batch = compare(game_of(f"{{{text}}}", extends), size=3, games=4, bots=bots)
    assert (batch.on_kernel, batch.path == ALONE) == (True, alone)


class Timid(Policy):
    def bid(self, view):
        return view.legal[0]


@pytest.mark.kernel
def test_any_bot_fills_seats_and_a_subclass_is_asked_itself():
    bots = {0: "random", 1: Timid, 2: "policy"}
    batch = compare(game_of("deals: 2..5", "joker"), size=3, games=4, bots=bots)
    assert batch.path.endswith("State follows them, as a bot needs views.")


@pytest.mark.kernel
def test_a_bots_fault_is_warned_of():
    with pytest.warns(RuntimeWarning, match="seat 1 failed.*has no method"):
        compare(game_of("deals: 1"), bots={1: Bot})


def play(env, step, steps=30):
    kept = [step]
    for _ in range(steps):
        kept.append(env.step(kept[-1].action_mask.argmax(1)))
    return kept


def contents(steps):
    return [array.tobytes() for step in steps for array in astuple(step)]


@pytest.fixture(scope="module", params=["oh-hell", "briscola", "durak"])
def short(request):
    return game_of("deals: 2" if request.param != "durak" else "players: 2", request.param)


@pytest.mark.kernel
def test_a_seed_repeats_and_a_copy_plays_on_by_itself(short):
    env = BatchEnv(short, size=4, seed=np.int64(5))
    first, twins = env.reset(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = contents(play(env, first))
    assert [contents(play(twin, first)) for twin in twins] == [expected] * 2
    assert contents(play(env, env.reset())) != expected
    assert contents(play(env, env.reset(seed=5))) == expected


@pytest.mark.kernel
def test_what_is_kept_of_a_step_is_not_overwritten_and_may_be_changed(short):
    env = BatchEnv(short, size=4, seed=1)
    step, rows, copies = env.reset(), [], []
    for number in range(12):
        if number % 3:
            rows.append(step.observation[1:][0])
            copies.append(rows[-1].copy())
        else:
            step.observation[:] = 7
        step = env.step(step.action_mask.argmax(1))
        assert step.observation.max() == 1
    assert np.array_equal(rows, copies)


@pytest.mark.kernel
def test_a_bad_action_is_named_and_changes_nothing(short):
    env = BatchEnv(short, size=4, seed=1)
    with pytest.raises(InputError, match=r"Call reset\(\) first"):
        env.step([0] * 4)
    step = env.reset()
    good, expected = step.action_mask.argmax(1), contents(play(copy.deepcopy(env), step, 3))
    for actions, message in [
        (
            [*good[:3], step.action_mask[3].argmin()],
            r"In game 3, the action \d+ is masked; allowed",
        ),
        ([*good[:3], -1], "the action -1 does not exist"),
        ([*good[:3], good[3] + 2**32], "does not exist"),
        (np.full(4, 2**64 - 1, np.uint64), f"the action {2**64 - 1} does not exist"),
        (good[:3], r"shape \(4,\), not \(3,\)"),
        (good[:, None], r"not \(4, 1\)"),
        (None, "one action for each game"),
        (good / 1, "integers, not float64"),
        (good > 0, "integers, not bool"),
    ]:
        with pytest.raises(InputError, match=message):
            env.step(actions)
    assert contents(play(env, step, 3)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "at least one game"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"seed": [1]}, "seed must be a whole number"),
        ({"players": 9}, "3 to 7 players"),
        ({"layout": 3}, "no layout 3"),
        ({"game": 4}, "a name, a path, a mapping or a Game"),
    ],
)
def test_bad_arguments_are_refused(preset, options, message):
    with pytest.raises(InputError, match=message):
        BatchEnv(**{"game": preset("oh-hell")} | options)


def test_bots_do_not_import_the_code_of_batches():
    program = """
import sys
import cardcore.simulation.kernel.primitives
assert "cardcore.simulation.kernel.batch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_code_of_batches_counts_only_for_its_own_cache(monkeypatch, tmp_path):
    def checksums(root, source):
        monkeypatch.setattr(jit, "_BATCH", folder := tmp_path / root / "batch")
        folder.mkdir(parents=True)
        (folder / "a.py").write_text(source)
        (folder.parent / "b.py").write_text("b = 1")
        return jit._checksum(folder.parent), jit._checksum(folder)

    before, after = checksums("before", "a = 1"), checksums("after", "a = 2")
    assert (before[0] == after[0], before[1] == after[1]) == (True, False)


def test_it_needs_neither_pettingzoo_nor_gymnasium():
    program = """
import sys
sys.modules.update(pettingzoo=None, gymnasium=None)
from cardcore.rl import BatchEnv, PolicyBot, action_of, dataset, observe
assert "numba" not in sys.modules
BatchEnv("durak", size=1).reset()
assert "numba" not in sys.modules
from cardcore.rl import GymEnv
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert b"GymEnv needs gymnasium: install cardcore with the extra [rl]" in done.stderr


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("extends", "text", "on_kernel"),
    [
        (
            "oh-hell",
            "players: 3, deals: 3 x 3, bidding: none, makers: {alone: false, scores: false}, "
            "scoring: {no_bid: tricks + dealer}",
            False,
        ),
        (
            "tarneeb",
            "seating: {sides: none}, deck: {ranks: A K, copies: 3}, deals: 3, end: {max_deals: 3}, "
            "auction: {bids: 1..2, partner: called}",
            True,
        ),
    ],
    ids=["fixed sides are scored", "a partner is called among three copies"],
)
def test_a_deals_own_sides_agree(extends, text, on_kernel):
    assert compare(game_of(f"{{{text}}}", extends), games=6).on_kernel == on_kernel
