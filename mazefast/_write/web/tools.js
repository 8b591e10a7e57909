// The editor's tools, by mouse, touch and keyboard. A place is [row, col] in fractions of a cell.
const { camera } = board, pointers = new Map(), GRIP = 14;  // CSS pixels within which an end can be grabbed
let tool = "wall", held = null, cursor = null;  // `held` is the tool of the drag that is going on

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const cellAt = ([row, col]) => [clamp(Math.floor(row), 0, rows - 1), clamp(Math.floor(col), 0, cols - 1)];
const isBrush = (name) => ["wall", "floor", "cost"].includes(name);

function pick(name) {
  tool = name;
  for (const button of byId("tools").children) button.ariaPressed = button.value === name;
  byId("board").style.cursor = name === "pan" ? "grab" : "";
}

function use(cell, isNew) {
  if (!isBrush(held)) return change({ [held]: cell }, isNew);
  const brush = { tool: held, size: byId("size").valueAsNumber, cost: byId("cost").valueAsNumber || 0, cells: [] };
  const stroke = isNew ? brush : state.strokes.at(-1), earlier = isNew ? state.strokes : state.strokes.slice(0, -1);
  if (`${stroke.cells.at(-1)}` !== `${cell}`) change({ strokes: [...earlier, { ...stroke, cells: [...stroke.cells, cell] }] }, isNew);
}

// On a large photo the answer takes a moment, so the stroke is sketched meanwhile.
function drawPointer() {
  const { pen, size, center, line } = view, stroke = state.strokes.at(-1), side = byId("size").valueAsNumber * size;
  if (photo && isBrush(held) && stroke) {
    line(stroke.cells.map(([row, col]) => row * cols + col), held === "wall" ? "#5b2be0a0" : "#ffffffa0", stroke.size * size);
  }
  if (!cursor) return;
  const [x, y] = center(cursor[0] * cols + cursor[1]), half = Math.max(side / 2, 5 * devicePixelRatio);
  [pen.strokeStyle, pen.lineWidth] = ["#0062c4", 3 * devicePixelRatio];
  pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
}

function look(down, across) {
  [camera.down, camera.across] = [clamp(down, -rows / 2, rows / 2), clamp(across, -cols / 2, cols / 2)];
  draw();
}

function zoom(factor, [row, col] = [rows / 2 + camera.down, cols / 2 + camera.across]) {
  const before = camera.zoom, kept = before / (camera.zoom = clamp(before * factor, 1, Math.max(rows, cols, 8) / 4));
  const [down, across] = camera.zoom > 1 ? [row - rows / 2, col - cols / 2] : [0, 0], share = camera.zoom > 1 ? kept : 0;
  look(down + (camera.down - down) * share, across + (camera.across - across) * share);
}

function endNear([row, col]) {
  const reach = Math.max(0.5, (GRIP * devicePixelRatio) / view.size);
  const isNear = (cell) => cell !== null && Math.hypot(Math.floor(cell / cols) + 0.5 - row, (cell % cols) + 0.5 - col) <= reach;
  return ["start", "goal"][answer.ends.findIndex(isNear)];
}

byId("board").onpointerdown = (event) => {
  const place = view.placeOf(event), isOnMaze = `${cellAt(place)}` === `${place.map(Math.floor)}`;
  byId("board").setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  if (pointers.size === 2 && held && held !== "pan") become(past.pop());  // The first finger of a pinch paints nothing.
  const near = tool === "start" || tool === "goal" ? null : endNear(place);
  [held, cursor] = [pointers.size > 1 || event.button ? "pan" : near ?? (isOnMaze ? tool : "pan"), null];
  if (held !== "pan") use(cellAt(place), true);
};

byId("board").onpointermove = (event) => {
  const last = pointers.get(event.pointerId), other = [...pointers.values()].find((each) => each !== last);
  if (!last || !held) return;
  pointers.set(event.pointerId, event);
  if (held !== "pan") {
    use(cellAt(view.placeOf(event)), false);
    return photo && isBrush(held) && draw();
  }
  const gap = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  const [from, to] = [last, event].map(view.placeOf);
  look(camera.down + from[0] - to[0], camera.across + from[1] - to[1]);
  if (other) zoom(gap(event) / gap(last), from);
};

byId("board").onpointerup = byId("board").onpointercancel = (event) => {
  pointers.delete(event.pointerId);
  if (!pointers.size) held = null;
};

byId("board").addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(2 ** (-clamp(event.deltaY, -100, 100) / 250), view.placeOf(event));
}, { passive: false });

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
byId("board").onkeydown = (event) => {
  const step = ARROWS[event.key], stride = Math.ceil((6 * devicePixelRatio) / view.size);
  if (!step && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  const from = cursor ?? cellAt([rows / 2 + camera.down, cols / 2 + camera.across]);
  cursor = cellAt(from.map((along, axis) => along + stride * (step?.[axis] ?? 0)));
  if (tool !== "pan" && (!step || event.shiftKey)) {
    held = tool;
    use(from, true);
    use(cursor, false);
    held = null;
  }
  if (camera.zoom > 1) look(cursor[0] - rows / 2, cursor[1] - cols / 2);
  else draw();
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), isChord = event.ctrlKey || event.metaKey;
  if (event.target.matches("select, [type=number]") || event.altKey || pointers.size) return;
  const name = isChord ? { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key] : { "+": "in", "=": "in", "-": "out", 0: "fit" }[key];
  (byId(name) ?? (isChord ? null : byId("tools").children[key - 1]))?.click();
});

for (const button of byId("tools").children) button.onclick = () => pick(button.value);
byId("in").onclick = () => zoom(1.5);
byId("out").onclick = () => zoom(1 / 1.5);
byId("fit").onclick = () => zoom(0);
byId("size").max = clamp(Math.round(Math.max(rows, cols) / 16), 5, data.widest);
byId("size").value = photo ? Math.ceil(Math.max(rows, cols) / 150) : 1;
(byId("size").oninput = () => { byId("width").textContent = byId("size").value; })();
new ResizeObserver(draw).observe(byId("stage"));
pick(tool);
become(state);
draw();
