// One search on a board. An event is `cell << 2 | kind`. `frontier` lists cells in the order in which they come within
// reach, and `since` the event after which each does. A small maze's `notes` give each cell's [parent, distance].
const MOST_LISTED = 12;

function newRun(run, { cells, setCell, clearCells }, draw, counts, list) {
  const events = words(run.events), frontier = words(run.frontier), since = words(run.since);
  const tally = new Array(colors.length).fill(0), route = run.route.map(words), isDepthFirst = run.method.endsWith("dfs");
  let position = 0, reached = 0;
  clearCells();

  function change(cell, kind) {
    tally[cells[cell]]--;
    tally[kind]++;
    setCell(cell, kind);
  }

  function drawNotes({ pen, size, center, line }, isOver) {
    const shown = Object.entries(run.notes).filter(([cell]) => cells[cell] === ON_PATH || cells[cell] === EXPLORED);
    for (const [cell, [parent]] of isDepthFirst && !isOver ? shown : []) if (cells[cell] === ON_PATH) line([+cell, parent]);
    return () => {
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colors[WALL], "#ffffffb0", size / 9];
      [pen.textAlign, pen.textBaseline, pen.font] = ["center", "middle", `600 ${0.42 * size}px system-ui, sans-serif`];
      for (const [cell, [parent, distance]] of byId("notes").value ? shown : []) {
        const [x, y] = center(+cell), [toX, toY] = center(parent), isArrow = byId("notes").value === "parent";
        const text = !isArrow ? `${+distance.toFixed(distance < 100 ? 1 : 0)}` : parent === +cell ? "" : "→";
        pen.setTransform(new DOMMatrix().translate(x, y).rotate(isArrow * Math.atan2(toY - y, toX - x) * 180 / Math.PI));
        pen.strokeText(text, 0, 0, 0.9 * size);
        pen.fillText(text, 0, 0, 0.9 * size);
      }
      pen.resetTransform();
    };
  }

  // A stack holds the way so far. Any other frontier is listed in the order in which the search goes on to take it.
  function listFrontier() {
    const waiting = isDepthFirst ? Array.from(events.subarray(0, position), (event) => event >>> 2).reverse()
      : [...Array.from(events.subarray(position), (event) => event >>> 2), ...frontier];
    const held = [...new Set(waiting.filter((cell) => cells[cell] === (isDepthFirst ? ON_PATH : FRONTIER)))];
    const names = held.slice(0, MOST_LISTED).map((cell) => `(${Math.floor(cell / cols)},\u00a0${cell % cols})`);
    const more = held.length > MOST_LISTED ? ` and ${held.length - MOST_LISTED} more` : "";
    list.textContent = `${isDepthFirst ? "Stack, top first" : "Queue, next first"}: ${names.join(" ") || "empty"}${more}`;
  }

  function show(time) {
    const target = Math.min(Math.floor(time), events.length);
    if (target < position) {
      clearCells();
      tally.fill(0);
      position = reached = 0;
    }
    for (; position < target; position++) change(events[position] >>> 2, events[position] & 3);
    for (; since[reached] < position; reached++) if (cells[frontier[reached]] === OPEN) change(frontier[reached], FRONTIER);
    const isOver = position === events.length;
    if (isOver && tally[FRONTIER]) for (const cell of frontier) if (cells[cell] === FRONTIER) change(cell, OPEN);
    const outcome = run.steps === null ? "no path" : `${number(run.steps)} steps`;
    const search = `${number(tally[ON_PATH] + tally[EXPLORED])} visited · ` +
      (isOver ? outcome : `${number(tally[FRONTIER])} on the frontier`);
    counts.textContent = `${run.title}: ${run.traced ? search : `${outcome} · the search was not traced`}`;
    const view = draw(), label = run.notes && drawNotes(view, isOver);
    for (const stretch of isOver ? route : []) view.line(stretch);
    for (const cell of run.starts) view.paint(cell, START, true);
    for (const cell of run.goals) view.paint(cell, GOAL);
    list.hidden = !run.notes;
    if (run.notes) [label, listFrontier].forEach((part) => part());
  }
  return { cells, show, length: events.length };
}
