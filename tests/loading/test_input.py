"""Rule files and tournament files, as people write them."""

import codecs
import re

import pytest

from cardcore import InputError, load_game
from cardcore_tournaments.running.settings import gather
from rule_helpers import REGISTRY, score, sizes

RULES = """\
name: Café night
extends: oh-hell
players: 3..5
deals: 1..3
trump: spades
bidding:
  mode: in-turn
  hook: true
play:
  must_trump: true
scoring:
  exact: 10 + bid * bid
  miss: off
end:
  target: 1000
"""
TOURNAMENT = """\
game: oh-hell
players: 4
games: 1200
move_time: 1.5
isolation: process
bots:
  Zoë: greedy
  other: random
"""


def rules_meant(path):
    game = load_game(path, REGISTRY)
    return game.name, game.table_sizes, game.describe(), game.rules().deals[-1].scoring


def tournament_meant(path):
    read = gather(path, {}, REGISTRY)
    settings = read.settings.model_dump(exclude={"game", "bots"})
    return read.game.name, settings, [entrant.name for entrant in read.entrants]


both_kinds = pytest.mark.parametrize(
    ("text", "meant"),
    [(RULES, rules_meant), (TOURNAMENT, tournament_meant)],
    ids=["rules", "tournament"],
)
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "tab after the colon": lambda text: text.replace(": ", ":\t").encode(),
    "document marks": lambda text: f"---\n{text}...\n".encode(),
    "Markdown fences": lambda text: f"```yaml\n{text}```\n".encode(),
    "dashes in keys": lambda text: text.replace("_", "-").encode(),
    "capital keys": lambda text: re.sub(r"(?m)^\w+", lambda key: key[0].upper(), text).encode(),
    "quoted values": lambda text: re.sub(r": (.+)", r': "\1"', text).encode(),
    "curly quotes": lambda text: re.sub(r": (.+)", r": “\1”", text).encode(),
    "curly apostrophe": lambda text: text.replace("oh-hell", "O’HELL").encode(),
    "thousands": lambda text: re.sub(r"1(\d00)", r"1,\1", text).encode(),
}


@both_kinds
@pytest.mark.parametrize("form", SAVED)
def test_a_file_is_read_however_it_was_saved(write, text, meant, form):
    assert meant(write("a.yaml", SAVED[form](text))) == meant(write("b.yaml", text))


@pytest.mark.parametrize(
    ("usual", "written"),
    [
        *(("spades", suit) for suit in ("Spades", "♠", "S", "s", "SPADE")),
        *(("3..5", players) for players in ("3-5", "3 – 5", "3 to 5", "[3, 4, 5]", "3, 4 or 5")),
        *(("true", word) for word in ("Yes", "ON", "TRUE", "' yes '")),
        *(("in-turn", word) for word in ("In Turn", "IN_TURN")),
        ("1..3", "1…3"),
        ("miss: off", "miss: OFF"),
    ],
)
def test_values_of_rules_are_read_as_meant(write, usual, written):
    changed = write("a.yaml", RULES.replace(usual, written))
    assert rules_meant(changed) == rules_meant(write("b.yaml", RULES))


@pytest.mark.parametrize(
    ("usual", "written"),
    [("process", "Process"), ("1.5", "1,5"), ("1.5", "1500 ms"), ("greedy", "GREEDY")],
)
def test_values_of_tournaments_are_read_as_meant(write, usual, written):
    changed = write("a.yaml", TOURNAMENT.replace(usual, written))
    assert tournament_meant(changed) == tournament_meant(write("b.yaml", TOURNAMENT))


@pytest.mark.parametrize("word", ["no", "No", "none", "off", "false", "null", "NT", "no trump"])
def test_trump_no_means_no_trump(write, word):
    assert (
        "There is no trump." in load_game(write("a.yaml", RULES.replace("spades", word))).describe()
    )


