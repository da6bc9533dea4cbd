// Draws playing cards as SVG, so that they look the same on every system.
const [RED, BLACK] = ["#c4202e", "#1b1b1f"];
const SUITS = {
  S: { name: "spades", sign: "♠", ink: BLACK, path: "M0-10C3-5 9-2 9 3C9 7 3 8 1 4C1 7 2 9 4 10H-4C-2 9-1 7-1 4C-3 8-9 7-9 3C-9-2-3-5 0-10Z" },
  H: { name: "hearts", sign: "♥", ink: RED, path: "M0 10C-3 5-9 1-9-4C-9-10-2-11 0-5C2-11 9-10 9-4C9 1 3 5 0 10Z" },
  D: { name: "diamonds", sign: "♦", ink: RED, path: "M0-10Q3-4 8 0Q3 4 0 10Q-3 4-8 0Q-3-4 0-10Z" },
  C: { name: "clubs", sign: "♣", ink: BLACK, path: "M-2-2A4.5 4.5 0 1 1 2-2A4.5 4.5 0 1 1 1 4C1 7 2 9 4 10H-4C-2 9-1 7-1 4A4.5 4.5 0 1 1-2-2Z" },
};
// A suit that a game defines gets the ink and the mark that it is named after, or else the least used ones.
const INKS = {
  blue: "#1f56c4", green: "#1d7a3c", orange: "#d45d00", purple: "#7a33b0", yellow: "#a88400", teal: "#00808a", pink: "#d43a8e",
  brown: "#7a4a22", grey: "#666b73", navy: "#1c2a6b", lime: "#619400", cyan: "#0a8fcf", maroon: "#7a1230", olive: "#666314", red: RED, black: BLACK,
};
const SAME_INK = { gray: "grey", silver: "grey", white: "grey", gold: "yellow", violet: "purple", magenta: "pink", indigo: "navy" };
const MARKS = {
  circle: "M0-8A8 8 0 1 1 0 8A8 8 0 1 1 0-8Z",
  triangle: "M0-9L9 8H-9Z",
  square: "M-7-7H7V7H-7Z",
  star: "M0-10L2.8-3.3H10L4.4 1.1L6.1 8.3L0 4.4L-6.1 8.3L-4.4 1.1L-10-3.3H-2.8Z",
  moon: "M6-8A9.2 9.2 0 1 0 6 8A8.4 8.4 0 0 1 6-8Z",
  cross: "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z",
  drop: "M0-10Q7-1 7 3A7 7 0 0 1-7 3Q-7-1 0-10Z",
  bolt: "M4-10L-8 2H-1L-4 10L8-2H1Z",
  ring: "M0-9A9 9 0 1 1 0 9A9 9 0 1 1 0-9ZM0-5A5 5 0 1 0 0 5A5 5 0 1 0 0-5Z",
  shield: "M-8-8H8V0Q8 6 0 10Q-8 6-8 0Z",
  crown: "M-8 7L-10-7L-4-1L0-9L4-1L10-7L8 7Z",
  leaf: "M-8 9Q-11-8 8-9Q11 8-8 9Z",
  cup: "M-8-9H8Q8 1 1.5 2V7H6V9H-6V7H-1.5V2Q-8 1-8-9Z",
  sword: "M0-11L2.5-7V3H7V6H1.5V10H-1.5V6H-7V3H-2.5V-7Z",
  arrow: "M0-10L9 0H3V9H-3V0H-9Z",
  flag: "M-7-10L9-4L-4 2V10H-7Z",
  hourglass: "M-8-9H8L1.5 0L8 9H-8L-1.5 0Z",
};
const SAME_MARK = { coin: "ring", leave: "leaf", crosse: "cross" };
const COURTS = {
  K: "M-13 8L-16-8L-7-1L0-13L7-1L16-8L13 8Z",
  Q: "M-12 8L-15-4L-9 1L-6-9L-2 0L0-12L2 0L6-9L9 1L15-4L12 8Z",
  J: "M-13 8Q-14-6 0-6L11-14L8-4Q14 0 13 8Z",
};
const SPECIAL_INKS = { WIZARD: "#27479e", JESTER: "#1d7347", JOKER: "#71339c", REDJOKER: RED, BLACKJOKER: BLACK };

// For each rank, the rows that have a pair of pips and the rows that have one in the middle. Rows run from -1 at the top to 1 at the bottom.
const PIPS = {
  2: [[], [-1, 1]], 3: [[], [-1, 0, 1]], 4: [[-1, 1], []], 5: [[-1, 1], [0]], 6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]], 8: [[-1, 0, 1], [-0.5, 0.5]], 9: [[-1, -0.33, 0.33, 1], [0]],
  10: [[-1, -0.33, 0.33, 1], [-0.67, 0.67]],
};

