// The game. `toward` holds each cell's next step to the goal, as 3 * (down + 1) + (across + 1).
const { cells, setCell, clearCells, drawBoard } = newBoard(byId("board"));
const toward = decode(data.toward), goals = new Set(data.goals);
const MOVES = {
  arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1], w: [-1, 0], s: [1, 0], a: [0, -1], d: [0, 1],
};
const LEAST_CELL = 9, DRAG_STEP = 18;  // CSS pixels
let player = data.starts[0], steps = 0, began = 0, playing = false, showing = false, helped = false, dragFrom = null;
const visited = new Set();

function draw() {
  clearCells();
  for (const cell of visited) setCell(cell, EXPLORED);
  const way = [player];
  for (let cell = player; showing && !goals.has(cell); way.push(cell)) {
    cell += (Math.floor(toward[cell] / 3) - 1) * cols + (toward[cell] % 3) - 1;
    setCell(cell, ON_PATH);
  }
  const { paint, line } = drawBoard(player, LEAST_CELL);
  line(way);
  for (const cell of goals) paint(cell, GOAL);
  paint(player, START, true);
  byId("steps").textContent = steps;
  byId("show").setAttribute("aria-pressed", showing);
}

function showTime() {
  const seconds = Math.floor((performance.now() - began) / 1000);
  byId("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function begin() {
  [player, steps, began, playing, showing, helped] = [data.starts[0], 0, performance.now(), true, false, false];
  visited.clear();
  byId("welcome").hidden = byId("won").hidden = true;
  showTime();
  arrive();
}

function move([down, across]) {
  const row = Math.floor(player / cols) + down, col = (player % cols) + across;
  if (!playing || row < 0 || row >= rows || col < 0 || col >= cols || bare[row * cols + col] === WALL) return;
  visited.add(player);
  player = row * cols + col;
  steps++;
  arrive();
}

function arrive() {
  draw();
  if (!goals.has(player)) return;
  playing = false;
  showTime();
  const extra = steps - data.shortest;
  byId("verdict").textContent = `${steps} steps in ${byId("time").textContent}${helped ? ", with help" : ""}. ` +
    (extra ? `The shortest way takes ${data.shortest}, which is ${extra} fewer.` : "That is the shortest way!");
  byId("won").hidden = false;
  byId("again").focus();
}

byId("start").onclick = byId("again").onclick = byId("restart").onclick = begin;
byId("show").onclick = () => {
  showing = !showing;
  helped = true;
  draw();
};
for (const button of byId("pad").children) button.onclick = () => move(MOVES[button.dataset.key.toLowerCase()]);
addEventListener("keydown", (event) => {
  const step = MOVES[event.key.toLowerCase()];
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  move(step);
});
byId("board").onpointerdown = (event) => { dragFrom = event; };
byId("board").onpointerup = byId("board").onpointerleave = () => { dragFrom = null; };
byId("board").onpointermove = (event) => {
  if (!dragFrom) return;
  const down = event.clientY - dragFrom.clientY, across = event.clientX - dragFrom.clientX;
  if (Math.max(Math.abs(down), Math.abs(across)) < DRAG_STEP) return;
  move(Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)]);
  dragFrom = event;
};
setInterval(() => playing && showTime(), 250);
new ResizeObserver(draw).observe(byId("stage"));
byId("start").focus();
