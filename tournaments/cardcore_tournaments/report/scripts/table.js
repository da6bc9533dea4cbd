// Draws the card table in `#felt`. What a seat has played lies inside that seat's box, so no card can cover another seat's.
//
// The drawing functions take a `shown`, which has the `event`, `game` and `deal` from the page's data, the `scene`, the seat
// `viewer` (null for all hands open), the seats' short `names` and `fullNames`, and `redraw()`. It may also have `dealCount`,
// `dealLink` (see sheet.js) and `advice`: an `element` to put under the hand of `seat`, and the cards to mark as `made` and `better`.
const VERDICTS = {
  made: { label: "chosen", ink: "#b3261e", path: "M-4-4L4 4M4-4L-4 4" },
  better: { label: "better", ink: "#12803c", path: "M-5 0L-1.5 4L5-4" },
};

const pickedBy = (scene, seat) => scene.picked.filter((pick) => pick.seat === seat).map((pick) => pick.card);
const isVoid = (scene) => scene.sitting_out.length === scene.hands.length;
const sitsOut = (scene, seat) => scene.sitting_out.includes(seat) && !isVoid(scene);

/** Return the short facts that a seat's plate lists after its name. */
function seatFacts({ event, game, deal, scene, names }, seat) {
  const sides = scene.sides ?? event.sides;
  const side = sides.findIndex((seats) => seats.includes(seat));
  const pending = scene.sealed.get(seat);
  const bid = scene.bids[seat] ?? pending?.answer ?? null;
  const sealed = pending && !pending.open;
  const picked = pickedBy(scene, seat);
  const gifts = scene.gains.filter((gain) => gain.seat === seat && gain.giver !== null && gain.cards.some(Boolean));
  const early = scene.moves - (scene.gains.at(-1)?.move ?? 0) < names.length;
  return [
    scene.standIns.includes(seat) && "stand-in",
    bid === null ? sealed && "has bid" : `bid ${bidText(deal, bid)}${sealed ? ", sealed" : ""}`,
    sitsOut(scene, seat) ? "sits out" : deal.inTricks ? `took ${scene.won[seat]}` : scene.hands[seat].length > 0 && counted(scene.hands[seat].length, "card"),
    scene.points && counted(scene.points[seat], event.lowestWins ? "penalty point" : "point"),
    ...Object.keys(scene.roles).filter((role) => scene.roles[role] === seat && !scene.ended),
    ...(scene.titles?.[seat] ?? []),
    picked.length > 0 && `${Object.hasOwn(GIVEN, scene.picked[0].question) ? "gives" : "chose"} ${cardsText(picked)}`,
    ...(early ? gifts : []).map((gift) => `got ${cardsText(gift.cards)} from ${isolate(names[gift.giver])}`),
    seat === deal.dealer && "dealer",
    // A plugin's details refer to a seat only by its number.
    scene.numbered && !names[seat].endsWith(`[${seat}]`) && `seat ${seat}`,
    // While a partner is secret, a seat that seems to be alone may turn out to be on either side.
    sides.length < game.seats.length && (sides.length === 2 || !scene.called || sides[side].length > 1) && `side ${side + 1}`,
    scene.ended && `scored ${scoreText(event, deal.scores[seat])}${adjustmentsText(event, deal, seat)}`,
  ].filter(Boolean);
}

/** Draw a cross for the move that was made, or a tick for the better one, centred on the origin. */
function verdictSign(verdict, attributes = {}) {
  const { ink, path } = VERDICTS[verdict];
  return svg("g", { stroke: "#fff", "stroke-width": 2, ...attributes }, svg("circle", { r: 10, fill: ink }), svg("path", { d: path, fill: "none" }));
}

/** Mark a drawn card as part of the move that was made, of the better move, or of both. */
function markVerdicts(drawn, verdicts) {
  verdicts.forEach((verdict, number) => {
    drawn.classList.add(verdict);
    drawn.setAttribute("aria-label", `${drawn.getAttribute("aria-label")}, ${VERDICTS[verdict].label}`);
    drawn.append(verdictSign(verdict, { transform: `translate(-23 ${-57 - 21 * number})` }));
  });
  return drawn;
}

