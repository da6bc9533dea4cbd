// Fills the windows that open over the table, and the review at the end of a game.

function drawHistory(shown, { lastTrick }) {
  const { deal, names } = shown;
  const played = lastTrick?.seats.map((seat, place) =>
    html("figure", { class: seat === lastTrick.winner && "best" }, drawCard(lastTrick.cards[place]), html("figcaption", {}, html("bdi", {}, names[seat]), seat === lastTrick.winner && " wins")));
  const told = range(deal.steps.length + 1).map((moves) => caption({ ...shown, scene: { ...sceneAt(deal, moves, data.seat), ended: false } }));
  show(
    "history",
    deal.inTricks && [html("h3", {}, "The last trick"), played ? html("div", { class: "trick" }, played) : html("p", {}, "No trick has been finished yet.")],
    html("h3", {}, "The moves, latest first"),
    html("ol", { reversed: "" }, told.reverse().map((text) => html("li", {}, text))),
  );
}

function drawScores(shown, { sheet }) {
  if (sheet.length) drawSheet(shown);
  else show("sheet", html("p", {}, "No deal has been scored yet."));
}

function verdict(costly) {
  const [played, better] = [costly.played, costly.better].map((choice) => choiceText(costly.deal, costly.question, choice));
  const step = costly.question === "play" ? `trick ${costly.tricks + 1}` : costly.question;
  const when = `Deal ${costly.number + 1}${costly.deal.inTricks ? `, ${step}` : ""}`;
  return `${when}: you chose ${played}, but ${better} was better by about ${costly.cost.toFixed(1)} points.`;
}

function reviewText({ pending, text, moves }) {
  if (pending) return "The search bot is going through your moves…";
  if (text) return text;
  if (!moves.length) return "The search bot found no move of yours that clearly cost points.";
  return "These moves cost most, judged from what you could see. Tap one to see the table at that moment.";
}

/** Show one costly move, with both moves marked in the hand. */
function drawCostly(shown, leave) {
  const { played, better } = shown.costly;
  show("prompt", verdict(shown.costly));
  show("advice", played.inHand && better.inHand && "Your move has a dashed outline, and the better one a solid outline.");
  show("choices", button("back", leave, {}, "Back to the review"));
  drawIdleHand(shown, (card) => [played.cards.includes(card) && "chosen", better.cards.includes(card) && "advised"].filter(Boolean).join(" "));
}
