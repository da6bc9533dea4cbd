// Tells a student how to reproduce a fault, and offers the files that the command needs.
function downloadLink(name, content) {
  if (content === undefined) return `${name} (ask your teacher for this plugin file)`;
  return html("a", { download: name, href: `data:application/octet-stream;base64,${content}` }, name);
}

function howToReproduce({ file, plugins, command }) {
  const links = [downloadLink(file.name, file.content), ...plugins.map((name) => downloadLink(name, data.plugins[name]))];
  return html("div", { class: "reproducing" },
    "To reproduce it, save ", links.flatMap((link, number) => [number ? " and " : "", link]),
    ` under ${links.length > 1 ? "these names" : "this name"} in the folder of your hand-in, and run this command there:`,
    html("pre", {}, command),
    html("small", {},
      "Run it again to try a fix, or add --pdb to open the debugger. For a zip on Windows or macOS, which have no sandbox, run: ",
      html("code", {}, `${command} --isolation process`)));
}
