"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { steps, frames, variables, places } = data;
const NEWEST_CALLS = 5;
const OLDEST_CALLS = 3;
const ARGUMENT_LENGTH = 36;

let position = 0;

function say(key, blanks = {}) {
  return data.words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

// Strings become text nodes, so nothing of the student's is ever read as HTML.
function element(tag, content, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...[content].flat());
  return made;
}

function followsGap(index) {
  return index > 0 && steps[index].number > steps[index - 1].number + 1;
}

// The calls that are running, the newest first, each with the line that it has reached.
function stackAt(step) {
  const stack = [];
  for (let { frame, line } = step; frame >= 0; ) {
    stack.push({ ...frames[frame], line });
    ({ caller: frame, called_at: line } = frames[frame]);
  }
  return stack;
}

function afterThisLine() {
  const depth = stackAt(steps[position]).length;
  const ends = (step, index) => followsGap(index) || stackAt(step).length <= depth;
  const found = steps.findIndex((step, index) => index > position && ends(step, index));
  return found < 0 ? steps.length - 1 : found;
}

function showEvent(step) {
  const blanks = { ...frames[step.frame], line: places[step.line][1], value: step.value };
  const sentences = [say(step.kind, blanks)];
  if (followsGap(position)) sentences.unshift(say("after_gap", { step: steps[position - 1].number }));
  byId("event").textContent = sentences.join(" ");
  document.body.dataset.kind = step.kind;
}

function showFile(file) {
  const rows = (data.files[file] ?? []).map((text) => element("div", text));
  rows.forEach((row, index) => (row.dataset.number = index + 1));
  const [start, stop] = data.repeating;
  for (const step of steps.filter(({ number }) => start <= number && number < stop)) {
    const [name, line] = places[step.line];
    if (name === file) rows[line - 1]?.classList.add("repeating");
  }
  byId("file").textContent = file;
  byId("code").replaceChildren(...rows);
}

function showLine(step) {
  const [file, line] = places[step.line];
  const code = byId("code");
  if (byId("file").textContent !== file) showFile(file);
  code.querySelector(".current")?.classList.remove("current");
  const row = code.children[line - 1];
  if (!row) return;
  row.classList.add("current");
  const top = row.offsetTop - code.scrollTop;
  if (top < row.offsetHeight || top > code.clientHeight - 2 * row.offsetHeight) {
    code.scrollTop = row.offsetTop - code.clientHeight / 3;
  }
  // On a narrow screen the failure stands above the code, and is read before the first step.
  if (position > 0) code.scrollIntoView({ block: "nearest" });
}

function showVariables(step, group) {
  const before = steps.slice(0, position).findLast(({ frame }) => frame === step.frame);
  const rows = step[group].map((number) => {
    const [name, value] = variables[number];
    const cells = [element("b", name), element("span", value)];
    if (!before || before[group].includes(number)) return element("div", cells, "variable");
    return element("div", [...cells, element("small", say("changed"))], "variable changed");
  });
  byId(group).replaceChildren(...(rows.length ? rows : [element("small", say("no_variables"))]));
}

function callRow(call) {
  const shorten = (text) => (text.length > ARGUMENT_LENGTH ? `${text.slice(0, ARGUMENT_LENGTH)}…` : text);
  const pairs = call.arguments.map((number) => shorten(variables[number].join("=")));
  const [file, line] = places[call.line];
  return element("li", [
    element("span", `${call.function}(${pairs.join(", ")})`),
    element("small", say("place", { file, line })),
  ]);
}

function showStack(step) {
  const rows = stackAt(step).map(callRow);
  const number = rows.length - NEWEST_CALLS - OLDEST_CALLS;
  if (number > 1) {
    rows.splice(NEWEST_CALLS, number, element("li", element("small", say("hidden_calls", { number }))));
  }
  byId("stack").replaceChildren(...rows);
}

function showPrinted() {
  const box = byId("printed");
  const parts = steps.slice(0, position + 1).map((step) => step.printed);
  box.parentElement.hidden = !parts.some(Boolean);
  box.textContent = parts
    .map((text, index) => (followsGap(index) ? `\n${say("printed_gap")}\n${text}` : text))
    .join("");
  box.scrollTop = box.scrollHeight;
}

function showControls(step) {
  const text = say("position", { step: step.number, total: data.total });
  byId("position").textContent = text;
  byId("slider").value = position;
  byId("slider").setAttribute("aria-valuetext", text);
  // Not `disabled`: a disabled button that has the focus swallows the arrow keys.
  const disable = (ids, off) => ids.forEach((id) => byId(id).setAttribute("aria-disabled", off));
  disable(["first", "back"], position === 0);
  disable(["next", "over", "last"], position === steps.length - 1);
}

function goTo(index) {
  position = Math.max(0, Math.min(index, steps.length - 1));
  const step = steps[position];
  showControls(step);
  showEvent(step);
  showLine(step);
  showVariables(step, "own");
  showVariables(step, "top_level");
  byId("top_level").parentElement.hidden = step.top_level.length === 0;
  showStack(step);
  showPrinted();
}

function showFailure() {
  // Sentences may wrap on a narrow screen. Drawings, which are indented, may not.
  const row = (text) => element("div", text, text.startsWith(" ") ? "drawing" : "");
  byId("failure").append(...data.failure.split("\n").map(row));
  byId("ending").append(...data.ending.map((sentence) => element("p", sentence)));
  const [start, stop] = data.repeating;
  if (start < stop) {
    const button = element("button", say("to_repeating", { step: start }));
    button.onclick = () => goTo(steps.findIndex(({ number }) => number === start));
    byId("ending").append(button);
  }
}

function showWords() {
  document.documentElement.lang = say("language");
  document.title = byId("title").textContent = say("title", { title: data.title });
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = say(node.dataset.word);
  byId("slider").setAttribute("aria-label", say("slider"));
}

function listen() {
  const moves = {
    first: () => goTo(0),
    back: () => goTo(position - 1),
    next: () => goTo(position + 1),
    over: () => goTo(afterThisLine()),
    last: () => goTo(steps.length - 1),
  };
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
  byId("slider").max = steps.length - 1;
  byId("slider").oninput = (event) => goTo(Number(event.target.value));
  document.onkeydown = (event) => {
    const move = { ArrowLeft: moves.back, ArrowRight: event.shiftKey ? moves.over : moves.next }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move();
  };
}

showWords();
showFailure();
listen();
goTo(0);
