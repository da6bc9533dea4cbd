import copy
import pickle
import subprocess
import sys

import pytest

from cardcore import Card, InputError, Suit
from cardcore.model.cards import card_named
from cardcore.model.moves import CALLS, find_move


@pytest.mark.parametrize(
    ("written", "text"),
    [("AS", "AS"), ("10h", "TH"), ("A♠", "AS"), (" q♦\ufe0f ", "QD"), ("2c", "2C")],
)
def test_cards_are_read_as_people_write_them(written, text):
    assert str(Card(written)) == f"{Card(written)}" == text
    assert Card(written) is Card(text)


@pytest.mark.parametrize(
    "written", ["", "A", "1S", "AX", "11H", "SA", "red-", "red-100", "-7", "x-7", "red--7"]
)
def test_other_text_is_no_card(written):
    with pytest.raises(InputError, match="is not a card"):
        Card(written)


@pytest.mark.parametrize("written", ["S", "s", "Spades", "spade", "♠", "♤"])
def test_suits_are_read_as_people_write_them(written):
    assert Suit(written) is Suit.SPADES


@pytest.mark.parametrize("card", [Card("AS"), Card("weiß-0"), Card.special("joker")])
def test_a_card_cannot_change_and_survives_copying(card):
    assert pickle.loads(pickle.dumps(card)) is card is copy.deepcopy(card)
    with pytest.raises(AttributeError):
        card.rank = 2


def test_cards_sort_ace_high_and_never_equal_a_bid():
    assert sorted(map(Card, ["AC", "2S", "TH"])) == [Card("2S"), Card("TH"), Card("AC")]
    assert Card("2C") not in range(1000)


@pytest.mark.parametrize(
    ("written", "text", "rank", "suit"),
    [
        ("Red-7", "red-7", 7, "red"),
        ("stars-a", "stars-14", 14, "stars"),
        ("red-0", "red-0", 0, "red"),
        ("H-15", "hearts-15", 15, "H"),
        ("hearts-12", "QH", 12, "H"),
        ("GRU\u0308N-99", "grün-99", 99, "grün"),
        ("万-1", "万-1", 1, "万"),
        ("पत्ता-2", "पत्ता-2", 2, "पत्ता"),
        ("kırmızı-3", "kırmızı-3", 3, "kırmızı"),
    ],
)
def test_a_card_of_any_suit_and_rank_is_read_from_its_text(written, text, rank, suit):
    card = Card(written)
    assert (type(card), str(card), card.rank, str(card.suit)) == (Card, text, rank, suit)
    assert card is Card.of(rank, suit) is Card.of(rank, card.suit) is card_named(text)
    assert find_move(written, [Card("2C"), card]) is card


@pytest.mark.parametrize(("rank", "suit"), [(100, "red"), (-1, "S"), ("7", "red"), (7, "r d")])
def test_a_card_needs_a_rank_and_a_suit(rank, suit):
    with pytest.raises(InputError, match=r"is not a rank|cannot name a suit"):
        Card.of(rank, suit)


def test_cards_sort_by_rank_then_suit_and_are_exact_as_floats():
    ordered = [Card.of(rank, suit) for rank in range(100) for suit in (*"CDHS", "red")]
    specials = [Card.special(name) for name in ("zzz", "joker", "jester", "wizard")]
    assert sorted({*ordered, *specials}) == [*ordered, *specials]
    assert all(int(float(card)) == card > 10**9 for card in ordered)
    assert len({card % 512 for card in ordered}) >= 400


def test_a_card_has_the_same_number_whichever_suits_came_first():
    code = "from cardcore import Card; print(int(Card('blue-3')), int(Card('red-3')))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    red, blue = Card("red-3"), Card("blue-3")
    assert printed.split() == [str(int(blue)), str(int(red))]


def test_suits_that_would_share_their_numbers_are_refused():
    Card("plumless-1")
    with pytest.raises(InputError, match="'plumless' and 'buckeroo' have the same checksum"):
        Card.of(1, "buckeroo")


def test_a_call_may_name_any_suit():
    assert CALLS["high red"] == (True, Card("red-7").suit)
    assert not any(text in CALLS for text in ("high Red", "high spades", "high ", "red", 3))
