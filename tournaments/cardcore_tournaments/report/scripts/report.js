// Connects the report's chosen bot, and the overview switch of its matrix, to the address.
let chosenRank = null;
const chosenBot = () => data.bots[(chosenRank ?? 1) - 1];

function chooseBot(rank) {
  // Drawing the same bot again would close what the reader has opened.
  if (rank === chosenRank && byId("bot").hasChildNodes()) return;
  chosenRank = rank;
  byId("bot-choice").value = chosenBot().rank;
  drawBot(chosenBot());
  drawCurve(chosenBot());
}

function setOverview(on) {
  byId("overview").checked = on;
  byId("grid").classList.toggle("overview", on);
}

addressParts.push(
  {
    keys: ["bot"],
    section: "bots",
    read: (params) => chooseBot(numberIn(params, "bot", 1, data.bots.length, null)),
    write: () => ({ bot: chosenRank }),
  },
  {
    keys: ["overview"],
    section: "matrix",
    read: (params) => setOverview(params.has("overview")),
    write: () => ({ overview: byId("overview").checked ? 1 : null }),
  },
);

const shortBots = shortNames(data.bots.map((bot) => bot.name));
show("bot-choice", data.bots.map((bot, row) => option(bot.rank, `${bot.rank}. ${isolate(shortBots[row])}`)));
byId("bot-choice").onchange = ({ target }) => {
  chooseBot(Number(target.value));
  remember("bots");
};
byId("overview").onchange = ({ target }) => {
  setOverview(target.checked);
  remember("matrix");
};
addEventListener("resize", () => drawCurve(chosenBot()));
drawMatrix();