const CARD = String.raw`[2-9TJQKA][SHDC]|\p{L}[\p{L}\p{M}]*-\d\d?|\p{Lu}{3,}`;
const painted = new Map();
const suits = new Map(Object.entries(SUITS));
const specials = new Map();
let currentDeck = null;

/** Draw cards as this deck prints them from now on. With null, each card is drawn from its text alone. */
function useDeck(deck) {
  if (deck === currentDeck) return;
  currentDeck = deck;
  painted.clear();
  for (const name of suits.keys()) if (!Object.hasOwn(SUITS, name)) suits.delete(name);
  addSuits(deck?.suits ?? []);
  specials.clear();
  deck?.specials.forEach(lookOf);
}

/** Return the ink and the mark of a card with no suit: the ones that it is named after, or else the least used. */
function lookOf(card) {
  if (!specials.has(card)) {
    const known = Object.hasOwn(SPECIAL_INKS, card);
    const look = known ? { ink: SPECIAL_INKS[card], path: MARKS.star } : {};
    const others = [...[...suits.values()].filter((suit) => !suit.sign), ...specials.values(), ...specials.values()];
    for (const [key, table] of [["ink", INKS], ["path", MARKS]]) {
      const uses = (value) => others.filter((other) => other[key] === value).length;
      const namesake = Object.entries(table).find(([word]) => card.toLowerCase().endsWith(word))?.[1];
      look[key] ??= namesake && !uses(namesake) ? namesake : Object.values(table).sort((a, b) => uses(a) - uses(b))[0];
    }
    specials.set(card, look);
  }
  return specials.get(card);
}

function addSuits(names) {
  const added = names.filter((name) => !suits.has(name)).map((name) => ({ name }));
  const namesake = (table, synonyms, word) => new Map(Object.entries(table)).get(Object.hasOwn(synonyms, word) ? synonyms[word] : word);
  for (const suit of added) {
    suits.set(suit.name, Object.assign(suit, { ink: namesake(INKS, SAME_INK, suit.name), path: namesake(MARKS, SAME_MARK, suit.name.replace(/s$/, "")) }));
  }
  for (const [key, table] of [["ink", INKS], ["path", MARKS]]) {
    const uses = (value) => [...suits.values()].filter((suit) => suit[key] === value && !suit.sign).length;
    for (const suit of added) suit[key] ??= Object.values(table).sort((a, b) => uses(a) - uses(b))[0];
  }
}

/** Return a card's suit and printed rank, or undefined for a card that has neither. */
function faceOf(card) {
  const [, rank, letter] = card.match(/^([2-9TJQKA])([SHDC])$/) ?? [];
  const [, word, number] = card.match(/^(.+)-(\d+)$/) ?? [];
  const spelt = letter ? [letter, rank.replace("T", "10")] : [Object.keys(SUITS).find((key) => SUITS[key].name === word) ?? word, number];
  const [name, printed] = currentDeck?.faces[card] ?? spelt;
  if (!name) return undefined;
  addSuits([name]);
  // A plugin may give a suit and a rank to a card whose text is only a name.
  return { suit: suits.get(name), rank: printed, special: !letter && !word };
}

const isCard = (word) => new RegExp(`^(${CARD})$`, "u").test(word) || Object.hasOwn(currentDeck?.faces ?? {}, word) || specials.has(word);

function cardText(card) {
  const { suit, rank, special } = faceOf(card) ?? { special: true };
  if (special) return card.toLowerCase().replace(/(?<=.)joker$/, " joker");
  return suit.sign ? `${rank}${suit.sign}\ufe0e` : isolate(`${suit.name}-${rank}`);
}

/** Return an element with a card's text in the colour of its suit. */
function inkedCard(card) {
  const { ink } = faceOf(card)?.suit ?? lookOf(card);
  return html("span", ink === BLACK ? {} : { class: "inked", style: `--suit:${ink}` }, cardText(card));
}

const CARD_IN_TEXT = new RegExp(String.raw`(?<![\p{L}\p{M}\d])(?:${CARD})(?![\p{L}\p{M}\d])`, "gu");
const moveText = (move) => move.replace(CARD_IN_TEXT, cardText).replace(/\bT\b/g, "10");
const suitName = (suit) => suits.get(suit)?.name ?? suit;
/** Write out an answer that may end in a suit's letter, as a joker's call does. */
const answerText = (answer) => moveText(answer).replace(/\b[SHDC]$/, suitName);

