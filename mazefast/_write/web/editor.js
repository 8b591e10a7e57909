// The editor's state and its panel. Each change sends the whole state to Python, which answers with what to draw.
const board = newBoard(byId("board")), photo = data.photo ? new Image() : null;
const past = [], future = [];
let state = data.state, accepted = state, answer = { route: [], ends: [null, null] }, view = null;
let isAsking = false, isBehind = false, stopPlayer = null, groundKey = null;

function tell(message) {
  byId("message").textContent = message ?? "";
  byId("message").hidden = !message;
}

async function post(action, more) {
  const reply = await fetch(action, { method: "POST", body: JSON.stringify({ state, ...more }) }).catch(() => null);
  if (reply?.ok) return reply;
  tell(reply ? await reply.text() : "The editor has stopped. Run mazefast edit again.");
  return null;
}

// One question is out at a time, so that a quick drag never piles them up.
async function ask() {
  isBehind = isAsking;
  if (isAsking) return;
  byId("editor").ariaBusy = isAsking = true;
  const asked = state, reply = await post("solve", { ground: groundKey });
  if (reply) receive(await reply.json());
  if (reply) accepted = asked;
  else takeBack();
  isAsking = false;
  if (isBehind) ask();
  else byId("editor").ariaBusy = false;
}

// A change that is refused is undone, so that it cannot spoil those after it.
function takeBack() {
  if (past.includes(accepted)) past.length = past.indexOf(accepted);
  [state, held, isBehind] = [accepted, null, false];
  showState();
}

function receive(fresh) {
  if (fresh.ground) setGround(fresh.ground);
  if (fresh.ground || fresh.visited || answer.visited) board.clearCells();
  [answer, groundKey] = [{ ...fresh, route: fresh.route.map(words) }, fresh.key];
  const visited = decode(answer.visited ?? "");
  for (let cell = 0; cell < 8 * visited.length; cell++) if (bitAt(visited, cell)) board.setCell(cell, EXPLORED);
  for (const name of ["counts", "repeat", "command", "python"]) byId(name).textContent = answer[name];
  byId("invert").checked = answer.light;
  tell(answer.message);
  if (answer.ends.includes(null)) pick(answer.ends[0] === null ? "start" : "goal");
  draw();
}

const drawGround = () => (view = board.drawBoard(0, 0, photo?.complete ? photo : null));

function draw() {
  if (stopPlayer) return byId("notes").onchange();
  const { pen, center, line, paint } = drawGround();
  for (const stretch of answer.route) line(stretch);
  if (Number.isInteger(answer.doubt)) {
    [pen.strokeStyle, pen.lineWidth] = ["#e07b00", 4 * devicePixelRatio];
    pen.beginPath();
    pen.arc(...center(answer.doubt), 24 * devicePixelRatio, 0, 2 * Math.PI);
    pen.stroke();
  }
  answer.ends.forEach((cell, isGoal) => cell !== null && paint(cell, isGoal ? GOAL : START, !isGoal));
  drawPointer();
}

function become(next) {
  stopPlaying();
  state = next;
  showState();
  ask();
}

function showState() {
  byId("threshold").value = state.threshold ?? data.level;
  byId("level").textContent = state.threshold ?? "auto";
  byId("literal").checked = state.literal;
  byId("method").value = state.method;
  byId("corners").value = state.corners;
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
}

// A drag is one step for Undo: only its first change is new.
function change(changes, isNew = true) {
  if (isNew) past.push(state);
  future.length = 0;
  become({ ...state, ...changes });
}

function travel(from, to) {
  if (!from.length) return;
  to.push(state);
  become(from.pop());
}

function stopPlaying() {
  if (!stopPlayer) return;
  stopPlayer();
  board.clearCells();
  [stopPlayer, byId("player").hidden, byId("watch").textContent] = [null, true, "Play the search"];
}

byId("watch").onclick = async () => {
  if (stopPlayer) return become(state);
  const asked = state, found = await (await post("replay"))?.json();
  if (!found || asked !== state || stopPlayer) return;
  const run = newRun(found, board, drawGround, byId("counts"), byId("frontier"));
  [byId("player").hidden, byId("labels").hidden, byId("watch").textContent] = [false, !found.notes, "Back to editing"];
  stopPlayer = startPlayer(run.length, Math.max(run.length / 8, 8), run.show);
  byId("play").click();
  byId("stage").scrollIntoView({ block: "nearest" });
};

for (const button of byId("downloads").children) {
  button.onclick = async () => {
    const file = await (await post("download", { format: button.value }))?.blob();
    if (!file) return;
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `maze.${button.value}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  };
}

let isSliding = false;
const tones = () => ({ threshold: byId("threshold").valueAsNumber, invert: byId("invert").checked });
byId("threshold").oninput = () => { change(tones(), !isSliding); isSliding = true; };
byId("threshold").onchange = () => { isSliding = false; };
byId("invert").onchange = () => change(tones());
byId("literal").onchange = () => change({ literal: byId("literal").checked, invert: byId("invert").checked });
for (const name of ["method", "corners"]) byId(name).onchange = () => change({ [name]: byId(name).value });
byId("undo").onclick = () => travel(past, future);
byId("redo").onclick = () => travel(future, past);
byId("method").append(...data.methods.map((name) => new Option(name)));
byId("corners").disabled = state.corners === null;
byId("picture").hidden = !photo;
if (photo) Object.assign(photo, { onload: draw, src: "photo" });
