"""Translates between the kernel's moves and the agents' actions."""

from cardcore.simulation.kernel.batch.records import DECLARE, Batch, Match, Numbering, Setup
from cardcore.simulation.kernel.bits import lowest
from cardcore.simulation.kernel.deal.auction import legal_calls
from cardcore.simulation.kernel.deal.tricks import split
from cardcore.simulation.kernel.deal.turns import legal_set
from cardcore.simulation.kernel.jit import Bytes, Ints, compiled, inlined
from cardcore.simulation.kernel.layout import AUCTION, MOST_MOVES, PLAY, RulesRecord, StateRecord

MASKED = -1


@inlined
def put_question(rules: RulesRecord, state: StateRecord, game: Match) -> None:
    game.question = state.question
    game.legal = legal_set(rules, state, state.hand[state.actor], state.twice[state.actor])


@inlined
def _list_calls(batch: Batch, row: int) -> int:
    """Write the legal moves of an auction to the scratch record's `moves`, and return their
    count.
    """
    return legal_calls(batch.rules[batch.games[row].kind], batch.states[row], batch.scratch.moves)


@inlined
def _listed(setup: Setup, numbering: Numbering, game: Match, action: int) -> int:
    legal = game.legal
    if game.question == PLAY:
        cards = setup.twins[action] & legal if 0 <= action < len(setup.twins) else 0
        return lowest(cards) if cards else MASKED
    while legal and numbering.action[game.question, lowest(legal)] != action:
        legal &= legal - 1
    return lowest(legal) if legal else MASKED


@inlined
def answer_of(batch: Batch, row: int, action: int) -> int:
    """Return the legal move, card or call that an action stands for, or else `MASKED`."""
    game = batch.games[row]
    numbering = batch.numberings[game.kind]
    if game.question != AUCTION:
        return _listed(batch.setup, numbering, game, action)
    for move in batch.scratch.moves[: _list_calls(batch, row)]:
        if numbering.action[AUCTION, move] == action:
            return int(move)
    return MASKED


@inlined
def write_mask(batch: Batch, row: int, mask: Bytes) -> None:
    """Set the legal actions in a mask of zeros."""
    game = batch.games[row]
    numbering, legal = batch.numberings[game.kind], game.legal
    if game.question == AUCTION:
        for move in batch.scratch.moves[: _list_calls(batch, row)]:
            mask[numbering.action[AUCTION, move]] = 1
        return
    while legal:
        mask[numbering.action[game.question, lowest(legal)]] = 1
        legal &= legal - 1


@compiled
def first_masked(batch: Batch, actions: Ints) -> int:
    for row in range(len(actions)):
        if answer_of(batch, row, actions[row]) == MASKED:
            return row
    return -1


@compiled
def to_actions(batch: Batch, rows: Ints, moves: Ints, actions: Ints) -> int:
    """Convert these rows' kernel moves to actions. Return a row whose move is illegal, or -1."""
    for row in rows:
        game, move = batch.games[row], moves[row]
        if game.question == PLAY or game.question == DECLARE:
            move = split(move)[int(game.question == DECLARE)]
        if not 0 <= move < MOST_MOVES:
            return int(row)
        actions[row] = batch.numberings[game.kind].action[game.question, move]
        if answer_of(batch, row, actions[row]) == MASKED:
            return int(row)
    return -1
