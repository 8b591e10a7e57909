// Plays one search, or several side by side on one clock.
const runs = data.runs.map((run) => {
  const panel = byId("run").content.cloneNode(true), [counts, list] = panel.querySelectorAll("p");
  const board = newBoard(panel.querySelector("canvas"));
  byId("stage").append(panel);
  return newRun(run, board, board.drawBoard, counts, list);
});
const length = Math.max(...runs.map((run) => run.length));
byId("labels").hidden = !data.runs.some((run) => run.notes);
const depthFirst = data.runs.every((run) => run.method.endsWith("dfs"));
const names = [
  "unvisited", "wall", depthFirst ? "way so far" : "path", depthFirst ? "dead end" : "explored", "start", "goal", "frontier",
];
names.forEach((name, kind) => {
  const item = document.createElement("li"), swatch = document.createElement("i");
  swatch.style.background = fills[kind];
  if (kind === START) swatch.style.borderRadius = "50%";
  item.append(swatch, name);
  byId("legend").append(item);
});
byId("stage").style.setProperty("--across", runs.length < 4 ? runs.length : Math.ceil(Math.sqrt(runs.length)));
startPlayer(length, Math.max(length / 12, 8), (time) => runs.forEach((run) => run.show(time)));  // about twelve seconds
if (data.starts_itself && !matchMedia("(prefers-reduced-motion)").matches) byId("play").click();
