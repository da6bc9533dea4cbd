() => {
  // Lists what a reader could not read. Only the head-to-head matrix may scroll sideways.
  const found = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) found.push("the page scrolls sideways");
  for (const element of all("nav .wrap, .panel:not(#grid), #felt, .plate, th, td, dd, h1, h3")) {
    if (element.clientWidth && element.scrollWidth > element.clientWidth + 1) found.push(`cut off: ${element.textContent.slice(0, 60)}`);
  }
  for (const element of all(".figure-table")) {
    if (element.scrollHeight > element.clientHeight + 1) found.push("rows are hidden");
  }
  for (const names of ["#sheet thead th", ".plate b", "#grid tbody th", "#grid thead th", ".legend span", "#seat-choice option"]) {
    const texts = all(names).map((element) => element.textContent);
    if (new Set(texts).size < texts.length) found.push(`alike: ${texts}`);
  }
  const boxes = all(".plate, .hand, .laid .fan, .laid .chip, .pile .fan, .pile .chip").map((element) => [element, element.getBoundingClientRect()]);
  boxes.forEach(([first, a], number) => {
    if (a.left < 0 || a.right > width) found.push(`off the screen: ${first.className}`);
    for (const [second, b] of boxes.slice(0, number)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1) found.push(`${first.className} covers ${second.className}`);
    }
  });
  // A right-to-left name that is not isolated pulls the number after it out of order.
  const leftOf = (node, at) => {
    const range = new Range();
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    return range.getBoundingClientRect().left;
  };
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    for (const { index } of node.data.matchAll(/[−+]\d/g)) {
      if (leftOf(node, index) > leftOf(node, index + 1) && leftOf(node, index) < leftOf(node, index + 1) + 50) found.push(`backwards: ${node.data}`);
    }
  }
  return found;
}
