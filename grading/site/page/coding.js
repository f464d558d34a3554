// The editor, with Run, Check and Replay.

import { $, editor, element, show, texts } from "./parts.js";
import { Stopped } from "./python.js";
import * as work from "./work.js";

const editors = new Map();
const output = $("#output");
let site, python, assignment;

export function setUpCoding(theSite, thePython) {
  [site, python] = [theSite, thePython];
  $("#run").onclick = () => run([], Math.floor(Math.random() * 1e9));
  $("#check").onclick = () => check();
  $("#replay").onclick = () => perform("replay", [[`tests/${assignment.name}`]], true);
  $("#stop").onclick = () => python.stop();
  for (const [id, command] of [["#indent", "indentMore"], ["#outdent", "indentLess"], ["#undo", "undo"]]) {
    $(id).onpointerdown = (event) => event.preventDefault(); // the keyboard stays open
    $(id).onclick = () => editors.get(assignment).execCommand(command);
  }
  prepare();
}

export function showCode(next) {
  if (next !== assignment) output.replaceChildren();
  assignment = next;
  $("#coding").hidden = !next.file;
  if (!next.file) return;
  const base = `${next.file} began as`;
  if (work.read(next.file) === null) work.write(base, next.stub);
  $("#corrected").hidden = (work.read(base) ?? next.stub) === next.stub;
  $("#corrected pre").textContent = next.stub;
  $("#corrected button").onclick = () => { work.write(base, next.stub); $("#corrected").hidden = true; };
  if (!editors.has(next)) {
    const holder = $("#editors").appendChild(element("div"));
    editors.set(next, editor(holder, next.stub, next.file, { lineNumbers: true, screenReaderLabel: next.file }));
  }
  for (const [each, made] of editors) made.getWrapperElement().parentNode.hidden = each !== next;
  editors.get(next).refresh();
}

async function prepare() {
  $("#state").textContent = texts.loading;
  await python.do("prepare", {}, [site.preload]).catch(() => {});
  if ($("#stop").disabled) $("#state").textContent = "";
}

function setBusy(isBusy) {
  for (const id of ["#run", "#check", "#replay"]) $(id).disabled = isBusy;
  $("#stop").disabled = !isBusy;
}

async function perform(task, args, keepsOutput = false) {
  if (!$("#stop").disabled) return undefined;
  setBusy(true);
  const listener = {
    begin() {
      $("#state").textContent = texts.working;
      if (!keepsOutput) output.replaceChildren();
    },
    show: (...shown) => show(output, ...shown),
  };
  try {
    const result = await python.do(task, work.codeFiles(site.assignments), args, listener);
    $("#state").textContent = "";
    return result;
  } catch (error) {
    show(output, "text", `\n${error instanceof Stopped ? texts.stopped : texts.crashed}\n`);
    if (!(error instanceof Stopped)) console.warn(error);
    prepare();
    return undefined;
  } finally {
    setBusy(false);
    output.scrollTop = task === "check" ? 0 : output.scrollHeight;
    editors.get(assignment)?.refresh();
  }
}

// Where the report names a command, a button does it. The score comes first.
async function check(...more) {
  const tests = `tests/${assignment.name}`;
  if ((await perform("check", [[tests, ...more]])) === undefined) return;
  const paragraphs = output.textContent.replace(/^[.FsE]+ *(\[ *\d+%\])?\n/gm, "").trim().split(/\n{2,}/);
  const table = paragraphs.findLastIndex((text) => text.startsWith("--"));
  output.replaceChildren();
  for (const text of table < 0 ? paragraphs : [...paragraphs.splice(table), ...paragraphs]) {
    const step = text.match(/^.*pytest --replay -k (\S+)$/)?.[1];
    const replay = () => perform("replay", [[tests, "-k", step]], true);
    if (step) output.append(element("p", {}, element("button", { onclick: replay }, `${$("#replay").textContent}: ${step}`)));
    else show(output, "text", `${text}\n\n`);
    if (text.includes("pytest --wait")) output.append(element("p", {}, element("button", { onclick: () => check("--wait") }, "pytest --wait")));
  }
}

async function run(typed, seed) {
  if (!(await perform("run", [assignment.file, typed, seed]))) return;
  const line = element("input", { ariaLabel: "input()", autocapitalize: "off", spellcheck: false });
  line.onkeydown = (event) => { if (event.key === "Enter") run([...typed, line.value], seed); };
  output.append(line);
  line.focus();
}
