// Run, Check and Replay.

import { codeFiles, isBegun, notebookFile } from "./checkout.js";
import { shownFile } from "./coding.js";
import { $, element, lineFor, show, texts } from "./parts.js";
import { Python, troubleWith } from "./python.js";

const output = $("#output");
let site, python, current, running;

export function setUpRunning(theSite, theCurrent, mayLoad) {
  [site, python, current] = [theSite, new Python(theSite), theCurrent];
  $("#run").onclick = () => run(shownFile(), [], Math.floor(Math.random() * 1e9));
  $("#check").onclick = () => check();
  $("#replay").onclick = () => replay();
  $("#stop").onclick = () => running.stop();
  $("#hide").onclick = () => output.replaceChildren();
  $("#state").textContent = texts.loading;
  mayLoad.then(prepare);
}

async function prepare() {
  const trouble = await python.do("start", {}, []).then(() => "", troubleWith);
  if ($("#stop").disabled) $("#state").textContent = "";
  if (trouble === texts.unavailable && !output.textContent.includes(trouble)) show(output, "text", trouble);
}

// `action` gets a function that gives Python a task. The buttons wait until it has ended.
async function busyWith(action) {
  if (!$("#stop").disabled) return;
  const setBusy = (isBusy) => { for (const each of ["#run", "#check", "#replay", "#stop"]) $(each).disabled = isBusy === (each !== "#stop"); };
  setBusy(true);
  try {
    await action((task, args, { keepsOutput, files = {}, by = python } = {}) => (running = by).do(task, { ...codeFiles(site), ...files }, args, {
      begin() {
        $("#state").textContent = texts.working;
        if (!keepsOutput) output.replaceChildren();
      },
      show: (...shown) => show(output, ...shown),
    }));
    $("#state").textContent = "";
  } catch (error) {
    if (!output.textContent.endsWith(troubleWith(error))) show(output, "text", `\n${troubleWith(error)}`);
    output.scrollTop = output.scrollHeight;
    $("#state").textContent = texts.loading;
    prepare();
  }
  setBusy(false);
}

function check(...more) {
  const assignment = current();
  return busyWith(async (perform) => {
    output.replaceChildren();
    const files = Object.fromEntries(assignment.notebooks.map((each) => [each.path, notebookFile(each)]));
    if (assignment.hasTests) await perform("check", [[`tests/${assignment.name}`, ...more]], { files });
    const code = output.textContent.replace(/^[.FsE]+ *(\[ *\d+%\])?\n/gm, "");
    showReports(code);
    if (!assignment.notebooks.length) return;
    if (!assignment.notebooks.some(isBegun)) return showReports(code, `-- ${texts.notBegun}`);
    // In a Python of their own, since code can tell that IPython has started.
    const by = new Python(site);
    return showReports(code, await perform("notebooks", [assignment.name], { keepsOutput: true, files, by }).finally(() => by.stop()));
  });
}

// The scores come first. Where a report names a command, a button does it.
function showReports(...reports) {
  const parts = reports.map((text) => text.trim().split(/\n{2,}/).filter(Boolean));
  const tables = parts.flatMap((each) => each.splice(Math.max(each.findLastIndex((text) => text.startsWith("--")), 0), 1));
  const button = (label, onclick) => output.append(element("p", {}, element("button", { onclick }, label)));
  output.replaceChildren(...output.querySelectorAll("img"));
  for (const text of [...tables, ...parts.flat()].filter((each) => !each.includes("drawings.svg"))) {
    const step = text.match(/^.*pytest --replay -k (\S+)$/)?.[1];
    const fitted = output.clientWidth < 600 ? text.replace(/^([✓✗·?] .*?) {3,}/gm, "$1: ").replace(/-{9,}/g, "--------") : text;
    const words = fitted.replace(/^-- /, "").replace("`pytest --wait`", `“${texts.wait}”`).replace(/assignments\/\S+\/hints\.md/, texts.hints);
    if (step) button(`${$("#replay").textContent}: ${step}`, () => replay("-k", step));
    else show(output, "text", `${words}\n\n`);
    if (text.includes("pytest --wait")) button(texts.wait, () => check("--wait"));
  }
  output.scrollTop = 0;
}

const replay = (...more) => busyWith((perform) => perform("replay", [[`tests/${current().name}`, ...more]], { keepsOutput: true }));

function run(file, typed, seed) {
  return busyWith(async (perform) => {
    if (await perform("run", [file, typed, seed])) lineFor(output).then((line) => run(file, [...typed, line], seed));
    output.scrollTop = output.scrollHeight;
  });
}