def test_off_is_the_variable_and_a_caret_is_a_power(write):
    rules = load_game(write("a.yaml", RULES.replace("bid * bid", "bid^2"))).rules()
    assert (score(rules, 3, 3, 1), score(rules, 3, 3, 3)) == (2, 19)


@pytest.mark.parametrize(
    ("usual", "written"),
    [
        ("deals: max..1..max", "deals: max-1-max"),
        ("jokers: {cards: [joker, joker, joker]}", "jokers: 3"),
    ],
)
def test_short_forms_are_read_as_meant(write, usual, written):
    first, second = (
        write(f"{len(t)}.yaml", f"name: a\nextends: oh-hell\n{t}") for t in (usual, written)
    )
    assert rules_meant(first) == rules_meant(second)


def test_anchors_and_merge_keys_work(write):
    text = "extends: oh-hell\ndeals:\n- &a {cards: 2, trump: S}\n- {<<: *a, cards: 3}\n- *a"
    assert sizes(load_game(write("a.yaml", text)).rules()) == [2, 3, 2]


def test_the_locale_does_not_matter(write, shell):
    write("a.yaml", RULES.replace("spades", "♠"))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Spades are trump." in shell("rules", "show", "a.yaml", env=ascii_only).stdout


# What follows `extends: oh-hell`; then the line, the cause and the suggestion.
MISTAKES = [
    ("scorng: {exact: 1}", 2, "Unknown key 'scorng'", "Did you mean 'scoring'?"),
    ("bidding:\n  hok: true", 3, "Unknown key 'hok'", "Did you mean 'hook'?"),
    ("bidding: hook:true", 2, "'hook:true' is not a choice", "Put a space after the colon"),
    ("deck:\n  jokers: 2", 3, "a section of their own", "Write 'jokers: 2'"),
    ("deals: max-1", 2, "a range or a subtraction", "Write max..1"),
    ("hook: true", 2, "Unknown key 'hook'", "belongs under 'bidding:'"),
    ("deals:\n- cards: 3\n  trmp: S", 4, "Unknown key 'trmp'", "Did you mean 'trump'?"),
    ("deals: 3\ndeals: 4", 3, "'deals' is repeated; it is also on line 2", "Keep one"),
    ("play:\n  must-trump: yes\n  Must_Trump: no", 4, "is repeated", "Keep one"),
    ("clean_sets: true\ncleansets: false", 3, "is repeated", "Keep one"),
    ("penalties:\n  cards:\n    H: 1\n    hearts: 2", 5, "H is repeated", "Keep one"),
    ("bidding:\n\thook: true", 3, "A tab", "Use spaces"),
    ("scoring:\n  exact: 10 + bids", 3, "Unknown variable 'bids'", "Did you mean 'bid'?"),
    ("scoring:\n  exact: 10 + 2bid", 3, "Cannot read", "write 2 * bid"),
    ("scoring:\n  exact: 1:10", 3, "Cannot read '1:10'", "Use numbers"),
    ("scoring:\n  exact: 10 / bid", 3, "divides by zero when cards = 1, bid = 0", "Handle that"),
    ("scoring:\n  exact: bid / 2", 3, "fraction 1/2 when cards = 1, bid = 1", "floor()"),
    ("scoring:\n  miss: 0\n  over: 1\n  under: 2", 3, "leave nothing for 'miss'", "Remove one"),
    ("players: 4\ndeals: 1..14", 3, "14 cards for 4 players do not fit", "Deal 1 to 13"),
    ("deals: 18", 2, "do not fit the deck of 52", "Deal 1 to 17"),
    ("deals: 0", 2, "would have 0 cards", "Change the deals"),
    ("deals: 1 2 3", 2, "Cannot read '1 2 3'", "1, 3, 5"),
    ("bidding:\n  mode: simultaneous\n  hook: true", 4, "sealed", "Set 'hook: false'"),
    ("bidding:\n  hook: 5", 3, "not a condition", "Write true, false"),
    ("bidding:\n  mode: simultanous", 3, "not a choice", "Did you mean 'simultaneous'?"),
    ("deals: 5\nbidding: {blind: true}\npassing: true", 4, "Passing would show", "passing: none"),
    ("scoring: {exact: 0}\nend:\n  target: 100", 4, "cannot end", "change the scoring"),
    ("scoring: {exact: 0}\nstreaks: {made: 0}\nend: {target: 9}", 4, "cannot end", "Lower it"),
    (
        "scoring: {exact: 0}\npenalties: {cards: {H: -1}}\nend: {target: 9}",
        4,
        "cannot end",
        "Lower",
    ),
    ("scoring: {exact: 0}\nend: {ties: play-on}", 3, "cannot end", "Write 'share'"),
    ("end:\n  target: 1.000", 3, "could be a decimal or thousands", "without the dot"),
    ("end:\n  target: 2024-13-45", 3, "found '2024-13-45'", "Expected a whole number"),
    ("trump: spaids", 2, "not a way to set trump", "Did you mean 'spades'?"),
    ("trump:", 2, "has no value", "Give it one"),
    ("trump: {}", 2, "has no value", "Give it one"),
    ("jokers: {cards: [7S, 7S]}", 2, "jokers.cards", "each once"),
    ("deals: [1, 2\ntrump: none", 2, "not valid YAML", "Close each bracket"),
    ("deals: !!python/name:os.getcwd 3", 2, "The YAML tag", "Remove it"),
    ("deals: &a [*a]", 2, "The alias *a", "needs a whole"),
    ("---\ndeals: 3", 3, "A second document", "Remove '---'"),
    ("bots: [random]", 2, "a tournament file", "cardcore run"),
]


