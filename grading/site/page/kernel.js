// Runs notebooks' cells, each in its turn. The cells above one run first, if they have not yet.

import { codeFiles } from "./checkout.js";
import { lineFor, show, texts } from "./parts.js";
import { Python, Stopped, troubleWith } from "./python.js";

const waiting = []; // the first is running
let python, interrupt;
let owner, done; // the notebook whose cells Python has run, and those cells

export const kernel = {
  prepare(site) {
    if (!python) (python = new Python(site)).do("cell", {}, [".", "", [], false]).catch(() => {});
  },
  add(cell) {
    if (waiting.includes(cell)) return;
    cell.button.textContent = "…";
    if (waiting.push(cell) === 1) workOff();
  },
  toggle(cell) {
    if (cell === waiting[0]) (interrupt ?? (() => python.stop()))();
    else if (waiting.includes(cell)) waiting.splice(waiting.indexOf(cell), 1)[0].button.textContent = "▶";
    else this.add(cell);
  },
};

const isDue = (cell) => !done.has(cell) || cell.box.matches(".stale:not(.test)");

async function workOff() {
  while (waiting.length) {
    const [wanted] = waiting;
    let cell = wanted, count = 1;
    wanted.button.textContent = "■";
    wanted.output.replaceChildren(texts.working);
    try {
      do {
        if (owner !== wanted.view) await perform(wanted.view, "get_ipython().reset(new_session=False)", []);
        if (owner !== wanted.view) [owner, done] = [wanted.view, new Set()];
        for (cell of wanted.above().filter(isDue)) await run(cell);
      } while (owner !== wanted.view);
      await run((cell = wanted));
    } catch (error) {
      if (!interrupt) owner = null;
      [count, interrupt] = [waiting.length, null];
      if (cell !== wanted) wanted.output.replaceChildren();
      cell.output.querySelector("input")?.remove();
      show(cell.output, "text", `\n${troubleWith(error)}`);
    }
    for (const each of waiting.splice(0, count)) each.button.textContent = "▶";
    cell.output.scrollIntoView({ block: "nearest" });
  }
}

function perform({ site, notebook, article }, source, typed, listener) {
  const mayAsk = [...article.querySelectorAll(".cell")].some((box) => box.cell.source.getValue().includes("input"));
  return python.do("cell", codeFiles(site), [notebook.path.replace(/[^/]*$/, ""), source, typed, mayAsk], listener);
}

async function run(cell) {
  const { box, output, source } = cell, code = source.getValue(), typed = [];
  const listener = { begin: () => output.replaceChildren(), show: (...shown) => show(output, ...shown) };
  let ending;
  while ((ending = await perform(cell.view, code, typed, listener)) === "waiting") {
    typed.push(await new Promise((resolve, reject) => { interrupt = () => reject(new Stopped()); lineFor(output).then(resolve); }));
    interrupt = null;
  }
  // Python starts afresh, or a check would pass on what the answer was before.
  if (ending === "failed" && done.has(cell) && box.matches(".answer:not(.failed)")) owner = null;
  box.classList.toggle("passed", ending === "passed" && box.matches(".test"));
  box.classList.toggle("failed", ending === "failed");
  box.classList.toggle("stale", source.getValue() !== code);
  done.add(cell);
}
