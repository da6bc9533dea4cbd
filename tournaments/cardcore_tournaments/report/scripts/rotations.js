// Shows what became of the same cards in the other games of the block.
const PARTNER_NOTE = "‡ Moves were made for the bot's partner, after a fault.";
const sideOf = (event, deal, seat) => (deal.ownSides ?? event.sides).find((side) => side.includes(seat)) ?? [seat];

/** What a seat did in a deal, such as "bid nil, took 2". It is empty for a deal without tricks. The module `deal_facts` supplies the facts. */
function resultText(deal, seat) {
  return [
    deal.contract && deal.declarers.includes(seat) && `declared ${deal.contract}`,
    deal.bids[seat] !== null && `bid ${bidText(deal, deal.bids[seat])}`,
    deal.void ? "void" : deal.satOut.includes(seat) ? "sat out" : deal.inTricks && `took ${counted(deal.won[seat], "trick")}`,
    deal.moon.includes(seat) && "shot the moon",
  ].filter(Boolean).join(", ");
}

/** The mark for a seat in whose deal moves were made for it or for its partner. */
function faultMark(event, deal, seat, viewer) {
  if (deal.movedFor.includes(seat)) return "†";
  // The mark could tell a seat who its secret partner is.
  const isSecret = viewer !== null && deal.ownSides;
  return !isSecret && sideOf(event, deal, seat).some((partner) => deal.movedFor.includes(partner)) ? "‡" : "";
}

function drawRotations({ event, block, deal, scene, viewer }) {
  const games = Object.entries(block).map(([number, game]) => [Number(number), game]);
  // The result of cards that a seat has not seen would tell it what they are.
  const unseen = viewer !== null && (scene.blind || scene.lostUnseen);
  const marks = new Set();
  const result = (same, seat) => {
    const mark = faultMark(event, same, seat, viewer);
    marks.add(mark);
    const moon = same.moon.length > 0 && !same.moon.includes(seat) ? ", as an opponent shot the moon" : "";
    const after = `${adjustmentsText(event, same, seat)}${moon}${mark && ` ${mark}`}`;
    return html("p", {}, html("small", {}, `${resultText(same, seat) || "scored"}: `), html("b", {}, scoreText(event, same.scores[seat])), html("small", {}, after));
  };
  const rows = (viewer === null ? range(event.players) : [viewer]).map((seat) => {
    const cards = unseen ? scene.hands[seat].filter(Boolean) : words(deal.dealt[seat]);
    const holding = cards.map(inkedCard);
    const cells = games.map(([number, game]) => {
      const same = game.deals[place.deal];
      const cell = (...children) => html("div", { class: number === place.game && "now" }, html("small", {}, `Game ${number}`), children);
      if (!same || same.dealt[seat] !== deal.dealt[seat]) return cell(html("p", {}, same ? "had other cards" : "had ended"));
      const href = linkTo({ ...place, game: number, move: Math.min(place.move, same.steps.length) });
      return cell(html("a", { href }, html("bdi", {}, game.short[seat])), !unseen && result(same, seat));
    });
    const rest = unseen && html("small", {}, cards.length ? "and others not seen yet" : "Not seen yet");
    return html("div", { class: "rotation" }, html("p", { class: "holding" }, holding, rest), html("div", { class: "outcomes" }, cells));
  });
  const notes = [marks.has("†") && FAULT_NOTE, marks.has("‡") && PARTNER_NOTE].filter(Boolean);
  show("rotations", rows, notes.length > 0 && html("p", { class: "note" }, notes.join(" ")));
  byId("rotations").parentNode.hidden = games.length < 2;
}
