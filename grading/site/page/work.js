// The student's work in localStorage: one entry for each file or cell that they have changed.
// So a new release changes only what they have not touched, and two tabs never write whole copies.

const PREFIX = `celltower ${location.pathname.replace(/index\.html$/, "")} `;
const unsaved = new Map();
const watchers = new Map();

export const events = new EventTarget();

export function read(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function write(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
    events.dispatchEvent(new Event("unsaved"));
  }
}

// `show` is called with the text whenever something else may have changed it.
export function watch(key, show) {
  watchers.set(key, show);
}

export function refresh() {
  for (const [key, show] of watchers) {
    if (read(key) !== null) show(read(key));
  }
}

export const cellKey = (notebook, cell) => `${notebook.path}#${cell.key}`;

// What a checkout would hold, by path.
export function codeFiles(assignments) {
  return Object.fromEntries(assignments.filter((each) => each.file).map((each) => [each.file, read(each.file) ?? each.stub]));
}

export function notebookFile(notebook) {
  const cells = notebook.document.cells.flatMap((node, place) => {
    const cell = notebook.cells[place];
    const text = cell.isOpen ? read(cellKey(notebook, cell)) : null;
    if (text === null) return [node];
    const own = { cell_type: "markdown", id: `to-${node.id}`, metadata: {}, source: text };
    return cell.isTask ? [node, own] : [{ ...node, source: text }];
  });
  return JSON.stringify({ ...notebook.document, cells }, null, 1);
}

// A tab that was asleep has missed the events.
for (const name of ["storage", "focus", "pageshow"]) addEventListener(name, refresh);
document.addEventListener("visibilitychange", refresh);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