@pytest.mark.parametrize(
    ("text", "line", "cause", "suggestion"), MISTAKES, ids=[m[0] for m in MISTAKES]
)
def test_a_mistake_in_rules_gets_one_message(write, cli, text, line, cause, suggestion):
    write("a.yaml", f"extends: oh-hell\n{text}\n")
    (message,) = cli("rules", "check", "a.yaml", status=2).stderr.splitlines()
    assert message.startswith(f"Error: a.yaml, line {line}: ")
    assert cause in message
    assert suggestion in message


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("gmes: 4", 2, "Unknown key 'gmes'. Did you mean 'games'?"),
        ("games: 4\nGames: 8", 3, "'Games' is repeated; it is also on line 2"),
        ("games:\n\t4", 3, "A tab indents this line. Use spaces"),
        ("game: oh-hel", 2, "Did you mean 'oh-hell'?"),
        ("players: 9", 2, "is for 3 to 7 players"),
        ("games: many", 2, "Expected a whole number"),
        ("games: 1.000", 2, "could be a decimal or thousands"),
        ("games: 99999999999", 2, "past the limit"),
        ("isolation: proces", 2, "Did you mean 'process'?"),
    ],
)
def test_a_mistake_in_a_tournament_gets_one_message(write, cli, text, line, words):
    write("t.yaml", f"bots: [random, greedy]\n{text}\n")
    (message,) = cli("run", "t.yaml", status=2).stderr.splitlines()
    assert message.startswith(f"Error: t.yaml, line {line}: ")
    assert words in message


both_commands = pytest.mark.parametrize("command", ["rules check", "run"])


@both_commands
@pytest.mark.parametrize("text", ["", "\n\n", "# nothing\n", "---\n", "\ufeff"])
def test_an_empty_file_is_refused(write, cli, command, text):
    write("a.yaml", text)
    assert (
        "a.yaml, line 1: The file is empty. Write"
        in cli(*command.split(), "a.yaml", status=2).stderr
    )


@both_commands
def test_a_missing_file_gets_a_suggestion(write, cli, command):
    write("friday.yaml", RULES)
    assert "Did you mean 'friday.yaml'?" in cli(*command.split(), "fridy.yaml", status=2).stderr


