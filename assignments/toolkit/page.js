// The game on the puzzle's page. Cell (x, y) is node x + width * y; a region is a sorted list of nodes.
"use strict";

const element = (id) => document.getElementById(id);
const { width, limits, colours, texts, secret } = JSON.parse(element("puzzle").textContent);
const solution = JSON.parse(atob(secret));
const board = element("board");
const cells = [...board.querySelectorAll("td")];
const letters = cells.map((cell) => cell.textContent);
const storageKey = `cell-tower ${width} ${letters.join("")}`;

const EMPTY = { regions: [], selection: [], hinted: null };
const past = []; // earlier games, for undo
let game = load() ?? EMPTY; // replaced by each move, never changed
let cursor = 0;
let revealed = false;

// The rules

const spell = (nodes) => nodes.map((node) => letters[node]).join("");
const regionOf = (node, regions = game.regions) => regions.find((nodes) => nodes.includes(node));
const without = (list, unwanted) => list.filter((item) => item !== unwanted);
const isAmong = (region, regions) => regions.some((other) => String(other) === String(region));
const freeCells = () => cells.length - game.regions.flat().length;
const isSolved = () => solution.regions.every((region) => isAmong(region, game.regions));

function describe(node) {
  return { letter: letters[node], row: Math.floor(node / width) + 1, column: (node % width) + 1 };
}

/** The nodes above, right, below and left, with null beyond the edge. */
function around(node) {
  return [
    node >= width ? node - width : null,
    (node + 1) % width ? node + 1 : null,
    node + width < cells.length ? node + width : null,
    node % width ? node - 1 : null,
  ];
}

function isConnected(nodes) {
  const reached = new Set([nodes[0]]);
  for (const node of reached) {
    for (const next of around(node)) if (nodes.includes(next)) reached.add(next);
  }
  return reached.size === nodes.length;
}

/** The name of the text that says why these nodes are no region, or null. */
function fault(nodes) {
  if (!nodes.length) return "nothing_selected";
  if (!isConnected(nodes)) return "not_connected";
  if (nodes.length < limits.min) return "too_small";
  if (nodes.length > limits.max) return "too_big";
  return null;
}

// The moves

function play(changes, message, blanks, undoStep = true) {
  const next = { ...game, ...changes };
  if (undoStep && JSON.stringify(next) !== JSON.stringify(game)) past.push(game);
  game = next;
  save();
  show(message, blanks);
}

function select(nodes, undoStep = true) {
  const selection = [...new Set(nodes)].filter((node) => !regionOf(node)).sort((a, b) => a - b);
  if (selection.length && String(selection) === String(game.selection)) return;
  const message = selection.length ? "selected" : "nothing_selected";
  play({ selection }, message, { word: spell(selection) }, undoStep);
}

function takeApart(region, message) {
  play({ regions: without(game.regions, region) }, message, { word: spell(region) });
}

function tap(node) {
  if (regionOf(node)) takeApart(regionOf(node), "taken_apart");
  else if (game.selection.includes(node)) select(without(game.selection, node));
  else select([...game.selection, node]);
}

function addRegion(region, message) {
  const changes = { regions: [...game.regions, region], selection: [], hinted: null };
  play(changes, message, { word: spell(region), free: freeCells() - region.length });
}

function keep() {
  const problem = fault(game.selection);
  if (problem) show(problem, { word: spell(game.selection) });
  else addRegion(game.selection, "kept");
}

function clear() {
  select([]);
}

function undo() {
  if (past.length) play(past.pop(), "undone", {}, false);
  else show("nothing_to_undo");
}

/** First a wrong region goes. Then comes the start of a word, and then the word. */
function hint() {
  const wrong = game.regions.find((region) => !isAmong(region, solution.regions));
  const missing = solution.regions.find((region) => !isAmong(region, game.regions));
  if (wrong) takeApart(wrong, "hint_wrong");
  else if (!missing) show("solved");
  else if (game.hinted === missing[0]) addRegion(missing, "hint_word");
  else play({ hinted: missing[0] }, "hint_start", { size: missing.length, ...describe(missing[0]) });
}

// Memory. A browser may refuse it, and then the game lasts until the page is closed.

function save() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(game));
  } catch { /* refused */ }
}

// Another tab has made a move. Undoing one of ours would now undo that too.
addEventListener("storage", (event) => {
  if (event.key !== storageKey) return;
  game = load() ?? EMPTY;
  past.length = 0;
  show("resumed");
});

function load() {
  try {
    const { regions, selection, hinted } = JSON.parse(localStorage.getItem(storageKey));
    const nodes = [...regions.flat(), ...selection];
    const fits = nodes.every((node) => cells[node]) && new Set(nodes).size === nodes.length;
    const areLists = [...regions, selection].every(Array.isArray);
    return fits && areLists ? { regions, selection, hinted } : null;
  } catch {
    return null;
  }
}

// Drawing

