"use strict";
// Students' text only ever goes through textContent. The server escapes what ends in "html".

const $ = (id) => document.getElementById(id);
const LINE_COMMENT = /^(\S+\.py):(\d+) `([^`]*)` (.+)$/; // as in reports/listing.py
const REMARK_KEYS = "abcdefgh";
const TYPING_PAUSE = 800;
const RETRY = 3000;

let questions = [];
let question = null; // with its answers
let answer = null;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

async function ask(name, parameters = {}, body) {
  const query = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(parameters)) query.set(key, value);
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/${name}?${query}`, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (reply && "data" in reply) return reply.data;
  throw new Error(reply?.error ?? "The server does not answer. Is `celltower mark` still running?");
}

// Saving. What is not saved yet outlasts a reload, and is tried again until it is.

const unsaved = new Map(JSON.parse(sessionStorage.unsaved ?? "[]"));
let refusals = [];
let isSaving = false;
let saveTimer;

function change(field, value, delay = 0) {
  const { assignment, cell, maximum } = question;
  for (const member of affected()) {
    member[field] = value;
    if (field === "score") {
      member.doubt = "";
      member.is_waiting = value === "" && member.automatic === null && !member.problem;
    }
    const { student, work } = member;
    const key = JSON.stringify([assignment, cell, student, field]);
    unsaved.set(key, { assignment, cell, student, field, value, maximum, work });
  }
  saveIn(delay);
}

function saveIn(delay) {
  sessionStorage.unsaved = JSON.stringify([...unsaved]);
  $("saved").textContent = unsaved.size ? "Saving …" : refusals.length ? "" : "✓ All saved";
  clearTimeout(saveTimer);
  if (unsaved.size) saveTimer = setTimeout(save, delay);
}

async function save() {
  if (isSaving) return;
  isSaving = true;
  const batch = [...unsaved];
  let problem = "";
  try {
    refusals.push(...(await ask("save", {}, batch.map(([, each]) => each))));
    for (const [key, each] of batch) if (unsaved.get(key) === each) unsaved.delete(key);
  } catch (error) {
    problem = `NOT SAVED. ${error.message}\nKeep this page open: it tries again by itself.`;
  }
  isSaving = false;
  saveIn(problem ? RETRY : 0);
  fail([problem, ...refusals].filter(Boolean).join("\n"));
}

function fail(message) {
  $("failure").textContent = message;
  $("failure").hidden = !message;
  document.title = message ? "NOT SAVED" : "Marking";
  if (message) $("saved").textContent = "";
}

// Marks

function members() {
  return question.answers.filter((each) => each === answer || answer.partners.includes(each.student));
}

function affected() {
  return $("whole").checked ? members() : [answer];
}

function give(typed, moveOn) {
  const text = typed.trim();
  const score = Number(text.replace(",", "."));
  const isValid = text === "" || (/^(\d+([.,]\d\d?)?|[.,]\d\d?)$/.test(text) && score <= question.limit);
  $("invalid").textContent = isValid ? "" : `Not saved. Give a number from 0 to ${question.limit}, like 0,5.`;
  if (!isValid) return;
  change("score", text && String(score));
  if (moveOn) $("score").blur();
  const next = moveOn && text && rotated().find((each) => each.is_waiting);
  if (next) show(next);
  else showMark();
}

function ordered() {
  const scrambled = ({ student }) => [...student].reduce((n, c) => (n * 7919 + c.codePointAt(0) * 104729) % 99991, 1);
  return $("hide").checked ? [...question.answers].sort((a, b) => scrambled(a) - scrambled(b)) : question.answers;
}

function rotated() {
  const all = ordered();
  const index = all.indexOf(answer);
  return [...all.slice(index + 1), ...all.slice(0, index + 1)];
}

// Comments. On the code, one holds a remark and the line comments.

function remarkOf(each) {
  return each.comment.split("\n").filter((line) => !LINE_COMMENT.test(line)).join("\n").trim();
}

function lineCommentsOf(each) {
  return each.comment.split("\n").map((line) => LINE_COMMENT.exec(line)).filter(Boolean);
}

function saveComment(delay) {
  const inputs = [...$("files").querySelectorAll("input")].filter((input) => input.value.trim());
  const lines = $("files").ariaBusy === "true"
    ? lineCommentsOf(answer).map((match) => match[0])
    : inputs.map((input) => `${input.dataset.place} ${input.value.trim()}`);
  change("comment", [$("remark").value.trim(), ...lines].filter(Boolean).join("\n"), delay);
}

