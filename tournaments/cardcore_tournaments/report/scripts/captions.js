// Says in words what has just happened. A `shown` is what the viewer shows: see viewer.js.
const GIVEN = { pass: "passes", discard: "discards", tribute: "gives up", return: "gives back", pick: "picks" };
const SAID = { pass: "passes", order: "orders it as trump", alone: "goes alone", together: "does not go alone" };
const STOCK = ["stock", "under stock"];
const MOST_NAMED = 8;

/** The cards that are known by name, and the rest by number. Many are only counted, as the table shows them. */
function cardsText(cards) {
  const known = cards.length > MOST_NAMED ? [] : cards.filter(Boolean);
  const rest = cards.length - known.length;
  return [known.map(cardText).join(" "), rest > 0 && counted(rest, "card")].filter(Boolean).join(" and ");
}

/** Where the lowest total wins, a plus sign would read as a gain. */
const scoreText = (event, score) => (event.lowestWins && score > 0 ? counted(score, "penalty point") : signed(score));
const bidText = (deal, bid) => (deal.nil && `${bid}` === "0" ? "nil" : answerText(`${bid}`));
const capitalised = (text) => text.replace(/^./u, (letter) => letter.toUpperCase());
const seatsText = (names, seats) => new Intl.ListFormat("en-GB").format(seats.map((seat) => names[seat]));
const noteText = (names, { line, open, to }) => answerText(line) + (open ? "" : to ? ` (told to ${seatsText(names, to) || "nobody"})` : " (in private)");

/** `subject` is the seat that the sentence is about. */
function pileText(names, pile, subject) {
  if (ownerOf(pile) !== null) return `${ownerOf(pile) === subject ? "its" : `${names[ownerOf(pile)]}’s`} ${kindOf(pile)}`;
  return pile === "under stock" ? "the bottom of the stock" : ["stock", "trick"].includes(pile) ? `the ${pile}` : `the ${pile} pile`;
}

function adjustmentsText(event, deal, seat) {
  const parts = deal.adjustments.filter(([, added]) => added[seat]).map(([name, added]) => `${scoreText(event, added[seat])} for ${name}`);
  return parts.length ? `, including ${parts.join(" and ")}` : "";
}

/** The entry in which the cards of the answer, or those of a discard that was not seen, left the hand for a pile. */
function carriedOut({ made, news }) {
  const cards = made?.answer === null && made.question !== "bid" ? [null] : cardsOf(made?.answer);
  return news.find((entry) => entry.kind === "moved" && holderOf(entry.source) === made?.seat && giverOf(entry.target) === null
    && entry.cards.length === cards.length && cards.every((card) => entry.cards.includes(card)));
}

/** What the seat did, or null for an answer that was not seen and of which the `news` say enough. */
function moveCaption({ deal, scene, names }, news) {
  const { seat, question, answer, owner, open } = scene.made;
  const moved = carriedOut(scene);
  const played = scene.news.some((entry) => entry.kind === "played" && entry.move === answer);
  if (scene.made.kind === "card") return `plays ${moveText(answer)}${owner === seat ? "" : ` for ${names[owner]}`}`;
  if (question === "bid") {
    const bid = answer ?? scene.bids[seat];
    return bid === null ? "makes a sealed bid" : `bids ${bidText(deal, bid)}${scene.sealed.has(seat) && !open ? ", sealed" : ""}`;
  }
  if (answer === null && question !== "pass" && !moved) return news.length ? null : `answers “${question}”, unseen`;
  if (Object.hasOwn(GIVEN, question) && (answer === null || cardsOf(answer).length)) {
    const isGift = ([kind, , source, target]) => kind === "moved" && source === `passing ${seat}` && holderOf(target) !== null;
    const gift = question === "pass" && deal.steps.slice(scene.moves - 1).flat().find(isGift);
    return `${GIVEN[question]} ${answer === null ? "a card" : moveText(answer)}${gift ? ` to ${names[holderOf(gift[3])]}` : ""}`;
  }
  if (moved) return `plays ${moveText(answer)}${moved.target === "played" ? "" : ` to ${pileText(names, moved.target, seat)}`}`;
  if (question === "call") return `calls ${answerText(answer)}`;
  if (question === "trump" && answer !== "pass") return `chooses ${answer === "none" ? "no trump" : suitName(answer)}`;
  if (answer === "pass" || played) return Object.hasOwn(SAID, answer) ? SAID[answer] : `says ${answerText(answer)}`;
  return `answers ${answerText(answer)} to “${question}”`;
}

