// A notebook: the teacher's cells, with the student's answers in them.

import { editor, element, prose, show, texts } from "./parts.js";
import { Python, Stopped } from "./python.js";
import * as work from "./work.js";

let kernel;
let owner, done = new Set(), isBusy = false; // the notebook whose cells the kernel has run

export function notebookView(site, notebook, isPage, article) {
  const { course, libraries, notebooks } = site.archives;
  kernel ??= new Python(site, [course, libraries, notebooks]);
  if (!kernel.starts) kernel.do("cell", {}, [".", ""]).catch(() => {});
  const code = [];
  article.append(element("p", { className: "quiet" }, texts.above));
  for (const cell of notebook.cells) {
    const key = cell.isOpen && work.cellKey(notebook, cell);
    if (cell.html) article.append(element("div", { className: "prose" }, prose(cell.html, notebook.path, isPage)));
    if (cell.isCode) code.push(codeCell(article, cell, key, code.length, (place) => runUpTo(place, code, site, notebook)));
    else if (key) article.append(writtenAnswer(cell, key));
  }
}

function writtenAnswer(cell, key) {
  const isBlank = cell.isTask || /^[\p{Lu} ]+$/u.test(cell.source);
  const box = element("textarea", { value: work.read(key) ?? (isBlank ? "" : cell.source), placeholder: texts.answer, ariaLabel: texts.answer });
  box.oninput = () => work.write(key, box.value);
  box.onfocus = work.refresh;
  work.watch(key, (text) => { if (box.value !== text) box.value = text; });
  return box;
}

function codeCell(article, cell, key, place, run) {
  const button = element("button", { title: texts.cell, ariaLabel: texts.cell }, "▶");
  const [holder, output] = [element("div"), element("div", { className: "output" })];
  const box = element("div", { className: `cell ${key ? cell.role : "locked"}` }, button, holder, output);
  article.append(box);
  button.onclick = () => (isBusy ? kernel.stop() : run(place));
  const keys = { "Shift-Enter": () => !isBusy && run(place)?.then(() => focusNext(box)) };
  const source = editor(holder, cell.source, key, { viewportMargin: Infinity, extraKeys: keys });
  source.on("change", () => done.delete(source));
  return { box, button, output, source, isTest: cell.role === "test" };
}

function focusNext(box) {
  const cells = [...box.parentNode.querySelectorAll(".cell .CodeMirror")];
  cells[cells.findIndex((each) => box.contains(each)) + 1]?.CodeMirror.focus();
}

async function runUpTo(place, code, site, notebook) {
  const folder = notebook.path.replace(/[^/]*$/, "");
  const ask = (source, listener) => kernel.do("cell", work.codeFiles(site.assignments), [folder, source], listener);
  let cell = code[place];
  isBusy = true;
  cell.button.textContent = "■";
  cell.output.replaceChildren(texts.loading);
  try {
    if (owner !== notebook) await ask("get_ipython().reset(new_session=False)");
    if (owner !== notebook) [owner, done] = [notebook, new Set()];
    for (cell of code.slice(0, place + 1)) {
      if (done.has(cell.source) && cell !== code[place]) continue;
      const { output } = cell;
      output.replaceChildren();
      const hasPassed = await ask(cell.source.getValue(), { show: (...shown) => show(output, ...shown) });
      cell.box.classList.toggle("passed", hasPassed && cell.isTest);
      cell.box.classList.toggle("failed", !hasPassed);
      done.add(cell.source);
    }
  } catch (error) {
    owner = null;
    code[place].output.replaceChildren();
    show(cell.output, "text", `\n${error instanceof Stopped ? texts.stopped : texts.crashed}`);
  }
  isBusy = false;
  code[place].button.textContent = "▶";
  cell.output.scrollIntoView({ block: "nearest" });
}
