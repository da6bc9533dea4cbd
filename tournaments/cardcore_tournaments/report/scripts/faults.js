// Lists a bot's faults, each with a link to its replay and a way to reproduce it.

/** Draw the faults. `howToReproduce(fault)` returns the instructions. With `own`, the reader wrote the bot, so nothing is ever covered. */
function drawFaults(faults, howToReproduce, own = false) {
  return faults.map((fault, number) => {
    const evidence = [
      html("p", {}, fault.message),
      fault.traceback && html("pre", {}, fault.traceback),
      fault.output && html("div", {}, "The bot's last output:", html("pre", {}, fault.output)),
    ];
    return html("details", { open: number === 0 && "" },
      html("summary", {}, html("b", {}, fault.kind), ` in ${gameName(fault, "game")}, deal ${fault.deal + 1}`),
      own ? evidence : secret(fault, ...evidence),
      replayLink(fault), ". ", howToReproduce(fault));
  });
}
