// Plays the recorded events. Each is `cell << 2 | kind`.
const events = new Uint32Array(decode(data.events).buffer);
const depthFirst = data.method.endsWith("dfs");
const number = (value) => value.toLocaleString("en");
const tally = [0, 0, 0, 0];
let position = 0, playing = false, lastTime = 0, owed = 0, frameAsked = false;

function seek(target) {
  target = Math.max(0, Math.min(events.length, target));
  if (target < position) {
    clearCells();
    tally.fill(0);
    position = 0;
  }
  for (; position < target; position++) {
    const cell = events[position] >>> 2, kind = events[position] & 3;
    tally[cells[cell]]--;
    tally[kind]++;
    setCell(cell, kind);
  }
  if (position === events.length) playing = false;
  byId("scrubber").value = position;
  byId("play").textContent = playing ? "Pause" : "Play";
  const outcome = position < events.length ? "" : data.steps === null ? " · no path" : ` · ${number(data.steps)} steps`;
  byId("counts").textContent = `${data.method}: event ${number(position)} of ${number(events.length)} · ` +
    `${number(tally[ON_PATH] + tally[EXPLORED])} visited · ${number(tally[ON_PATH])} on the way${outcome}`;
  askForFrame();
}

function askForFrame() {
  if (!frameAsked) requestAnimationFrame(frame);
  frameAsked = true;
}

function frame(time) {
  frameAsked = false;
  if (playing) {
    owed += (Math.min(Math.max(time - lastTime, 0), 100) / 1000) * rate();
    seek(position + Math.floor(owed));
    owed %= 1;
  }
  lastTime = time;
  const paint = drawBoard();
  if (Math.max(rows, cols) > 300 && tally[ON_PATH] < 50000) {  // scaled down, the way would vanish
    for (let cell = cells.indexOf(ON_PATH); cell >= 0; cell = cells.indexOf(ON_PATH, cell + 1)) paint(cell, ON_PATH);
  }
  for (const cell of data.starts) paint(cell, START, true);
  for (const cell of data.goals) paint(cell, GOAL);
}

const rate = () => Math.round(10 ** byId("speed").valueAsNumber);
const showRate = () => { byId("rate").textContent = `${number(rate())}/s`; };
const pauseAt = (target) => { playing = false; seek(target); };

byId("play").onclick = () => {
  playing = !playing;
  seek(playing && position === events.length ? 0 : position);
};
byId("back").onclick = () => pauseAt(position - 1);
byId("step").onclick = () => pauseAt(position + 1);
byId("end").onclick = () => pauseAt(events.length);
byId("scrubber").oninput = (event) => pauseAt(event.target.valueAsNumber);
byId("speed").oninput = showRate;

const names = ["unvisited", "wall", depthFirst ? "way so far" : "path", depthFirst ? "dead end" : "explored", "start", "goal"];
names.forEach((name, kind) => {
  const item = document.createElement("li"), swatch = document.createElement("i");
  swatch.style.background = colors[kind];
  if (kind === START) swatch.style.borderRadius = "50%";
  item.append(swatch, name);
  byId("legend").append(item);
});
byId("scrubber").max = events.length;
byId("speed").value = Math.log10(Math.max(events.length / 12, 8));  // about twelve seconds in all
showRate();
clearCells();
seek(0);
new ResizeObserver(askForFrame).observe(byId("stage"));
