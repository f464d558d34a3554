// One student's work in localStorage: one entry for each file or cell that they have changed.
// So a new release changes only what they have not touched, and two tabs never write whole copies.
// An entry's name is "celltower", its shelf and its key. A shelf is one student's in one course.

const UNDO = "undo", MOST_UNDONE = 20;
const unsaved = new Map();
const watchers = new Map();
let own;

export const events = new EventTarget();
export const isWork = (key) => /\.py$|\.ipynb#/.test(key);
export const hasUnsaved = () => [...unsaved.keys()].some((key) => isWork(key) || key === UNDO);

export function open(shelf) {
  own = shelf;
}

// All that this browser holds, as [shelf, key].
export function entries() {
  try {
    return Object.keys(localStorage).map((name) => name.match(/^celltower (\S+) (.*)$/s)?.slice(1)).filter(Boolean);
  } catch {
    return [];
  }
}

export function keys() {
  const stored = entries().filter(([shelf]) => shelf === own).map(([, key]) => key);
  return [...new Set([...stored, ...unsaved.keys()])].filter((key) => read(key) !== null).sort();
}

export function read(key, shelf = own) {
  if (shelf === own && unsaved.has(key)) return unsaved.get(key);
  try {
    return localStorage.getItem(`celltower ${shelf} ${key}`);
  } catch {
    return null;
  }
}

// A text of null removes the entry. Gives whether it is stored.
export function write(key, text, shelf = own) {
  let isStored = true;
  try {
    if (text === null) localStorage.removeItem(`celltower ${shelf} ${key}`);
    else localStorage.setItem(`celltower ${shelf} ${key}`, text);
  } catch {
    isStored = false;
  }
  if (shelf === own) {
    if (isStored) unsaved.delete(key);
    else unsaved.set(key, text);
    if (isWork(key)) events.dispatchEvent(new Event("change"));
  }
  return isStored;
}

// Texts by key, in place of what is there. It can be undone.
export function replace(texts) {
  if (Object.entries(texts).some(([key, text]) => text !== read(key))) keepForUndo([...undoable(), exchange(texts)]);
}

// What it displaces goes to the far end, so that undoing loses nothing either.
export function undo() {
  const earlier = undoable();
  if (earlier.length) keepForUndo([exchange(earlier.pop()), ...earlier]);
}

export const canUndo = () => read(UNDO) !== null;
const undoable = () => JSON.parse(read(UNDO) ?? "[]");

function exchange(texts) {
  const before = Object.fromEntries(Object.keys(texts).map((key) => [key, read(key)]));
  for (const [key, text] of Object.entries(texts)) write(key, text);
  return before;
}

function keepForUndo(steps) {
  write(UNDO, JSON.stringify(steps.slice(-MOST_UNDONE)));
  refresh();
}

export function wipe() {
  for (const key of keys()) write(key, null);
  unsaved.clear();
}

// `show` is called whenever something else may have changed the work, while `node` is on the page.
export function watch(node, show) {
  watchers.set(node, show);
}

export function refresh() {
  for (const [node, show] of [...watchers]) {
    if (node.isConnected) show();
    else watchers.delete(node);
  }
}

// A tab that was asleep has missed the events.
for (const name of ["storage", "focus", "pageshow"]) addEventListener(name, refresh);
document.addEventListener("visibilitychange", refresh);
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
