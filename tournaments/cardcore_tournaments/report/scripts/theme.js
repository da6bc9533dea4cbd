// Switches between the light and dark themes. This script runs before the page is drawn, so that the wrong theme never flashes.
{
  const root = document.documentElement.dataset;
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      // A browser may refuse storage to a local file. The choice then lasts until the page is closed.
    }
  };
  const kept = withStorage((storage) => storage.getItem("cardcore-theme"));
  if (kept) root.theme = kept;
  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem("cardcore-theme", root.theme));
  });
}
