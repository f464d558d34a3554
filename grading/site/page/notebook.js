// A notebook: the teacher's cells, with the student's answers and cells among them.

import { cellKey, ownKey, ownKeys } from "./checkout.js";
import { editor } from "./editor.js";
import { kernel } from "./kernel.js";
import { element, notifyWithUndo, prose, texts } from "./parts.js";
import * as work from "./work.js";

const tool = (sign, title, onclick) => element("button", { title, ariaLabel: title, onclick }, sign);

export function notebookView(site, notebook, isPage, article) {
  const view = { site, notebook, article };
  kernel.prepare(site);
  article.append(element("p", { className: "quiet" }, texts.above));
  for (const cell of notebook.cells) {
    const key = cell.isOpen && cellKey(notebook, cell);
    if (cell.html) article.append(element("div", { className: "prose" }, prose(cell.html, notebook.path, isPage)));
    if (cell.isCode) codeCell(view, article, cell, key, key ? cell.role : `locked ${cell.role}`);
    else if (key) article.append(writtenAnswer(cell, key));
    ownCells(view, article.appendChild(element("div")), cell);
  }
}

function writtenAnswer(cell, key) {
  const current = () => work.read(key) ?? (cell.isTask || /^[\p{Lu} ]+$/u.test(cell.source) ? "" : cell.source);
  const box = element("textarea", { value: current(), placeholder: texts.answer, ariaLabel: texts.answer });
  box.oninput = () => work.write(key, box.value);
  box.onfocus = work.refresh;
  work.watch(box, () => { if (box.value !== current()) box.value = current(); });
  return box;
}

function ownCells(view, holder, above) {
  function update() {
    const keys = ownKeys(view.notebook, above);
    for (const box of [...holder.children].filter((each) => !keys.includes(each.cell.key))) box.remove();
    const added = keys.filter((key) => ![...holder.children].some((each) => each.cell.key === key));
    for (const key of added) codeCell(view, holder, { ...above, source: "" }, key, "own");
    if (added.length) holder.append(...[...holder.children].sort((a, b) => (a.cell.key < b.cell.key ? -1 : 1)));
  }
  work.watch(holder, update);
  update();
}

function codeCell(view, parent, given, key, kind) {
  const button = tool("▶", texts.cell, () => kernel.toggle(cell));
  const [holder, output, tools] = [element("div"), element("div", { className: "output" }), element("div", { className: "tools" })];
  const box = parent.appendChild(element("div", { className: `cell ${kind}` }, button, holder, tools, output));
  const extraKeys = { "Shift-Enter": () => { kernel.add(cell); cellsOf(view)[cellsOf(view).indexOf(cell) + 1]?.source.focus(); } };
  const source = editor(holder, given.source, key, { viewportMargin: Infinity, lineWrapping: true, extraKeys });
  const cell = (box.cell = { view, key, box, button, output, source, above: () => cellsOf(view).slice(0, cellsOf(view).indexOf(cell)) });
  tools.append(tool("+", texts.addCell, () => {
    const added = ownKey(view.notebook, given, Date.now());
    work.write(added, "");
    work.refresh();
    cellsOf(view).find((each) => each.key === added).source.focus();
  }));
  const [sign, title, done] = kind === "own" ? ["✕", texts.deleteCell, texts.cellDeleted] : ["↺", texts.resetCell, texts.cellReset];
  if (key) tools.append(tool(sign, title, () => notifyWithUndo(done, work.replace({ [key]: null }))));
  source.on("change", () => outdate(cell));
}

const cellsOf = (view) => [...view.article.querySelectorAll(".cell")].map((box) => box.cell);

// What a cell showed, and the verdicts on it, are about code that is no longer there.
function outdate(cell) {
  const below = cellsOf(cell.view).slice(cell.above().length + 1);
  const next = below.findIndex((each, place) => each.box.matches(".answer") && below.slice(0, place).some(isTest));
  for (const each of [cell, ...below.slice(0, next < 0 ? undefined : next).filter(isTest)]) each.box.classList.add("stale");
}

const isTest = (cell) => cell.box.matches(".test");