function drawHand(scene, seat, advice) {
  const unmarked = { made: [...(advice?.made ?? [])], better: [...(advice?.better ?? [])] };
  const verdicts = (card) => Object.keys(unmarked).filter((verdict) => remove(unmarked[verdict], card));
  const picked = pickedBy(scene, seat);
  const received = scene.gains.filter((gain) => gain.seat === seat && (gain.giver !== null || gain.move === scene.moves)).flatMap((gain) => gain.cards);
  const mark = (card) => card && ((remove(picked, card) && "picked") || (remove(received, card) && "received"));
  return html("div", { class: "hand fan" }, scene.hands[seat].map((card) => markVerdicts(drawCard(card, mark(card)), verdicts(card))));
}

/** Draw what lies in front of a seat: its card of the trick, or its latest combination or answer. */
function drawLaid(scene, seat) {
  const played = scene.trick.find((play) => play.seat === seat);
  const [move, meaning] = (played?.card ?? scene.laid[seat] ?? "").split(" as ");
  const cards = cardsOf(move);
  const best = played ? scene.finished && seat === scene.winners.at(-1) : cards.length > 0 && scene.to_beat?.[0] === seat;
  const labels = played
    ? [played.call && answerText(played.call).replace(`${played.card.toLowerCase()} `, ""), best && "wins", played === scene.trick[0] && !scene.finished && "led"]
    : [!cards.length && answerText(move === "none" ? "no trump" : move), best && `${scene.to_beat[1]} to beat`.trim(), meaning && `as ${moveText(meaning)}`];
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
  const plate = html("div", { class: "plate" }, html("b", {}, named(fullNames[seat])), " ", facts.flatMap((fact, n) => (n ? [" · ", fact] : [fact])));
  const advice = shown.advice?.seat === seat ? shown.advice : null;
  return html(
    "div",
    { class: `seat${scene.next?.seat === seat ? " turn" : ""}${sitsOut(scene, seat) ? " out" : ""}`, "data-seat": seat, style: `--order:${order}` },
    html("div", { class: "own" }, plate, drawHand(scene, seat, advice), advice?.element, drawPiles(shown, seat)),
    drawLaid(scene, seat),
  );
}

function trumpText(deal, { trump, next, trick, ended }) {
  if (trump) return ["Trump: ", suitLabel(trump)].flat();
  if (!deal.inTricks) return false;
  const settled = ended || trick.length > 0 || ["bid", "pass", "play"].includes(next?.question);
  return next?.question === "trump" ? "Trump to be chosen" : settled ? "No trump" : "No trump so far";
}

function drawInfo({ game, deal, dealCount, scene, names }, piles) {
  const chips = [
    `Deal ${game.deals.indexOf(deal) + 1}${dealCount ? ` of ${dealCount}` : ""}`,
    deal.cards,
    isVoid(scene) ? "Void deal" : trumpText(deal, scene),
    scene.finished && scene.winners.at(-1) === null && "Nobody takes the trick",
    scene.announcement && `Bids ${sum(scene.bids)}: ${scene.announcement}`,
    scene.called && `Called: ${cardsText(scene.called[1])}`,
    ...scene.details.map((line) => withNames(answerText(line), names)),
    ...[...scene.notes.values()].map((note) => noteText(names, note)),
  ];
  return html("div", { class: "info" }, chips.map(chip), piles);
}

function drawFelt(shown) {
  const { players, clockwise } = shown.event;
  const bottom = shown.viewer ?? 0;
  // The ring lists the seats clockwise, starting at the bottom of the screen.
  const ring = range(players).map((step) => (bottom + (clockwise ? step : players - step)) % players);
  const north = players % 2 ? 0 : 1;
  const side = (players - 1 - north) / 2;
  // On a narrow screen the seats form a list, and `--order` puts it in the order of play.
  const seats = (name, list) => html("div", { class: name }, list.map((seat) => drawSeat(shown, seat, (seat - bottom + players) % players)));
  const [piles, central] = [drawPiles(shown, null), isPlayedOnPiles(shown.deal)];
  byId("felt").classList.toggle("central", central);
  show(
    "felt",
    drawInfo(shown, !central && piles),
    seats("north", ring.slice(1 + side, players - side)),
    seats("west", ring.slice(1, 1 + side).reverse()),
    central && html("div", { class: "middle" }, piles),
    seats("east", ring.slice(players - side)),
    seats("south", [bottom]),
  );
}
