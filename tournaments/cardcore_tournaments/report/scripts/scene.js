// Works out a scene, the table at one moment of a deal, from the entries that the Python module `timeline` writes, skipping those that a seat did not see.
// What a seat knows of each pile is worked out in Python, and arrives in the `pile` entries.
const ALL_OPEN = -1;
// Every seat knows who is asked these questions. For any other private question, who was asked may itself be the secret.
const ROUTINE = ["bid", "pass", "discard", "tribute", "return"];
const words = (text) => (text ? text.split(" ") : []);
const ownerOf = (pile) => (/ \d+$/.test(pile) ? Number(words(pile).at(-1)) : null);
const kindOf = (pile) => pile.replace(/ \d+$/, "");
const holderOf = (pile) => (kindOf(pile) === "hand" ? ownerOf(pile) : null);
const giverOf = (pile) => (["hand", "passing"].includes(kindOf(pile)) ? ownerOf(pile) : null);

/** Return the cards of a move that consists only of cards, and otherwise none. */
function cardsOf(move) {
  const parts = words(move?.split(" as ")[0]);
  return parts.every(isCard) ? parts : [];
}

/** Remove one copy of a card from a list, and return whether there was one. */
function remove(cards, card) {
  const place = cards.indexOf(card);
  if (place >= 0) cards.splice(place, 1);
  return place >= 0;
}

/** Return an entry as a seat saw it, with its values by name, or null if the seat knows nothing of it. */
function entryFor(viewer, [kind, audience, ...values]) {
  const ownSight = ["pile", "changed", "said"].includes(kind);
  const seen = !audience || (viewer === null && !ownSight) || audience.includes(viewer ?? ALL_OPEN);
  const [a, b, c, d] = values;
  if (kind === "moved") return { kind, source: a, target: b, cards: seen && d ? words(d) : Array(c).fill(null) };
  if (kind === "answer" && (seen || ROUTINE.includes(b))) return { kind, seat: a, question: b, answer: seen ? c : null, open: !audience };
  if (!seen) return null;
  const fields = {
    card: () => ({ seat: a, question: "play", answer: b, owner: c }),
    trick: () => ({ winner: a }),
    played: () => ({ seat: a, move: b }),
    said: () => ({ text: a }),
    noted: () => ({ key: a, line: b, open: !audience, to: viewer === null ? audience : null }),
    role: () => ({ role: a, seat: b }),
    kept: () => ({ titles: a, details: b, numbered: c }),
    changed: () => ({ field: a, value: b }),
    pile: () => ({ pile: a, cards: words(b).map((card) => (card === "?" ? null : card)) }),
  };
  return { kind, ...fields[kind]() };
}

/** Return whether an entry turns the turned card down. The dealer is the last to be asked to order it as trump. */
const turnsDown = ({ dealer, piles }, { seat, question, answer }) =>
  question === "order" && answer === "pass" && seat === dealer && piles.get("turned")?.length > 0;

function layCard(scene, seat, card) {
  if (scene.finished) Object.assign(scene, { trick: [], finished: false });
  const hand = scene.piles.get(`hand ${seat}`) ?? [];
  if (!remove(hand, card)) remove(hand, null);
  scene.trick.push({ seat, card });
  Object.assign(scene, { laid: [], sealed: new Map(), picked: [] });
}

