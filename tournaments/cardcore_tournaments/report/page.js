// Wires the page together, and follows links within it.
let chosenBot = data.bots[0];

function chooseBot(rank) {
  chosenBot = data.bots[rank - 1] ?? chosenBot;
  byId("bot-choice").value = chosenBot.rank;
  drawBot(chosenBot);
  drawCurve(chosenBot);
}

async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const number = (key) => Number(link.get(key));
  if (link.has("bot")) {
    chooseBot(number("bot"));
    byId("bots").scrollIntoView();
  } else if (link.has("game")) {
    const game = Math.trunc(number("game"));
    await go({ game, deal: number("deal") - 1, move: number("move"), seat: link.has("seat") ? number("seat") : null }, false);
    byId("replay").scrollIntoView();
  }
}

byId("theme").onclick = () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
};
show("bot-choice", data.bots.map((bot) => option(bot.rank, `${bot.rank}. ${bot.name}`)));
byId("bot-choice").onchange = ({ target }) => chooseBot(Number(target.value));
addEventListener("resize", () => drawCurve(chosenBot));
addEventListener("hashchange", followLink);
// A link to where the address already points raises no event.
document.addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followLink());
chooseBot(1);
drawMatrix();
startViewer().then(followLink).then(() => document.body.classList.add("ready"));
