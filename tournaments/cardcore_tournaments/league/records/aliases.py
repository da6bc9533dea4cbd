"""Makes the aliases under which entrants appear on the public pages."""

from collections.abc import Container
from itertools import count

from cardcore.model.seeds import derive

_QUALITIES = """
    Agile Alpine Arctic Autumn Azure Bold Brave Bright Brisk Bronze Calm Candid Clever Coastal
    Cobalt Copper Cosmic Crimson Daring Deft Desert Eager Electric Fabled Fearless Festive Fleet
    Frosty Gallant Gentle Golden Hardy Humble Indigo Jolly Keen Lively Loyal Lunar Mellow Mighty
    Modest Nimble Northern Orange Patient Plucky Polar Prairie Purple Quiet Rapid Roving Serene
    Silver Solar Spirited Steady Stormy Swift Tidal Valiant Vivid Witty
"""
_ANIMALS = """
    Albatross Alpaca Antelope Badger Bison Bittern Bobcat Caribou Cheetah Condor Cormorant Coyote
    Curlew Dolphin Eagle Egret Elk Ermine Falcon Ferret Flamingo Gannet Gazelle Gecko Giraffe
    Hedgehog Heron Ibex Ibis Iguana Impala Jaguar Kestrel Kingfisher Koala Lapwing Lemur Leopard
    Llama Lynx Magpie Marmot Meerkat Mongoose Narwhal Ocelot Orca Osprey Otter Panda Pelican
    Penguin Petrel Plover Puffin Puma Quetzal Salamander Stoat Tapir Toucan Wallaby Wombat Zebra
"""
_WORDS = _QUALITIES.split(), _ANIMALS.split()
_TRIES_WITH_TWO_WORDS = 20


def new_alias(entrant_id: str, taken: Container[str]) -> str:
    """Derive an unused alias from an entrant's id.

    Aliases have no digits. A running number would reveal the export's alphabetical order, and any
    number could be mistaken for a student's id.
    """

    def draw(attempt: int) -> str:
        lists = _WORDS if attempt < _TRIES_WITH_TWO_WORDS else (_WORDS[0], *_WORDS)
        return " ".join(
            words[derive("alias", entrant_id, attempt, place) % len(words)]
            for place, words in enumerate(lists)
        )

    return next(alias for alias in map(draw, count()) if alias not in taken)
