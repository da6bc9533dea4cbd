// Describes the latest move in words. table.js explains the argument `shown`.
const GIVEN = { pass: "passes", discard: "discards", tribute: "gives up", return: "gives back", pick: "picks" };
// In the sentences that the Python module `captions` writes, a private-use character stands for each seat.
const seatSign = (seat) => String.fromCharCode(0xe000 + seat);
const withNames = (text, names) => text.replace(/[\ue000-\ue0ff]/g, (sign) => isolate(names[sign.charCodeAt(0) - 0xe000] ?? sign));
const MOST_NAMED = 8;

/** Name the known cards and count the rest. A long list is only counted, since the table shows its cards. */
function cardsText(cards) {
  const known = cards.length > MOST_NAMED ? [] : cards.filter(Boolean);
  const rest = cards.length - known.length;
  return [known.map(cardText).join(" "), rest > 0 && counted(rest, "card")].filter(Boolean).join(" and ");
}

/** Write a score. Where the lowest total wins, it is written as penalty points, since a plus sign would read as a gain. */
const scoreText = (event, score) => (event.lowestWins && score > 0 ? counted(score, "penalty point") : signed(score));
const bidText = (deal, bid) => (deal.nil && `${bid}` === "0" ? "nil" : answerText(`${bid}`));
const capitalised = (text) => text.replace(/^./u, (letter) => letter.toUpperCase());
const listing = (items) => new Intl.ListFormat("en-GB").format(items);
const seatsText = (names, seats) => listing(seats.map((seat) => isolate(names[seat])));
const noteText = (names, { line, open, to }) => answerText(line) + (open ? "" : to ? ` (told to ${seatsText(names, to) || "nobody"})` : " (in private)");

function adjustmentsText(event, deal, seat) {
  const parts = deal.adjustments.filter(([, added]) => added[seat]).map(([name, added]) => `${scoreText(event, added[seat])} for ${isolate(name)}`);
  return parts.length ? `, including ${parts.join(" and ")}` : "";
}

/** Describe a move that has no `said` entry: a card played to a trick, or an answer that the viewer did not see. */
function moveCaption({ made, said }) {
  const seat = seatSign(made.seat);
  if (made.kind === "card") return `${seat} plays ${made.answer}${made.owner === made.seat ? "" : ` for ${seatSign(made.owner)}`}.`;
  if (made.answer !== null || (made.question !== "pass" && said.startsWith(seat))) return false;
  return `${seat} ${made.question === "bid" ? "makes a sealed bid" : `${GIVEN[made.question]} a card`}.`;
}

/** Describe what no `said` entry does: who takes a trick, a card that is turned down, and a secret partner who becomes known. */
function newsCaption(scene, entry) {
  const { kind, winner, field, value } = entry;
  if (turnsDown(scene, entry)) return `${scene.piles.get("turned").at(-1)} is turned down.`;
  if (kind === "trick") return `${winner === null ? "Nobody" : seatSign(winner)} takes the trick.`;
  const isFound = scene.called && field === "sides" && value?.length === 2;
  return isFound && `It is ${value.map((side) => listing(side.map(seatSign))).join(" against ")}.`;
}

function faultCaption({ scene, names }, fault) {
  if (fault.move < scene.moves) return fault.fatal ? "The stand-in plays the rest of the game." : "That move was made for it after its fault.";
  return `${isolate(names[fault.seat])} has a fault here (${fault.kind})${fault.message ? `: ${isolate(fault.message)}` : "."}`;
}

/** Return the caption of the scene, as a string. */
function caption(shown) {
  const { deal, scene, names, viewer } = shown;
  if (deal.omitted) return "Only the end of this deal is in this page.";
  const { made, moves } = scene;
  const news = scene.news.map((entry) => newsCaption(scene, entry));
  const sentences = [made && moveCaption(scene), ...(made?.kind === "card" ? [...news, scene.said] : [scene.said, ...news])].filter(Boolean);
  const told = withNames(moveText(sentences.join(" ")), names);
  const takers = range(names.length).filter((seat) => scene.points?.[seat] > 0);
  return [
    !moves && `${isolate(names[deal.dealer])} deals.`,
    made && scene.standIns.includes(made.seat) && "A stand-in for",
    told || (moves > 0 && `A move is made that ${isolate(names[viewer])} does not see.`),
    scene.ended && takers.length === 1 && deal.bids.every((bid) => bid === null) && `${isolate(names[takers[0]])} has taken every counting card.`,
    ...scene.faults.map((fault) => faultCaption(shown, fault)),
  ].filter(Boolean).join(" ");
}
