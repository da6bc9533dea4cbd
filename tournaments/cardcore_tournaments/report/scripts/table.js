// Draws the card table. What a seat has played lies within its own box, so no card can cover another's.

function seatFacts({ event, game, deal, scene, names }, seat) {
  const sides = scene.sides ?? event.sides;
  const bid = scene.bids[seat];
  const sealed = scene.sealed.includes(seat);
  const gifts = scene.gains.filter((gain) => gain.seat === seat && gain.giver !== null && gain.cards.some(Boolean));
  const early = scene.moves - (scene.gains.at(-1)?.move ?? 0) < names.length;
  return [
    scene.standIns.includes(seat) && "stand-in",
    bid === null ? sealed && "has bid" : `bid ${bidText(deal, bid)}${sealed ? ", sealed" : ""}`,
    scene.out?.includes(seat) ? "sits out" : inTricks(deal) ? `took ${scene.won[seat]}` : scene.hands[seat].length > 0 && counted(scene.hands[seat].length, "card"),
    scene.points && counted(scene.points[seat], event.lowestWins ? "penalty point" : "point"),
    ...(scene.titles?.[seat] ?? []),
    scene.picked[seat].length > 0 && `gives ${cardsText(scene.picked[seat])}`,
    ...(early ? gifts : []).map((gift) => `got ${cardsText(gift.cards)} from ${names[gift.giver]}`),
    scene.discards[seat].length > 0 && `discarded ${cardsText(scene.discards[seat])}`,
    seat === deal.dealer && "dealer",
    // Details know a seat only by its number.
    (deal.last ?? deal.end)?.details?.length > 0 && !names[seat].endsWith(`[${seat}]`) && `seat ${seat}`,
    sides.length < game.seats.length && `side ${sides.findIndex((side) => side.includes(seat)) + 1}`,
    scene.ended && `scored ${scoreText(event, deal.scores[seat])}${adjustmentsText(event, deal, seat)}`,
  ].filter(Boolean);
}

function drawHand(scene, seat) {
  const picked = scene.picked[seat].filter(Boolean);
  const received = scene.gains.filter((gain) => gain.seat === seat && (gain.giver !== null || gain.move === scene.moves)).flatMap((gain) => gain.cards);
  const mark = (card) => card && ((remove(picked, card) && "picked") || (remove(received, card) && "received"));
  return html("div", { class: "hand fan" }, scene.hands[seat].map((card) => drawCard(card, mark(card))));
}

/** Its card of the trick, or its latest combination or word. */
function drawLaid(scene, seat) {
  const played = scene.trick.find((play) => play.seat === seat);
  const [move, meaning] = (played?.card ?? scene.open[seat] ?? "").split(" as ");
  const cards = words(move).every(isCard) ? words(move) : [];
  const best = played ? seat === scene.winner : scene.beat?.[0] === seat;
  const labels = played
    ? [played.call && answerText(played.call), best && "wins", played === scene.trick[0] && scene.winner === null && "led"]
    : [!cards.length && answerText(move === "none" ? "no trump" : move), best && [scene.beat[1], "to beat"].join(" "), meaning && `as ${moveText(meaning)}`];
  return html(
    "div",
    { class: `laid${best ? " best" : ""}${cards.length ? " played" : ""}` },
    cards.length > 0 && html("div", { class: "fan" }, cards.map((card) => drawCard(card))),
    chip(labels.filter(Boolean).join(", ")),
  );
}

function drawSeat(shown, seat, order) {
  const { scene, fullNames } = shown;
  const facts = seatFacts(shown, seat).map((fact) => html("span", {}, fact));
  return html(
    "div",
    { class: `seat${scene.turn === seat ? " turn" : ""}${scene.out?.includes(seat) ? " out" : ""}`, "data-seat": seat, style: `--order:${order}` },
    html("div", { class: "own" }, html("div", { class: "plate" }, html("b", {}, fullNames[seat]), " ", facts.flatMap((fact, n) => (n ? [" · ", fact] : [fact]))), drawHand(scene, seat)),
    drawLaid(scene, seat),
  );
}

function trumpText(deal, { trump, moves }) {
  if (trump) return ["Trump: ", suitLabel(trump)].flat();
  if (!inTricks(deal)) return false;
  const [, question, , , outside] = deal.steps[moves] ?? [];
  return question === "trump" ? "Trump to be chosen" : outside && !["bid", "pass"].includes(question) ? "No trump so far" : "No trump";
}

function drawInfo({ game, deal, scene }) {
  const pile = (label, ...cards) => html("div", { class: "pile" }, html("div", { class: "fan" }, cards), chip(label));
  const under = words(scene.under);
  const chips = [
    `Deal ${game.deals.indexOf(deal) + 1} of ${game.deals.length}`,
    deal.cards,
    trumpText(deal, scene),
    scene.call && `Bids ${sum(scene.bids)}: ${scene.call}`,
    ...(scene.details ?? []),
  ];
  return html(
    "div",
    { class: "info" },
    scene.stock > 0 && pile(`Stock: ${counted(scene.stock, "card")}`, under.map((card) => drawCard(card)), scene.stock > under.length && drawCard(null)),
    scene.turned && !under.includes(scene.turned) && pile("Turned", drawCard(scene.turned)),
    chips.map(chip),
  );
}

function drawFelt(shown) {
  const { players, clockwise } = shown.event;
  const bottom = shown.viewer ?? 0;
  // From the bottom of the screen, clockwise.
  const ring = range(players).map((step) => (bottom + (clockwise ? step : players - step)) % players);
  const north = players % 2 ? 0 : 1;
  const side = (players - 1 - north) / 2;
  // On a narrow screen the seats are a list, in the order of play.
  const seats = (name, list) => html("div", { class: name }, list.map((seat) => drawSeat(shown, seat, (seat - bottom + players) % players)));
  show(
    "felt",
    drawInfo(shown),
    seats("north", ring.slice(1 + side, players - side)),
    seats("west", ring.slice(1, 1 + side).reverse()),
    seats("east", ring.slice(players - side)),
    seats("south", [bottom]),
  );
}