/** The effect of each kind of entry on a scene. A finished trick, or round of combinations, stays on the table until the next card. */
const EFFECTS = {
  card: (scene, { owner, answer }) => layCard(scene, owner, answer),
  trick(scene, { winner }) {
    if (scene.finished) scene.trick = [];
    scene.piles.set("taken", [...scene.trick.map(({ card }) => card), ...(scene.piles.get("taken") ?? [])]);
    scene.winners.push(winner);
    scene.finished = true;
  },
  answer(scene, entry) {
    const { seat, question, answer, open } = entry;
    if (turnsDown(scene, entry)) scene.turnedDown = true;
    if (question === "call" && scene.before?.kind === "card") scene.trick.at(-1).call = answer;
    else if (question === "bid") scene.sealed.set(seat, entry);
    else if (open && !cardsOf(answer).length) scene.laid[seat] = answer;
    else if (answer === null ? question === "pass" : scene.piles.get(`hand ${seat}`).includes(answer)) scene.picked.push({ seat, question, card: answer });
  },
  played(scene, { seat, move }) {
    if (cardsOf(move).length && !scene.to_beat) scene.laid = [];
    if (scene.finished) scene.trick = [];
    scene.laid[seat] = move;
  },
  moved(scene, { source, target, cards }, viewer) {
    scene.picked = [];
    if (target === "turned") scene.turnedDown = false;
    if (target === "trick") layCard(scene, holderOf(source), cards[0]);
    if (holderOf(target) !== null) scene.gains.push({ move: scene.moves, seat: holderOf(target), giver: giverOf(source), cards });
    if (viewer !== null && holderOf(source) === viewer && cards.includes(null)) scene.lostUnseen = true;
  },
  said: (scene, { text }) => (scene.said = text),
  noted: (scene, entry) => scene.notes.set(entry.to ? `${entry.key} ${entry.to}` : entry.key, entry),
  role: (scene, { role, seat }) => (scene.roles[role] = seat),
  kept: (scene, { titles, details, numbered }) => Object.assign(scene, { titles, details, numbered }),
  changed(scene, entry) {
    scene[entry.field] = entry.value;
    if (entry.field === "bids") entry.value.forEach((bid, seat) => bid !== null && scene.sealed.delete(seat));
  },
  pile: (scene, { pile, cards }) => scene.piles.set(pile, cards),
};

/** Remove the cards that lie in front of the seats from their piles, so that none is drawn twice. A card that has been picked up no longer lies there. */
function layOut(scene) {
  const [taken, played] = ["taken", "played"].map((pile) => scene.piles.get(pile) ?? []);
  if (scene.finished) scene.trick = scene.trick.filter(({ card }) => remove(taken, card));
  scene.laid = scene.laid.map((move) => {
    const cards = cardsOf(move);
    return cards.every((card) => played.includes(card)) && cards.every((card) => remove(played, card)) ? move : undefined;
  });
}

/** Return the scene after `moves` moves, as the seat `viewer` knows it, or with all hands open if `viewer` is null. The table draws nothing else. */
function sceneAt(deal, moves, viewer = null) {
  const seats = range(deal.dealt.length);
  const scene = {
    piles: new Map(), notes: new Map(), sealed: new Map(), bids: seats.map(() => null),
    trick: [], winners: [], laid: [], picked: [], gains: [], details: [], sitting_out: [], roles: {}, dealer: deal.dealer,
  };
  [deal.start, ...deal.steps.slice(0, moves)].forEach((step, number) => {
    const entries = step.map((entry) => entryFor(viewer, entry));
    Object.assign(scene, { moves: number, before: scene.made, made: number ? entries[0] : null, news: entries.filter(Boolean), said: "" });
    for (const entry of scene.news) EFFECTS[entry.kind](scene, entry, viewer);
  });
  layOut(scene);
  const taken = (worth) => seats.map((seat) => sum(scene.winners.map((winner, n) => (winner === seat ? worth(n) : 0))));
  const standIns = [...deal.replaced, ...deal.faults.filter((fault) => fault.fatal && fault.move < moves).map((fault) => fault.seat)];
  const ended = moves >= deal.steps.length;
  const next = ended ? null : entryFor(viewer, deal.steps[moves][0]);
  // A fault's message may list the legal cards, and a fault at a move reveals whose move it is, so both can be secret.
  const faults = deal.faults
    .filter((fault) => (fault.move === moves && (next || !fault.atMove)) || (fault.atMove && fault.move === moves - 1 && scene.made))
    .map((fault) => ({ ...fault, message: viewer === null || viewer === fault.seat ? fault.message : "" }));
  const hands = seats.map((seat) => scene.piles.get(`hand ${seat}`));
  return { ...scene, hands, ended, next, standIns, faults, won: taken(() => 1), points: deal.points && taken((n) => deal.points[n]) };
}
