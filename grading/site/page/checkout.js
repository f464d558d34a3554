// The work as files, as a checkout would hold them, and the way back.

import * as work from "./work.js";

export const cellKey = (notebook, cell) => `${notebook.path}#${cell.key}`;
// A cell of the student's own stands below one of the teacher's, after those with earlier numbers.
export const ownKey = (notebook, cell, number) => `${notebook.path}#own ${String(number).padStart(15, "0")} ${cell.key}`;
export const isBegun = (notebook) => work.keys().some((key) => key.startsWith(`${notebook.path}#`));
export const stubsOf = (site) => Object.assign({}, ...site.assignments.map((each) => each.stubs));
export const helpers = (site) => work.keys().filter((key) => /^\w+\.py$/.test(key) && !(key in stubsOf(site)));

// If a new release has dropped the cell above one, it goes to the end.
export function ownKeys(notebook, cell, keys = work.keys()) {
  const above = (key) => notebook.cells.find((each) => each.key === key.match(/#own \d+ (.*)/s)[1]) ?? notebook.cells.at(-1);
  return keys.filter((key) => key.startsWith(`${notebook.path}#own `) && above(key) === cell);
}

export function codeFiles(site, assignments = site.assignments) {
  const names = [...assignments.flatMap((each) => Object.keys(each.stubs)), ...helpers(site)];
  return Object.fromEntries(names.map((name) => [name, work.read(name) ?? stubsOf(site)[name]]));
}

export function notebookFile(notebook) {
  const keys = work.keys();
  const cells = notebook.document.cells.flatMap((node, place) => {
    const cell = notebook.cells[place];
    const text = cell.isOpen ? work.read(cellKey(notebook, cell)) : null;
    const answer = { cell_type: "markdown", id: `to-${node.id}`, metadata: {}, source: text };
    const own = ownKeys(notebook, cell, keys).map((key) => (
      { cell_type: "code", id: `own-${key.match(/#own (\d+)/)[1]}`, metadata: {}, source: work.read(key), outputs: [], execution_count: null }
    ));
    if (text === null) return [node, ...own];
    return cell.isTask ? [node, answer, ...own] : [{ ...node, source: text }, ...own];
  });
  return JSON.stringify({ ...notebook.document, cells }, null, 1);
}

// Texts by key, for what differs from the notebook as it was given out.
export function workIn(notebook, text) {
  const found = {};
  let [above] = notebook.cells;
  for (const [position, node] of JSON.parse(text).cells.entries()) {
    const source = [node.source ?? ""].flat().join("");
    const isIt = (cell, place) => cell.key === node.metadata?.nbgrader?.grade_id || cell.source === source
      || [notebook.document.cells[place].id, `to-${notebook.document.cells[place].id}`].includes(node.id);
    const start = notebook.cells.indexOf(above);
    const number = node.id?.match(/^own-(\d+)$/)?.[1];
    const cell = number ? undefined : notebook.cells.find((each, place) => place >= start && isIt(each, place)) ?? notebook.cells.find(isIt);
    above = cell ?? above;
    if (cell?.isOpen && source !== cell.source) found[cellKey(notebook, cell)] = source;
    // Other prose without an id of Jupyter's own making is the teacher's, from an earlier release.
    const isOwn = !cell && source.trim() && !/^(nbgrader-|[0-9a-f]{12})/.test(node.id ?? "") && !node.metadata?.nbgrader;
    const key = ownKey(notebook, above, number ?? position);
    if (isOwn) found[key] = node.cell_type === "code" ? source : source.replace(/^/gm, "# ");
  }
  return found;
}
