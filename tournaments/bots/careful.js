// A bot in JavaScript: cardcore run --bot "cmd:node careful.js" --bot greedy
// It bids its aces, and plays high until it has its tricks.
const readline = require("node:readline");

const rank = (card) => "23456789TJQKA".indexOf(card[0]);

function decide(question, view) {
  if (question === "bid") {
    const aces = view.hand.filter((card) => card[0] === "A").length;
    return view.legal.includes(aces) ? aces : view.legal[0];
  }
  if (question === "play") {
    const cards = [...view.legal].sort((a, b) => rank(a) - rank(b));
    return view.won[view.seat] < view.bids[view.seat] ? cards.at(-1) : cards[0];
  }
  return view.legal[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, question, view } = JSON.parse(line);
  if (type === "start") console.log(JSON.stringify({ id, protocol: 1 }));
  if (type === "ask") console.log(JSON.stringify({ id, move: decide(question, view) }));
});
