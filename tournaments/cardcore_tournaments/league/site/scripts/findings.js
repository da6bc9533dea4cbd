// Lists an entrant's faults and its most costly kinds of mistake, and marks each mistake in its replay.
// All of it is the reader's own, so none of it is ever covered.
function drawMistake({ kind, count, priced, mean, judge, at, made, better, cost }) {
  useDeck(eventNamed(at.event).deck);
  const often = `Your bot did this ${counted(count, "time")} in ${counted(priced, "decision")} of ${isolate(at.event)}, at an estimated ${mean.toFixed(1)} points each.`;
  return html("li", {},
    html("b", {}, `${kind}. `), often,
    html("div", {}, "An example: ", replayLink(at), "."),
    `It chose ${choiceText(made)}, where ${judge} prefers ${choiceText(better)}, by ${cost.toFixed(1)} points.`);
}

const choiceText = (move) => (move === "none" ? "no trump" : answerText(move));
// What follows "as" names the cards that wild cards stand for, which are not in the hand.
const cardsNamedBy = (move) => move.split(" as ")[0].match(CARD_IN_TEXT) ?? [];

/** Return the advice that the table shows just before a mistake is made. */
function adviceOn({ kind, judge, at, made, better, cost }, { deal, scene }) {
  const text = (move) => (move === "pass" ? "to pass" : scene.next?.question === "bid" ? `to bid ${bidText(deal, move)}` : choiceText(move));
  const sign = (verdict) => svg("svg", { viewBox: "-11 -11 22 22", "aria-hidden": "true" }, verdictSign(verdict));
  const element = html("div", { class: "advice", role: "note" },
    html("div", {}, html("b", {}, kind)),
    html("span", {}, sign("made"), "Your bot chose ", html("b", {}, text(made)), "."), " ",
    html("span", {}, sign("better"), "The bot ", html("code", {}, judge), " prefers ", html("b", {}, text(better)), `, by ${cost.toFixed(1)} points.`));
  // A seat may choose a card from another seat's hand, as the declarer does from the dummy.
  return { seat: scene.next?.owner ?? at.seat, made: cardsNamedBy(made), better: cardsNamedBy(better), element };
}

if (data.faults.length) show("fault-list", drawFaults(data.faults, howToReproduce, true));
if (data.mistakes.length) show("mistake-list", data.mistakes.map(drawMistake));
adviceOnMoves.push(...data.mistakes.map((mistake) => ({ at: mistake.at, draw: (shown) => adviceOn(mistake, shown) })));
