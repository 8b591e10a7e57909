"use strict";
// The maze on a canvas. `cells` holds a kind for each cell, as Solution.marked() does.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { rows, cols, colors } = data;
const [OPEN, WALL, ON_PATH, EXPLORED, START, GOAL, FRONTIER] = [0, 1, 2, 3, 4, 5, 6];

function decode(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const number = (value) => value.toLocaleString("en");
const words = (base64) => new Uint32Array(decode(base64).buffer);
const bitAt = (bits, cell) => (bits[cell >> 3] >> (cell & 7)) & 1;
const channelsOf = (hex) => [1, 3, 5, 7].map((at) => parseInt(hex.slice(at, at + 2) || "ff", 16));
const pixelsOf = (hexes) => new Uint32Array(Uint8Array.from(hexes.flatMap(channelsOf)).buffer);
const LINED = 200, RULED = 12;  // the most cells a side for a pale path under its line; CSS pixels a cell for grid lines

// The ground is what no search changes. On a photo, its colors are washes that let the photo show.
const fills = colors.with(ON_PATH, Math.max(rows, cols) > LINED && !data.photo ? colors[ON_PATH] : "#bfe8db");
const palette = pixelsOf(data.photo ? ["#ffffff00", "#5b2be0a0", "#009e7350", "#f7b7a370", ...fills.slice(4)] : fills);
const bare = new Uint8Array(rows * cols), barePixels = new Uint32Array(rows * cols);
let isShaded = false;

function setGround(ground) {
  const walls = decode(ground.walls), outside = decode(ground.outside ?? ""), shades = decode(ground.shades ?? "");
  const terrain = pixelsOf(ground.terrain ?? []), [beyond] = pixelsOf(["#5b2be024"]);
  isShaded = shades.length > 0;
  for (let cell = 0; cell < bare.length; cell++) barePixels[cell] = palette[bare[cell] = bitAt(walls, cell)];
  for (let cell = 0; cell < 8 * outside.length; cell++) if (bitAt(outside, cell)) barePixels[cell] = beyond;
  for (let cell = 0; cell < shades.length; cell++) {
    if (bare[cell] === OPEN && (shades[cell] || !data.photo)) barePixels[cell] = terrain[shades[cell]];
  }
}
setGround(data.ground);

function newBoard(canvas) {
  const cells = bare.slice(), camera = { zoom: 1, down: 0, across: 0 };  // it looks so many cells from the middle

  // One pixel per cell, off screen; the visible canvas shows it scaled.
  const sheet = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  const image = new ImageData(cols, rows), pixels = new Uint32Array(image.data.buffer);
  let isChanged = true;

  function setCell(cell, kind) {
    const ink = palette[kind], under = barePixels[cell];  // Costs show through the search, which is blended with them.
    cells[cell] = kind;
    pixels[cell] = kind === OPEN ? under : isShaded ? (ink & under) + (((ink ^ under) & 0xfefefefe) >>> 1) : ink;
    isChanged = true;
  }

  function clearCells() {
    cells.set(bare);
    pixels.set(barePixels);
    isChanged = true;
  }

  // Draws the whole maze if its cells can be `leastSize` CSS pixels wide, and else the part round `focus`.
  // Returns the pen, a cell's size, and functions that place and draw things at a size that can always be seen.
  function drawBoard(focus = 0, leastSize = 0, photo = null) {
    const pen = canvas.getContext("2d"), ratio = devicePixelRatio;
    canvas.width = Math.round(canvas.clientWidth * ratio);
    canvas.height = Math.round(canvas.clientHeight * ratio);
    let size = Math.min(canvas.width / cols, canvas.height / rows, 64 * ratio) * camera.zoom;
    if (size < leastSize * ratio) size = 2 * leastSize * ratio;
    if (size >= 3) size = Math.floor(size);
    const edge = (room, count, at, shift) => Math.round(count * size <= room || !leastSize
      ? (room - count * size) / 2 - shift * size : Math.min(0, Math.max(room - count * size, room / 2 - (at + 0.5) * size)));
    const left = edge(canvas.width, cols, focus % cols, camera.across);
    const top = edge(canvas.height, rows, Math.floor(focus / cols), camera.down);
    if (isChanged) sheet.getContext("2d").putImageData(image, 0, 0);
    isChanged = false;
    pen.imageSmoothingEnabled = size < 3;
    pen.imageSmoothingQuality = "medium";
    for (const layer of photo ? [photo, sheet] : [sheet]) pen.drawImage(layer, left, top, cols * size, rows * size);
    pen.fillStyle = "#181a2022";
    if (size >= RULED * ratio && !photo) {
      for (let row = 0; row <= rows; row++) pen.fillRect(left, top + row * size, cols * size, 1);
      for (let col = 0; col <= cols; col++) pen.fillRect(left + col * size, top, 1, rows * size);
    }

    const center = (cell) => [left + ((cell % cols) + 0.5) * size, top + (Math.floor(cell / cols) + 0.5) * size];
    const placeOf = (event) => {
      const box = canvas.getBoundingClientRect();
      return [((event.clientY - box.top) * ratio - top) / size, ((event.clientX - box.left) * ratio - left) / size];
    };
    const paint = (cell, kind, round = false) => {
      const [x, y] = center(cell), half = Math.max(0.42 * size, (photo ? 8 : 4) * ratio);
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colors[kind], colors[OPEN], photo ? 4 * ratio : 0.01];
      pen.beginPath();
      pen.roundRect(x - half, y - half, 2 * half, 2 * half, round ? half : half / 4);
      pen.stroke();
      pen.fill();
    };
    const line = (way, color = colors[ON_PATH], width = Math.max(0.3 * size, (photo ? 3.5 : 2) * ratio)) => {
      [pen.strokeStyle, pen.lineWidth, pen.lineCap, pen.lineJoin] = [color, width, "round", "round"];
      pen.beginPath();
      for (const cell of way) pen.lineTo(...center(cell));
      pen.stroke();
    };
    return { pen, size, center, placeOf, paint, line };
  }
  return { cells, camera, setCell, clearCells, drawBoard };
}
