// The buttons, the scrubber and the clock of a replay. `show` is given a time from 0 to `length`, which may not be whole.
// Returns a function that stops it.
function startPlayer(length, perSecond, show) {
  let time = 0, playing = false, lastFrame = 0, frameAsked = false;
  const rate = () => Math.round(10 ** byId("speed").valueAsNumber);
  const showRate = () => { byId("rate").textContent = `${number(rate())}/s`; };
  const pauseAt = (target) => { playing = false; seek(target); };

  function seek(target) {
    time = Math.max(0, Math.min(length, target));
    if (time === length) playing = false;
    byId("scrubber").value = Math.floor(time);
    byId("play").textContent = playing ? "Pause" : "Play";
    show(time);
    if (playing && !frameAsked) requestAnimationFrame(frame);
    frameAsked ||= playing;
  }

  function frame(now) {
    frameAsked = false;
    if (playing) seek(time + (Math.min(Math.max(now - lastFrame, 0), 100) / 1000) * rate());
    lastFrame = now;
  }

  byId("play").onclick = () => {
    playing = !playing;
    lastFrame = performance.now();
    seek(playing && time === length ? 0 : Math.floor(time));
  };
  byId("back").onclick = () => pauseAt(Math.floor(time) - 1);
  byId("step").onclick = () => pauseAt(Math.floor(time) + 1);
  byId("end").onclick = () => pauseAt(length);
  byId("scrubber").oninput = (event) => pauseAt(event.target.valueAsNumber);
  byId("speed").oninput = showRate;
  byId("scrubber").max = length;
  byId("speed").max = Math.log10(Math.max(length, 10 * perSecond));
  byId("speed").value = Math.log10(perSecond);
  showRate();
  seek(0);
  const observer = new ResizeObserver(byId("notes").onchange = () => show(time));
  observer.observe(byId("stage"));
  return () => {
    playing = false;
    observer.disconnect();
  };
}
