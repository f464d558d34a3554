// The student's files, with an editor for each.

import { helpers, stubsOf } from "./checkout.js";
import { editor } from "./editor.js";
import { $, element, notify, notifyWithUndo, say, texts } from "./parts.js";
import * as work from "./work.js";

const editors = new Map();
let site, assignment;

export const shownFile = () => $("#file").value;

export function setUpCoding(theSite) {
  site = theSite;
  for (const [id, command] of [["#indent", "indentMore"], ["#outdent", "indentLess"], ["#undo", "undo"]]) {
    $(id).onpointerdown = (event) => event.preventDefault(); // the keyboard stays open
    $(id).onclick = () => editors.get(shownFile()).execCommand(command);
  }
  $("#file").onchange = () => showFile(shownFile() || newFile());
  $("#reset").onclick = () => {
    const FILE = shownFile();
    work.replace({ [FILE]: null });
    notifyWithUndo(say(FILE in assignment.stubs ? "reset" : "deleted", { FILE }));
  };
  work.watch($("#file"), () => assignment && $("#file").length !== filesOf(assignment).length + 1 && showFile(shownFile()));
  new ResizeObserver(() => editors.get(shownFile())?.refresh()).observe($("#editors"));
}

const filesOf = (each) => [...Object.keys(each.stubs), ...helpers(site)];

export function showCode(next) {
  if (next !== assignment) $("#output").replaceChildren();
  const wanted = next === assignment ? shownFile() : "";
  assignment = next;
  $("#coding").classList.toggle("no-code", !next.file);
  $("#check").hidden = !(next.hasTests || next.notebooks.length);
  $("#replay").hidden = !next.hasTests;
  if (next.file) showFile(wanted);
}

function newFile() {
  const name = prompt(texts.fileName)?.trim().replace(/(\.py)?$/, ".py");
  if (!name) return "";
  const taken = [...Object.keys(stubsOf(site)), ...site.assignments.flatMap((each) => each.given)];
  if (!/^[a-z_]\w*\.py$/i.test(name) || taken.some((each) => each.toLowerCase() === name.toLowerCase())) notify(say("badName", { FILE: name }));
  else work.write(name, work.read(name) ?? "");
  return name;
}

function showFile(wanted) {
  const files = filesOf(assignment), file = files.includes(wanted) ? wanted : files[0];
  $("#file").replaceChildren(...files.map((each) => new Option(each, each, false, each === file)), new Option(texts.newFile, ""));
  const stub = assignment.stubs[file] ?? "", base = `${file} began as`;
  if (work.read(file) === null) work.write(base, stub);
  $("#corrected").hidden = (work.read(base) ?? stub) === stub;
  $("#corrected pre").textContent = stub;
  $("#corrected button").onclick = () => { work.write(base, stub); $("#corrected").hidden = true; };
  if (!editors.has(file)) {
    const holder = $("#editors").appendChild(element("div"));
    editors.set(file, editor(holder, stub, file, { lineNumbers: true, screenReaderLabel: file }));
  }
  for (const [each, made] of editors) made.getWrapperElement().parentNode.hidden = each !== file;
  editors.get(file).refresh();
}