function movedCaption({ names }, { source, target, cards }) {
  const [giver, taker] = [giverOf(source), holderOf(target)];
  const [what, from, to] = [cardsText(cards), pileText(names, source, taker), pileText(names, target, giver)];
  if (kindOf(target) === "passing") return "";
  if (taker !== null && (giver !== null || !source)) return `${names[taker]} receives ${what}${source ? ` from ${names[giver]}` : ""}`;
  if (taker !== null) return `${names[taker]} ${STOCK.includes(source) ? `draws ${what}` : `takes ${source === "turned" ? `up ${what}` : `${what} from ${from}`}`}`;
  if (giver !== null) return `${names[giver]} ${kindOf(target) === "discards" ? `discards ${what}` : `moves ${what} to ${to}`}`;
  if (target === "turned") return `${what} ${cards.length > 1 ? "are" : "is"} turned up`;
  return `${what} ${cards.length > 1 ? "go" : "goes"}${source && source !== "turned" ? ` from ${from}` : ""} to ${to}`;
}

function changedCaption({ deal, scene, names }, { field, value, was }) {
  if (field === "turned" && value) return `${cardText(value)} is turned up`;
  if (field === "called" && value) return `Whoever holds ${cardsText(value[1])} plays with ${seatsText(names, value[0])}`;
  if (field === "sides" && value && (value.length === 2 || !scene.called)) return `It is ${value.map((side) => seatsText(names, side)).join(" against ")}`;
  if (field === "trump" && scene.moves > 0 && scene.made?.question !== "trump") return value ? `Trump is now ${suitName(value)}` : "There is no trump now";
  if (field !== "bids") return "";
  const bidder = scene.made?.question === "bid" ? scene.made.seat : null;
  const fresh = range(value.length).filter((seat) => value[seat] !== null && value[seat] !== was[seat] && seat !== bidder);
  return fresh.length > 1 ? "The bids are shown" : fresh.map((seat) => `${names[seat]} bids ${bidText(deal, value[seat])}`);
}

/** The sentences for each kind of entry, if it needs any. */
const CAPTIONS = {
  trick: ({ names }, { winner }) => `${winner === null ? "Nobody" : names[winner]} takes the trick`,
  played: ({ scene, names }, { seat, move }) => move !== scene.made?.answer && !cardsOf(move).length && `${names[seat]} says ${answerText(move)}`,
  moved: movedCaption,
  shown: ({ names }, { pile, cards }) => (holderOf(pile) === null ? `${cardsText(cards)} can be seen in ${pileText(names, pile)}` : `${names[holderOf(pile)]} shows ${cardsText(cards)}`),
  shuffled: ({ names }, { pile }) => `${(ownerOf(pile) === null ? capitalised : String)(pileText(names, pile))} is shuffled`,
  noted: ({ names }, entry) => entry.fresh && capitalised(noteText(names, entry)),
  kept: (_, { fresh }) => fresh.map((line) => capitalised(answerText(line))),
  changed: changedCaption,
};

/** What followed from the move. The table marks new cards, so many alike need no list. */
function newsCaptions(shown) {
  const { scene, names } = shown;
  const gain = (entry) => entry.kind === "moved" && holderOf(entry.target) !== null;
  const runs = [
    ["The cards change hands", 3, (entry) => gain(entry) && giverOf(entry.source) !== null],
    ["Each player draws", Math.max(3, names.length), (entry) => gain(entry) && STOCK.includes(entry.source)],
    ["Cards are shown", 3, (entry) => entry.kind === "shown"],
  ].filter(([, least, fits]) => new Set(scene.news.filter(fits).map((entry) => entry.target ?? entry.pile)).size >= least);
  const ownCards = carriedOut(scene);
  const told = scene.news.filter((entry) => entry !== ownCards);
  const sentences = told.flatMap((entry) => runs.find(([, , fits]) => fits(entry))?.[0] ?? CAPTIONS[entry.kind]?.(shown, entry));
  return [...new Set(sentences.filter(Boolean))].map((sentence) => `${sentence}.`);
}

function faultCaption({ scene, names }, fault) {
  if (fault.move < scene.moves) return fault.fatal ? "It plays the rest of the game." : "That move was made for it, after its fault.";
  return `${names[fault.seat]} has a fault here (${fault.kind})${fault.message ? `: ${fault.message}` : "."}`;
}

function caption(shown) {
  const { deal, scene, names, viewer } = shown;
  if (deal.omitted) return "Only the end of this deal is in this page.";
  const { made, moves } = scene;
  const news = newsCaptions(shown);
  const move = made && moveCaption(shown, news);
  const takers = range(names.length).filter((seat) => scene.points?.[seat] > 0);
  return [
    !moves && `${names[deal.dealer]} deals.`,
    move && `${scene.standIns.includes(made.seat) ? "A stand-in for " : ""}${names[made.seat]} ${move}.`,
    moves > 0 && !made && !news.length && `A move is made that ${names[viewer]} does not see.`,
    ...news,
    scene.ended && takers.length === 1 && `${names[takers[0]]} has taken every counting card.`,
    ...scene.faults.map((fault) => faultCaption(shown, fault)),
  ].filter(Boolean).join(" ");
}