def lines_blamed(result):
    return [int(line) for line in re.findall(r"a\.yaml, line (\d+):", result.stderr)]


def test_all_mistakes_in_rules_are_reported_at_once(write, cli):
    text = """\
        extends: oh-hell
        colour: red
        players: 4
        deals: [3, 20]
        bidding:
          mode: simultaneous
          hook: true
        scoring:
          exact: bid / 2
          over: 1 / 2
          zero: trcks
          under: 1 / (off - 1)
        players: 4
    """
    write("a.yaml", text)
    assert lines_blamed(cli("rules", "check", "a.yaml", status=2)) == [2, 4, 7, 9, 10, 11, 12, 13]


def test_all_mistakes_in_a_tournament_are_reported_at_once(write, cli):
    write("a.yaml", "game: oh-hel\ngmes: 4\nseed: x\nbots:\n  - gredy\n\t- random\n")
    assert lines_blamed(cli("run", "a.yaml", status=2)) == [1, 2, 3, 5, 6]


def test_a_cycle_of_extends_is_spelt_out(write, cli):
    write("a.yaml", "extends: b.yaml")
    write("b.yaml", "deals: 3\nextends: a.yaml")
    message = cli("rules", "check", "a.yaml", status=2).stderr
    assert "b.yaml, line 2: 'extends' forms a cycle: a.yaml → b.yaml → a.yaml" in message


def test_a_mistake_in_an_extended_file_is_shown_there(write):
    write("b.yaml", "extends: oh-hell\n\ntrump: x")
    with pytest.raises(InputError, match=r"b\.yaml, line 3: trump"):
        load_game(write("a.yaml", "extends: b.yaml"))


def test_a_clash_with_a_preset_is_shown_in_the_readers_file(write, cli):
    write("a.yaml", "extends: oh-hell-hook\nbidding:\n  mode: simultaneous")
    result = cli("rules", "check", "a.yaml", status=2)
    assert lines_blamed(result) == [2]
    assert "inherits 'bidding' from oh-hell-hook" in result.stderr


BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(15)
)
FILE_LIMITS = {
    "200,000 bytes": "#" * 200_001,
    "20 levels": "a: " + "[" * 50_000,
    "200 aliases": "a: &a 1\nb: [" + "*a, " * 201 + "]",
    "10,000 values": BOMB,
}
RULE_LIMITS = {
    "1,000 deals": "deals: 1..999999999",
    "5,000 characters": "deals: " + "1, " * 5000 + "1",
    "60 segments": "deals:\n" + "- {cards: 1, trump: S}\n" * 61,
    "2,000 different deals": "players: 2..16\ndeals:\n" + "- 1\n" * 200,
    "300,000 entries": "players: 2\ndeck: {copies: 2}\ndeals: [" + "1..max, " * 7 + "]",
    "1,000,000,000": "scoring: {exact: 9^9^9^9}",
    "300 characters": "scoring: {exact: " + "1 + " * 100 + "1}",
    "2 to 16": "players: 2..999999999",
    "8 copies": "deck: {copies: 999999999}",
}


@both_commands
@pytest.mark.parametrize("limit", FILE_LIMITS)
def test_a_file_past_a_limit_is_refused(write, cli, command, limit):
    write("a.yaml", FILE_LIMITS[limit])
    assert f"past the limit of {limit}" in cli(*command.split(), "a.yaml", status=2).stderr


@pytest.mark.parametrize("limit", RULE_LIMITS)
def test_rules_past_a_limit_are_refused(write, limit):
    with pytest.raises(InputError, match=f"limit.*{limit}"):
        load_game(write("a.yaml", f"extends: oh-hell\n{RULE_LIMITS[limit]}"), REGISTRY)


def test_a_chain_of_extends_has_a_limit(write):
    for number in range(25):
        write(f"{number}.yaml", f"extends: {number + 1}.yaml")
    with pytest.raises(InputError, match="limit of 20 files"):
        load_game("0.yaml")