/** Return a suit's sign or mark, if any card has that suit, followed by its name. */
function suitLabel(name) {
  const suit = suits.get(name);
  const mark = () => svg("svg", { class: "suit-mark", viewBox: "-13 -13 26 26", fill: suit.ink, "aria-hidden": "true" }, pip(suit, 0, 0, 1));
  return [suit && (suit.sign ? `${suit.sign}\ufe0e ` : mark()), suitName(name)];
}

function pip(suit, x, y, size, upright = true) {
  return svg("path", { d: suit.path, transform: `translate(${x} ${y}) scale(${size} ${upright ? size : -size})` });
}

const bothWays = (make) => [svg("g", {}, make()), svg("g", { transform: "rotate(180)" }, make())];

function face(card) {
  const { suit, rank, special } = faceOf(card) ?? {};
  if (!suit) {
    const letter = (text, place) => svg("text", { class: "index", x: -24, y: -34 + 11.5 * place, "font-size": 13 }, text);
    const name = card.match(/^(?:RED|BLACK)(JOKER)$/)?.[1] ?? card;
    // Only the edge of a card shows in a fan, so the whole name must fit there, as a column of letters or else on its side.
    const sideways = () => svg("text", { class: "index", transform: "rotate(90)", y: 28.5, "font-size": 13, textLength: name.length > 9 && 86, lengthAdjust: "spacingAndGlyphs" }, name);
    return [bothWays(() => ([...name].length > 7 ? sideways() : [...name].map(letter))), pip(lookOf(card), 0, 0, 1.5)];
  }
  const text = (words, y, size, most, x = 0) =>
    svg("text", { class: "index", x, y, "font-size": size, textLength: words.length * size * 0.55 > most && most, lengthAdjust: "spacingAndGlyphs" }, words);
  const corners = bothWays(() => [text(rank, -29, 20, 18, -23.5), pip(suit, -23.5, -17, 0.8)]);
  // Readers do not know the mark of a suit that a game defines, so the suit's name is printed too.
  if (special || !suit.sign) return [corners, pip(suit, 0, -14, 1.15), text(special ? cardText(card) : suit.name, 8, 11, 56)];
  if (rank === "A") return [corners, pip(suit, 0, 0, 1.7)];
  if (COURTS[rank]) {
    const figure = () => [
      svg("path", { d: "M-13 0Q-13-12 0-12Q13-12 13 0Z" }),
      svg("circle", { cy: -18, r: 7, fill: "#f6dcb8", stroke: "#7a5a12", "stroke-width": 0.7 }),
      svg("path", { d: COURTS[rank], fill: "#dba821", stroke: "#7a5a12", transform: "translate(0 -27) scale(.6)" }),
    ];
    const frame = svg("rect", { x: -13.5, y: -38, width: 27, height: 76, rx: 2, fill: "#fbf1d4", stroke: "#c9a544" });
    return [corners, frame, bothWays(figure), svg("g", { fill: "#fff" }, pip(suit, 0, 0, 0.75))];
  }
  if (!PIPS[rank]) return [corners, pip(suit, 0, -12, 1.15), text(rank, 22, 22, 26)];
  const [pairs, singles] = PIPS[rank];
  const at = (x, row) => pip(suit, x, 28 * row, 0.6, row <= 0);
  return [corners, pairs.flatMap((row) => [at(-8.5, row), at(8.5, row)]), singles.map((row) => at(0, row))];
}

function back() {
  const lattice = range(15).map((n) => pip(SUITS.D, ((n % 3) - 1) * 16, (Math.floor(n / 3) - 2) * 16, 0.8));
  return [svg("rect", { x: -30, y: -44, width: 60, height: 88, rx: 4, fill: "#8e2433" }), svg("g", { fill: "#b9505d" }, lattice)];
}

function paint(card) {
  const { suit, rank, special } = (card && faceOf(card)) || {};
  const label = !card ? "a hidden card" : suit ? `${special ? `${cardText(card)}, ` : ""}${rank} of ${suit.name}` : cardText(card);
  const ink = !card ? "none" : (suit ?? lookOf(card)).ink;
  return svg(
    "svg",
    { class: "card", viewBox: "-35 -49 70 98", role: "img", "aria-label": label, "data-card": card, fill: ink },
    svg("rect", { x: -34.5, y: -48.5, width: 69, height: 97, rx: 6, fill: "#fffefa", stroke: "#b9b6aa" }),
    card ? face(card) : back(),
  );
}

/** Draw a card, or the back of one if `card` is null. `mark` is an optional CSS class for it. */
function drawCard(card, mark) {
  if (!painted.has(card)) painted.set(card, paint(card));
  const copy = painted.get(card).cloneNode(true);
  if (mark) copy.classList.add(mark);
  return copy;
}
