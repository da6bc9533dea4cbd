// Draws the piles other than hands. The reader can spread out one pile at a time to see all its cards.
const BUILT_IN = ["turned", "under stock", "stock", "aside", "removed", "taken", "played"];
// The latest cards of these piles lie in front of the seats, so the rest are shown only on request.
const CLOSED = ["taken", "played"];
const [MOST_ON_TABLE, MOST_AT_SEAT, TOP_CARDS] = [8, 15, 3];
let spreadPile = null;

/** Say which seats know a pile, if all hands are open and some seat does not know it. */
function knowersText({ deal, scene, names, viewer }, pile) {
  if (viewer !== null || CLOSED.includes(pile) || !scene.piles.get(pile).some(Boolean)) return false;
  const known = (piles) => piles.get(pile).filter(Boolean).length;
  const seats = range(names.length).filter((seat) => known(sceneAt(deal, scene.moves, seat).piles) >= known(scene.piles));
  return seats.length < names.length && (seats.length ? `known to ${seatsText(names, seats)}` : "face down");
}

/** Draw a turned card that every seat has refused as trump. It lies face down, and is named because all have seen it. */
const drawTurnedDown = (cards) =>
  html("div", { class: "pile", "data-pile": "turned" }, html("div", { class: "fan squared" }, cards.map(() => drawCard(null))), chip(`Turned down: ${cardsText(cards)}`));

function drawPile(shown, pile) {
  const cards = shown.scene.piles.get(pile);
  if (pile === "turned" && shown.scene.turnedDown) return drawTurnedDown(cards);
  const spread = pile === spreadPile;
  const long = cards.some(Boolean) && (cards.length > (ownerOf(pile) === null ? MOST_ON_TABLE : MOST_AT_SEAT) || CLOSED.includes(pile));
  const count = !cards.some(Boolean) ? TOP_CARDS : !long || spread ? cards.length : CLOSED.includes(pile) ? 0 : TOP_CARDS;
  const name = isolate(capitalised(kindOf(pile)));
  const uncounted = (pile === "stock" && !shown.deal.countsStock) || (cards.length === 1 && cards[0] && !long);
  const label = [uncounted ? name : `${name}: ${cards.length ? counted(cards.length, "card") : "empty"}`, knowersText(shown, pile)].filter(Boolean).join(", ");
  const button = html("button", { type: "button", class: "chip", "aria-expanded": `${spread}`, title: "Show or hide all the cards of this pile" }, label);
  button.onclick = () => {
    spreadPile = spread ? null : pile;
    shown.redraw();
    byId("stage").focus({ preventScroll: true });
  };
  // The top card is drawn last, so that it lies on top.
  const fan = html("div", { class: `fan${cards.some(Boolean) ? "" : " squared"}` }, cards.slice(0, count).reverse().map((card) => drawCard(card)));
  return html("div", { class: "pile", "data-pile": pile }, count + !cards.length > 0 && fan, long ? button : chip(label));
}

/** Draw two piles as pairs: each card of the upper one lies across a card of the lower one. */
function drawPairs({ scene }, lower, upper) {
  const layer = (pile) => {
    const cards = scene.piles.get(pile) ?? [];
    const drawn = html("div", { class: "layer" }, [...cards].reverse().map((card) => drawCard(card)));
    return html("div", { class: "pile", "data-pile": pile }, drawn, chip(`${isolate(capitalised(pile))}: ${cards.length ? counted(cards.length, "card") : "empty"}`));
  };
  return html("div", { class: "pairs" }, layer(lower), layer(upper));
}

/** Draw the piles of a seat, or those of the table if `seat` is null. In a game without tricks, the game's own piles keep their place on the table while empty. */
function drawPiles(shown, seat) {
  const { piles } = shown.scene;
  const own = (pile) => seat === null && !BUILT_IN.includes(pile);
  const place = (pile) => (own(pile) ? BUILT_IN.indexOf("stock") + 0.5 : BUILT_IN.indexOf(pile));
  const drawn = [...piles.keys()].filter((pile) => ownerOf(pile) === seat && holderOf(pile) === null && (piles.get(pile).length > 0 || (own(pile) && !shown.deal.inTricks)));
  const pairs = seat === null ? Object.entries(shown.deal.covers) : [];
  const single = drawn.filter((pile) => !pairs.flat().includes(pile)).sort((a, b) => place(a) - place(b));
  const all = [...single.map((pile) => drawPile(shown, pile)), ...pairs.map((pair) => drawPairs(shown, ...pair))];
  return all.length > 0 && html("div", { class: "piles" }, all);
}

/** Return whether a deal is played on the game's own piles, which then lie in the middle of the table. */
const isPlayedOnPiles = (deal) =>
  !deal.inTricks && deal.steps.flat().some(([kind, , , target]) => kind === "moved" && ownerOf(target) === null && !BUILT_IN.includes(target));