function mostUsed(texts) {
  const counts = new Map();
  for (const text of texts.filter(Boolean)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

function showUsedRemarks() {
  const remarks = mostUsed(question.answers.flatMap((each) => remarkOf(each).split("\n")));
  const buttons = remarks.slice(0, 20).map((text, index) => {
    const onclick = () => {
      if (!$("remark").value.includes(text)) $("remark").value = `${$("remark").value.trim()}\n${text}`.trim();
      saveComment(0);
    };
    const key = REMARK_KEYS[index] ? [element("kbd", {}, REMARK_KEYS[index].toUpperCase()), " "] : [];
    return element("button", { onclick }, ...key, text);
  });
  $("used").replaceChildren(...buttons);
  const onLines = mostUsed(question.answers.flatMap((each) => lineCommentsOf(each).map((match) => match[4])));
  $("used-lines").replaceChildren(...onLines.map((value) => element("option", { value })));
}

function commentField(place, value) {
  const input = element("input", { value, placeholder: "Your comment on this line", ariaLabel: `Comment on ${place}` });
  input.dataset.place = place;
  input.setAttribute("list", "used-lines");
  input.oninput = () => saveComment(TYPING_PAUSE);
  input.onblur = () => input.value.trim() || setTimeout(() => input.remove());
  return input;
}

function showCode(files) {
  const rows = Object.entries(files).flatMap(([name, lines]) =>
    lines.map(({ html, quotation }, index) => {
      const node = element("div", { className: "line" }, element("b", {}, index + 1), element("span", { innerHTML: html }));
      const place = `${name}:${index + 1} \`${quotation}\``;
      node.onclick = () => {
        if (node.nextElementSibling?.tagName !== "INPUT") node.after(commentField(place, ""));
        node.nextElementSibling.focus();
      };
      return { name, number: index + 1, quotation, node, place };
    }));
  const listing = (name) => element("div", { className: "code" }, ...rows.filter((row) => row.name === name).map((row) => row.node));
  $("files").replaceChildren(...Object.keys(files).flatMap((name) => [element("b", {}, name), listing(name)]));
  for (const [, name, number, quotation, text] of lineCommentsOf(answer)) {
    const distance = (row) => Math.abs(row.number - number);
    const [row] = rows.filter((each) => each.name === name && each.quotation === quotation).sort((a, b) => distance(a) - distance(b));
    const field = commentField(row?.place ?? `${name}:${number} \`${quotation}\``, text);
    if (row) row.node.after(field);
    else $("files").prepend(element("div", { className: "code" }, ` On a line that is gone: ${quotation}`, field));
  }
  $("files").ariaBusy = "false";
}

// What is on the screen

function showMark() {
  const all = ordered();
  const label = (each, index) => {
    const name = $("hide").checked ? `Student ${index + 1}` : each.name;
    return `${name} · ${each.is_waiting ? "to mark" : each.score || (each.automatic ?? "–")}`;
  };
  $("student").replaceChildren(...all.map((each, index) => new Option(label(each, index), each.student, false, each === answer)));
  question.waiting = all.filter((each) => each.is_waiting).length;
  showQuestions();
  $("progress").textContent = question.waiting ? `${question.waiting} of ${all.length} to mark` : "✓ None left to mark";
  $("score").value = answer.score;
  $("score").placeholder = answer.automatic ?? "";
  $("keep").hidden = !answer.doubt;
  for (const button of $("buttons").children) button.ariaPressed = String(button.textContent === answer.score);
  const notes = [answer.problem, answer.doubt, ...($("hide").checked ? [] : answer.reasons)];
  $("notes").replaceChildren(...notes.filter(Boolean).map((text) => element("p", { className: "note" }, text)));
}

async function show(next) {
  answer = next;
  history.replaceState(null, "", `#${new URLSearchParams({ question: keyOf(question), student: $("hide").checked ? "" : answer.student })}`);
  $("invalid").textContent = "";
  $("group").hidden = !answer.partners.length;
  $("whole").checked = members().every((each) => each.score === answer.score && each.comment === answer.comment);
  $("answer").textContent = question.kind === "code" || answer.problem ? "" : answer.text || "No answer.";
  $("remark").value = remarkOf(answer);
  $("files").ariaBusy = "true";
  for (const id of ["files", "pictures", "report"]) $(id).replaceChildren();
  showMark();
  showUsedRemarks();
  if (question.kind !== "code" && !answer.has_pictures) return;
  const { assignment, cell } = question;
  const work = await ask("work", { assignment, cell, student: next.student });
  if (answer !== next) return;
  $("pictures").replaceChildren(...(work.pictures ?? []).map((src) => element("img", { src, alt: "A picture in the answer" })));
  $("report").textContent = work.report ?? "";
  if (work.files) showCode(work.files);
}

function keyOf({ assignment, cell }) {
  return `${assignment}/${cell}`;
}

function showQuestions() {
  const option = (each) => {
    const waiting = each.waiting ? ` (${each.waiting} to mark)` : "";
    return new Option(`${each.assignment}: ${each.title}${waiting}`, keyOf(each), false, each === question);
  };
  const byHand = questions.filter((each) => each.kind !== "test" || each.waiting);
  const others = questions.filter((each) => !byHand.includes(each));
  $("question").replaceChildren(...byHand.map(option), element("optgroup", { label: "Checked automatically" }, ...others.map(option)));
}

async function open(next, student) {
  const { assignment, cell } = next;
  if (unsaved.size) await save();
  question = Object.assign(next, await ask("answers", { assignment, cell }));
  for (const each of unsaved.values()) {
    const own = keyOf(each) === keyOf(question) && question.answers.find((other) => other.student === each.student);
    if (own) own[each.field] = each.value;
  }
  $("task").innerHTML = question.question_html;
  $("model").innerHTML = question.model_html;
  $("scheme").innerHTML = question.scheme_html;
  const bonus = question.limit - question.maximum;
  $("limit").textContent = `/ ${question.maximum}${bonus ? ` + ${bonus} bonus` : ""}`;
  $("remarking").hidden = question.kind === "test";
  const step = question.limit <= 4 ? 0.5 : 1;
  const marks = hasDigitKeys() ? Array.from({ length: Math.floor(question.limit / step) + 1 }, (_, n) => String(n * step)) : [];
  $("buttons").replaceChildren(...marks.map((mark) => element("button", { onclick: () => give(mark, true) }, mark)));
  $("help").textContent = [
    hasDigitKeys() ? "A digit gives that mark, and moves on." : "Type a mark, then Enter.",
    question.kind === "code" ? "Click a line to comment on it. An empty mark is the automatic one." : "",
    "← and → go through the class. Esc leaves a field.",
  ].join(" ");
  const all = ordered();
  await show(all.find((each) => each.student === student) ?? all.find((each) => each.is_waiting) ?? all[0]);
}

function hasDigitKeys() {
  return question.limit < 10;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !answer) return;
  const key = event.key.toLowerCase();
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "enter" && event.target === $("score")) give($("score").value, true);
    else if (key === "escape" || (key === "enter" && event.target.matches("input"))) event.target.blur();
    return;
  }
  const focus = (id) => () => { $(id).focus(); if (id === "score") $(id).select(); };
  const actions = { arrowleft: $("previous").onclick, arrowright: $("next").onclick, m: focus("score"), r: focus("remark"), n: () => $("hide").click() };
  if (/^\d$/.test(key) && !hasDigitKeys()) return focus("score")();
  if (/^\d$/.test(key)) actions[key] = () => event.repeat || give(key, true);
  if (key.length === 1 && REMARK_KEYS.includes(key)) actions[key] = () => $("used").children[REMARK_KEYS.indexOf(key)]?.click();
  if (answer.doubt && !event.target.matches("button")) actions.enter = $("keep").onclick;
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  actions[key]();
}

async function start() {
  $("hide").checked = sessionStorage.hide === "true";
  $("hide").onchange = () => { sessionStorage.hide = $("hide").checked; show(answer); };
  $("previous").onclick = () => show(rotated().at(-2) ?? answer);
  $("next").onclick = () => show(rotated()[0]);
  $("student").onchange = ({ target }) => { target.blur(); show(question.answers.find((each) => each.student === target.value)); };
  $("question").onchange = ({ target }) => { target.blur(); open(questions.find((each) => keyOf(each) === target.value)); };
  $("score").onchange = () => give($("score").value, false);
  $("keep").onclick = () => give(answer.score, true);
  $("remark").oninput = () => saveComment(TYPING_PAUSE);
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => { document.activeElement.blur(); if (unsaved.size) event.preventDefault(); });
  addEventListener("unhandledrejection", ({ reason }) => fail(reason.message));
  questions = await ask("questions");
  const wanted = new URLSearchParams(location.hash.slice(1));
  const first = questions.find((each) => keyOf(each) === wanted.get("question")) ?? questions.find((each) => each.waiting);
  await open(first ?? questions[0], wanted.get("student"));
}

start();
