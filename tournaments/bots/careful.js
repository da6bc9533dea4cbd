// A bot in JavaScript: cardcore run --bot "cmd:node careful.js" --bot greedy
// It bids one trick for each ace, and plays high until it has made its bid.
// In a game with combinations, it plays as many cards as it can.
const readline = require("node:readline");

// A card is a string such as "TH" or, outside the standard deck, "red-15".
const rank = (card) => Number(card.split("-")[1] ?? 2 + "23456789TJQKA".indexOf(card[0]));

function decide(question, view) {
  if (view.combinations.length) {
    const best = [...view.combinations].sort((a, b) => b.cards.length - a.cards.length || a.rank - b.rank);
    return best[0].cards.length ? best[0].move : view.legal[0];
  }
  if (question === "bid") {
    const aces = view.hand.filter((card) => card[0] === "A").length;
    return view.legal.includes(aces) ? aces : view.legal[0];
  }
  if (question === "play") {
    const cards = [...view.legal].sort((a, b) => rank(String(a)) - rank(String(b)));
    return view.won[view.seat] < view.bids[view.seat] ? cards.at(-1) : cards[0];
  }
  return view.legal[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, question, view } = JSON.parse(line);
  if (type === "start") console.log(JSON.stringify({ id, protocol: 1, many_games: true }));
  if (type === "game_ended") console.log(JSON.stringify({ id }));
  if (type === "ask") console.log(JSON.stringify({ id, move: decide(question, view) }));
});
