"""Fast rollouts of bouts for search, played by the rule of thumb on bit sets."""

from cardcore import State
from cardcore_rules.beating.bout import BEATEN, THROW_IN, Bout
from cardcore_rules.beating.strategy import strategy_for
from cardcore_rules.beating.turns import Turns


def last_holders(turns: Turns, state: State, bout: Bout) -> list[int]:
    """Play the deal to its end, and return the seats left with cards, or none for a draw."""
    strategy, seen, sets = strategy_for(state.rules.deck, state.trump), 0, []
    loose = (*bout.defence, *bout.attack, *state.stock)
    for cards in (*map(state.pile, range(state.rules.players)), *zip(loose)):
        sets.append(strategy.bits(cards, seen))
        seen |= sets[-1]
    hands, singles = sets[: state.rules.players], sets[state.rules.players :]
    attacks, laid = len(bout.attack), len(bout.attack) + len(bout.defence)
    table, stock = sum(singles[:laid]), singles[laid:][::-1]
    unbeaten, alike, ranks = singles[2 * len(bout.defence) : laid], strategy.alike, 0
    for card in singles[:laid]:
        ranks |= alike[card]
    attackers, defender, idle = bout.attackers, bout.defender, bout.idle
    throwing = state.question == THROW_IN
    taking, asked = throwing and bool(unbeaten), attackers.index(state.actor) if throwing else 0
    limit = turns.limit if state.pile(BEATEN) else turns.first_limit
    while True:
        if unbeaten and not taking:
            seat, asked, card = defender, 0, 0
            if turns.transfer and len(unbeaten) == attacks < limit:
                others = turns.opponents(hands, seat)
                if others and hands[others[0]].bit_count() > attacks:
                    card = strategy.transfer(hands[seat], ranks)
            if card:
                attackers, defender = turns.attackers(hands, seat, others[0]), others[0]
            else:
                if card := strategy.defend(hands[seat], unbeaten, ranks):
                    hands[seat] ^= card
                    table, ranks = table | card, ranks | alike[card]
                    del unbeaten[0]
                taking = not card
                continue
        elif not attacks:
            card = strategy.lead(hands[seat := attackers[0]])
        elif asked < len(attackers) and attacks < limit:
            hand = hands[seat := attackers[asked]]
            fits = hand & ranks and len(unbeaten) < hands[defender].bit_count()
            if not (card := fits and strategy.throw_in(hand, ranks, len(stock), taking)):
                asked += 1
                continue
        else:
            if taking:
                hands[defender] |= table
            else:
                limit = turns.limit
            idle, left = idle + 1 if taking else 0, len(stock)
            for seat in turns.drawers(attackers[0], defender) if stock else ():
                while stock and hands[seat].bit_count() < turns.hand_size:
                    hands[seat] |= stock.pop()
            if turns.is_over(hands):
                return [seat for seat, hand in enumerate(hands) if hand]
            if (idle := idle * (len(stock) == left)) >= turns.most_idle:
                return []
            seat = turns.attacker(hands, defender + taking)
            defender = turns.opponents(hands, seat)[0]
            attackers, unbeaten, taking = turns.attackers(hands, seat, defender), [], False
            table = ranks = attacks = asked = 0
            continue
        hands[seat] ^= card
        table, ranks, attacks = table | card, ranks | alike[card], attacks + 1
        unbeaten.append(card)