function sentence(name, blanks) {
  return texts[name].replace(/{(\w+)}/g, (_, blank) => ({ ...limits, ...blanks })[blank]);
}

function show(message, blanks) {
  const shown = revealed ? { ...EMPTY, regions: solution.regions } : game;
  cells.forEach((cell, node) => drawCell(cell, node, shown));
  if (revealed) message = "revealed";
  else if (!freeCells()) message = isSolved() ? "solved" : "full";
  element("message").textContent = sentence(message, blanks);
  element("word").textContent = spell(shown.selection);
  element("moves").hidden = revealed;
  element("hide").hidden = !revealed;
  document.body.classList.toggle("revealed", revealed);
  document.body.classList.toggle("solved", message === "solved");
}

function drawCell(cell, node, { regions, selection, hinted }) {
  const region = regionOf(node, regions);
  const walls = around(node).map((next) => next !== null && regionOf(next, regions) !== region);
  const name = region ? "kept_cell" : node === hinted ? "hinted_cell" : "free_cell";
  cell.style.setProperty("--walls", walls.map((wall) => (wall ? "2px" : "0")).join(" "));
  cell.style.setProperty("--colour", region ? colours[regions.indexOf(region) % colours.length] : "");
  cell.setAttribute("aria-label", sentence(name, { ...describe(node), word: spell(region ?? []) }));
  cell.setAttribute("aria-selected", selection.includes(node));
  cell.classList.toggle("hinted", name === "hinted_cell");
  cell.tabIndex = node === cursor ? 0 : -1;
}

// Finger and mouse

let drag = null; // where the pointer went down, where it was last, and the game before that
let liftedAt = -Infinity;

const nodeAt = (x, y) => cells.indexOf(document.elementFromPoint(x, y));

/** A quick finger skips cells between two events. */
function nodesBetween(from, to) {
  const [dx, dy] = [to.clientX - from.clientX, to.clientY - from.clientY];
  const steps = Math.ceil((2 * Math.hypot(dx, dy)) / cells[0].offsetWidth);
  const at = (share) => nodeAt(from.clientX + dx * share, from.clientY + dy * share);
  return without(Array.from({ length: steps }, (_, step) => at((step + 1) / steps)), -1);
}

board.addEventListener("pointerdown", (event) => {
  const node = cells.indexOf(event.target);
  if (node < 0 || revealed || event.button || !event.isPrimary) return;
  drag = { start: node, last: event, before: game, moved: false };
  if (!regionOf(node)) tap(node); // a region waits, since this may become a drag
});

addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const crossed = without(nodesBetween(drag.last, event), drag.start);
  if (crossed.length) select([...game.selection, drag.start, ...crossed], game === drag.before);
  drag.moved ||= nodeAt(event.clientX, event.clientY) !== drag.start;
  drag.last = event;
});

addEventListener("pointerup", (event) => {
  if (!drag || !event.isPrimary) return;
  if (!drag.moved && regionOf(drag.start)) tap(drag.start);
  drag = null;
  liftedAt = event.timeStamp;
});

addEventListener("pointercancel", () => (drag = null));

// The browser would take a quick swipe for a fling, and use up the next tap to stop it.
board.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

// A screen reader may click without a pointer.
board.addEventListener("click", (event) => {
  const node = cells.indexOf(event.target);
  if (node >= 0 && !revealed && event.timeStamp - liftedAt > 500) tap(node);
});

// Keyboard

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const KEYS = { " ": () => tap(cursor), enter: keep, escape: clear, u: undo, h: hint };

function moveCursor(direction, selecting) {
  const next = around(cursor)[direction] ?? cursor;
  if (selecting) select([...game.selection, cursor, next]);
  cells[next].focus();
}

board.addEventListener("focusin", (event) => {
  cells[cursor].tabIndex = -1;
  cursor = cells.indexOf(event.target);
  cells[cursor].tabIndex = 0;
});

board.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = ARROWS.indexOf(event.key);
  const move = KEYS[event.key.toLowerCase()];
  if (direction >= 0) moveCursor(direction, event.shiftKey && !revealed);
  else if (move && !revealed) move();
  else return;
  event.preventDefault();
});

// Buttons

function openGuide(open) {
  element("help").setAttribute("aria-expanded", open);
}

function reveal(wanted) {
  revealed = wanted;
  openGuide(false);
  show("resumed");
  (revealed ? element("hide") : cells[cursor]).focus();
}

function restart() {
  reveal(false);
  play(EMPTY, "restarted");
}

for (const move of [keep, clear, undo, hint, restart]) element(move.name).onclick = move;
element("help").onclick = () => openGuide(element("help").getAttribute("aria-expanded") !== "true");
element("show").onclick = () => reveal(true);
element("hide").onclick = () => reveal(false);
element("print").onclick = () => print();
addEventListener("beforeprint", () => (element("words").textContent = solution.words));

show(game.regions.length ? "resumed" : "welcome");
