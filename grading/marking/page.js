// Students' text only ever goes through textContent. The server escapes what ends in "html".
/* global Outbox, ServerError, TOKEN, ask, rubric */

const $ = (id) => document.getElementById(id);
const REMARK_KEYS = "abcdefgh";
const MOST_REMARKS = 20;
const TYPING_PAUSE = 800;
const DECIMAL_PAUSE = 3000; // so long after a digit, a point or comma goes on with that mark

let questions = [];
let question = null; // with its answers
let answer = null; // the one on the screen
let coming = null; // the one that is being loaded
let edits = 0;
let lastDigit = null;
let remarkIds = []; // of what the remark's field showed when the teacher began to type
const outbox = new Outbox(showSaving, (batch) => {
  if (batch.some((each) => members().some((member) => member.student === each.student))) refresh();
});

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function showSaving(error = "") {
  const message = [error, outbox.problem, ...outbox.refusals].filter(Boolean).join("\n");
  $("failure").textContent = message;
  $("failure").hidden = !message;
  document.title = message ? "NOT SAVED" : "Marking";
  showSaved();
}

function showSaved() {
  const state = hasTypedMark() || rubric.isTouched() ? "Enter saves the mark" : outbox.changes.length ? "Saving …" : "✓ All saved";
  $("saved").textContent = $("failure").hidden && !$("invalid").textContent ? state : "";
}

// Changes. Each names what the teacher saw, and replaces only that.

function members() {
  return question?.answers.filter((each) => each === answer || answer?.partners.includes(each.student)) ?? [];
}

function affected() {
  return $("whole").checked ? members() : [answer];
}

// A member who is marked alone is not overwritten by a partner's earlier choice.
function keepWhole() {
  for (const each of members()) each.is_whole &&= $("whole").checked;
  answer.is_whole = $("whole").checked;
}

function change(field, value, replaces, delay = 0, line = null, met = null) {
  const { assignment, cell, maximum } = question;
  const { student, work, handin } = answer;
  const is_shared = $("whole").checked;
  const made = { assignment, cell, maximum, student, work, handin, field, value, line, replaces, is_shared, met };
  const token = outbox.add(made, delay);
  edits += 1;
  keepWhole();
  apply({ ...made, token });
  return token;
}

function apply({ student, field, value, line, replaces, is_shared, token, met }) {
  const own = question.answers.find((each) => each.student === student);
  const isReplaced = ({ id }) => replaces.some((old) => id.endsWith(old)) || id.endsWith(token);
  for (const each of question.answers.filter((other) => other === own || (is_shared && own?.partners.includes(other.student)))) {
    const list = `${field}s`;
    each[list] = [...each[list].filter((old) => !isReplaced(old)), { id: token, value, line }];
    if (field === "score") Object.assign(each, { score: value, met: Object.fromEntries(met ?? []), doubt: "", is_waiting: !value && each.needs_mark });
  }
}

function applyUnsaved() {
  for (const each of outbox.changes) if (keyOf(each) === keyOf(question)) apply(each);
}

function idsOf(list, answers = affected()) {
  return answers.flatMap((each) => each[list].map(({ id }) => id));
}

// Another tab, or a run of `grade`, may have changed what is on the screen.
async function refresh() {
  const [shown, before] = [answer, edits];
  const { assignment, cell } = question;
  const team = await ask("team", { assignment, cell, student: shown.student }).catch(() => null);
  if (!team || answer !== shown || edits !== before || coming) return;
  const isOtherWork = team.some((each) => each.student === shown.student && each.handin !== shown.handin);
  if (isOtherWork && isTyping()) return;
  for (const fresh of team) Object.assign(question.answers.find((each) => each.student === fresh.student) ?? {}, fresh);
  applyUnsaved();
  if (isOtherWork) return show(shown);
  showMark();
  if (document.activeElement !== $("remark")) showRemark();
  if (!$("files").contains(document.activeElement)) showLineComments();
}

function isTyping() {
  return document.activeElement.matches("textarea, input:not([type=checkbox])");
}

// Marks

function hasTypedMark() {
  const text = $("score").value.trim();
  return Boolean(answer) && (text && String(Number(text.replace(",", ".")))) !== answer.score;
}

// A mark that could not be taken is corrected or cancelled before its answer leaves the screen.
function leave(action) {
  if (rubric.isTouched()) rubric.give(false);
  $("work").focus(); // which saves a typed mark
  if (!$("invalid").textContent) return action();
  $("score").focus();
  showMark();
}

function give(typed, moveOn) {
  const text = typed.trim();
  const score = Number(text.replace(",", "."));
  const isValid = text === "" || (/^((0|[1-9]\d*)([.,]\d\d?)?|[.,]\d\d?)$/.test(text) && score <= question.limit);
  $("invalid").textContent = isValid ? "" : `Not saved. Give a number from 0 to ${question.limit}, like 0,5, or press Esc.`;
  if (!isValid || (coming && coming !== answer)) return showSaved();
  change("score", text && String(score), idsOf("scores"), 0, null, rubric.take(text));
  if (!moveOn) return showMark();
  $("score").value = answer.score;
  $("work").focus();
  const next = (text || !answer.is_waiting) && rotated().find((each) => each.is_waiting);
  if (next) show(next);
  else showMark();
}

// 1,52 may be 1,5 for this answer and 2 for the next, with no Enter between them.
function giveTyped(moveOn) {
  const text = $("score").value.trim();
  const warning = `Not saved. If ${text} is one mark, press Enter. Otherwise press Esc.`;
  const isConfirmed = moveOn && $("invalid").textContent === warning;
  if (isConfirmed || !/^\d*[.,]5[1-9]$/.test(text)) return give(text, moveOn);
  $("invalid").textContent = warning;
  showSaved();
}

function giveDigit(digit) {
  const given = { answer, digit, before: answer.score, time: Date.now() };
  give(digit, true);
  lastDigit = given;
}

function goOnWithDecimals(point, given) {
  const isRecent = given && Date.now() - given.time < DECIMAL_PAUSE;
  if (isRecent && (coming || given.answer !== answer)) show(given.answer);
  $("score").focus();
  if (isRecent) give(given.before, false); // the digit was only the start of a mark
  $("score").value = (isRecent ? given.digit : "") + point;
  showSaved();
}

function ordered() {
  const scrambled = ({ student }) => [...student].reduce((n, c) => (n * 7919 + c.codePointAt(0) * 104729) % 99991, 1);
  return $("hide").checked ? [...question.answers].sort((a, b) => scrambled(a) - scrambled(b)) : question.answers;
}

function rotated() {
  const all = ordered();
  const index = all.indexOf(coming ?? answer);
  return [...all.slice(index + 1), ...all.slice(0, index + 1)];
}

// Remarks and line comments

function textsOf(list) {
  return [...new Set(list.map(({ value }) => value).filter(Boolean))];
}

function saveRemark(delay) {
  const others = affected().filter((each) => each !== answer);
  remarkIds = [change("remark", $("remark").value, [...remarkIds, ...idsOf("remarks", others)], delay)];
  preview($("remark"), $("preview"));
}

function showRemark() {
  $("remark").value = textsOf(answer.remarks).join("\n");
  remarkIds = idsOf("remarks", [answer]);
  preview($("remark"), $("preview"));
}

async function preview(field, box) {
  const text = field.value;
  const html = text.trim() && (await ask("preview", {}, { text }).catch(() => ""));
  if (field.value === text) box.innerHTML = html;
}

function mostUsed(texts) {
  const counts = new Map();
  for (const text of texts.filter(Boolean)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

// A remark keeps its place, and so its letter. Only one that nobody has any more gives it up.
function showUsedRemarks() {
  const key = `${TOKEN}/remarks/${keyOf(question)}`;
  const used = mostUsed(question.answers.flatMap((each) => textsOf(each.remarks).flatMap((text) => text.split("\n"))));
  const places = JSON.parse(localStorage.getItem(key) ?? "[]");
  for (const text of used.filter((each) => !places.includes(each))) {
    const free = places.findIndex((each) => !used.includes(each));
    if (free >= 0 || places.length < MOST_REMARKS) places[free < 0 ? places.length : free] = text;
  }
  localStorage.setItem(key, JSON.stringify(places));
  const buttons = places.map((text, index) => {
    const onclick = () => {
      if (!$("remark").value.split("\n").includes(text)) $("remark").value = [$("remark").value.trimEnd(), text].filter(Boolean).join("\n");
      saveRemark(0);
    };
    const letter = REMARK_KEYS[index] ? [element("kbd", {}, REMARK_KEYS[index].toUpperCase()), " "] : [];
    return element("button", { onclick }, ...letter, text);
  });
  $("used").replaceChildren(...buttons);
  const onLines = mostUsed(question.answers.flatMap((each) => textsOf(each.lines)));
  $("used-lines").replaceChildren(...onLines.map((value) => element("option", { value })));
}

function commentField({ id, value, line }) {
  const input = element("input", { value, placeholder: "Your comment on this line", ariaLabel: `Comment on line ${line.number}` });
  const box = element("div", { className: "preview" });
  const label = line.is_earlier ? `On line ${line.number} of an earlier hand-in: ${line.quotation}` : "";
  const field = element("div", { className: "comment" }, label, input, box);
  const showPreview = () => (/[`*]/.test(input.value) ? preview(input, box) : box.replaceChildren());
  input.setAttribute("list", "used-lines");
  input.oninput = () => {
    id = change("line", input.value, id ? [id] : [], TYPING_PAUSE, line);
    showPreview();
  };
  input.onblur = () => input.value.trim() || setTimeout(() => field.remove());
  showPreview();
  return field;
}

function showLineComments() {
  for (const field of $("files").querySelectorAll(".comment")) field.remove();
  const rows = [...$("files").querySelectorAll(".line")];
  for (const comment of answer.lines.filter(({ value }) => value).reverse()) {
    const { file, number, is_earlier } = comment.line;
    const row = !is_earlier && rows.find(({ place }) => place?.file === file && place.number === number);
    if (row) row.after(commentField(comment));
    else $("files").prepend(commentField(comment));
  }
}

function showCode(files) {
  const row = (file) => ({ html, quotation }, index) => {
    const node = element("div", { className: "line" }, element("b", {}, index + 1), element("span", { innerHTML: html }));
    if (question.kind !== "code") return node;
    const place = { file, number: index + 1, quotation };
    const onclick = () => {
      if (!node.nextElementSibling?.matches(".comment")) node.after(commentField({ value: "", line: place }));
      node.nextElementSibling.querySelector("input").focus();
    };
    return Object.assign(node, { place, onclick, tabIndex: index ? -1 : 0 });
  };
  const listings = Object.entries(files).map(([name, lines]) => [element("b", {}, name), element("div", { className: "code" }, ...lines.map(row(name)))]);
  $("files").replaceChildren(...listings.flat());
  showLineComments();
}

function moveLine(step) {
  const rows = [...$("files").querySelectorAll(".line")];
  const firstInView = rows.find((row) => row.getBoundingClientRect().top >= $("work").getBoundingClientRect().top);
  const index = rows.indexOf(document.activeElement);
  (index < 0 ? firstInView : rows[index + step])?.focus();
}

// What is on the screen

function conflicts() {
  const choice = (rivals, text, pick) => {
    const values = [...new Set(rivals.map(({ value }) => value))];
    const buttons = values.map((value) => element("button", { onclick: () => pick(value) }, value || "None"));
    return values.length > 1 ? [element("div", { className: "note conflict" }, text, ...buttons)] : [];
  };
  const pickRemark = (value) => {
    change("remark", value, idsOf("remarks"));
    showRemark();
    showMark();
  };
  const onLine = (rivals) => choice(rivals, `You wrote two comments on line ${rivals[0].line.number}, in two places. Keep: `, (value) => {
    change("line", value, rivals.map(({ id }) => id), 0, rivals[0].line);
    showLineComments();
    showMark();
  });
  const comments = answer.lines.filter(({ value }) => value || answer.doubt); // one tab may have deleted it
  const byLine = Map.groupBy(comments, ({ line }) => [line.file, line.number, line.quotation, Boolean(line.is_earlier)].join());
  return [
    ...choice(answer.scores, "You gave two marks, in two places. Keep: ", (value) => give(value, false)),
    ...choice(answer.remarks, "You wrote two remarks, in two places. Edit them below, or keep: ", pickRemark),
    ...[...byLine.values()].flatMap(onLine),
  ];
}

function showMark() {
  const all = ordered();
  const label = (each, index) => {
    const name = $("hide").checked ? `Student ${index + 1}` : each.name;
    return `${name} · ${each.is_waiting ? "to mark" : each.score || (each.automatic ?? "–")}`;
  };
  if (document.activeElement !== $("student")) {
    $("student").replaceChildren(...all.map((each, index) => new Option(label(each, index), each.student, false, each === answer)));
  }
  question.waiting = all.filter((each) => each.is_waiting).length;
  if (document.activeElement !== $("question")) showQuestions();
  $("progress").textContent = question.waiting ? `${question.waiting} of ${all.length} to mark` : "✓ None left to mark";
  if (document.activeElement !== $("score") && !$("invalid").textContent) $("score").value = answer.score;
  showSaved();
  rubric.show();
  $("score").placeholder = answer.automatic ?? "";
  const choices = conflicts();
  $("keep").hidden = !answer.doubt || choices.length > 0;
  for (const button of $("buttons").children) button.ariaPressed = String(button.textContent === answer.score);
  const notes = [answer.problem, choices.length ? "" : answer.doubt, ...($("hide").checked ? [] : answer.reasons)];
  $("notes").replaceChildren(...choices, ...notes.filter(Boolean).map((text) => element("p", { className: "note" }, text)));
}

// All at once, so that no mark can reach an answer that is not on the screen.
async function show(next) {
  const { assignment, cell } = question;
  const before = edits;
  let work = {};
  coming = next;
  try {
    if (question.kind !== "written" || question.model.is_code || next.has_pictures) work = await ask("work", { assignment, cell, student: next.student });
  } finally {
    if (coming === next) coming = null;
    else next = null;
  }
  if (!next) return;
  const isBegun = answer === next && isTyping();
  if (!isBegun) $("work").focus(); // which saves a typed mark, for the answer before
  if (edits === before) Object.assign(next, work.answer);
  applyUnsaved();
  if (!isBegun) showAnswer(next);
  showWork(work);
  if (!work.answer || edits !== before) refresh();
}

// What is typed while an answer loads is meant for that one, so its name and fields come at once.
function showComing() {
  if (!coming || coming === answer) return;
  showAnswer(coming);
  showWork({});
}

function showAnswer(next) {
  answer = next;
  history.replaceState(null, "", `#${new URLSearchParams({ question: keyOf(question), student: $("hide").checked ? "" : answer.student })}`);
  $("invalid").textContent = "";
  $("group").hidden = !answer.partners.length;
  $("whole").checked = answer.is_whole ?? members().every((each) => each.score === answer.score && textsOf(each.remarks).join() === textsOf(answer.remarks).join());
  $("score").value = answer.score;
  showRemark();
  showUsedRemarks();
}

function showWork(work) {
  $("answer").textContent = question.kind === "code" || answer.problem ? "" : answer.text || "No answer.";
  showOutput($("pictures"), work);
  $("report").textContent = work.report ?? "";
  showCode(work.files ?? {});
  $("work").scrollTop = 0;
  showMark();
}

function showOutput(box, { printed, pictures = [] }) {
  const images = pictures.map((src) => element("img", { src, alt: "A picture in the answer" }));
  box.replaceChildren(...(printed ? [element("pre", {}, printed)] : []), ...images);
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

async function openQuestion(next, student) {
  const { assignment, cell } = next;
  await outbox.send();
  question = Object.assign(next, await ask("answers", { assignment, cell }));
  answer = null;
  applyUnsaved();
  document.body.dataset.kind = question.kind;
  $("task").innerHTML = question.question_html;
  $("model").innerHTML = question.model_html;
  showOutput($("model-output"), question.model);
  if (question.model.code) $("model").append(element("pre", {}, question.model.code));
  document.body.classList.toggle("by-rubric", question.rubric.length > 0);
  $("scheme").innerHTML = question.scheme_html;
  const bonus = question.limit - question.maximum;
  $("limit").textContent = `/ ${question.maximum}${bonus ? ` + ${bonus} bonus` : ""}`;
  $("remarking").hidden = question.kind === "test";
  const step = question.limit <= 4 ? 0.5 : 1;
  const marks = hasDigitKeys() ? Array.from({ length: Math.floor(question.limit / step) + 1 }, (_, n) => String(n * step)) : [];
  $("buttons").replaceChildren(...marks.map((mark) => element("button", { onclick: once(() => give(mark, true)) }, mark)));
  $("help").textContent = [
    question.rubric.length ? "A digit ticks that criterion. Enter saves, and moves on." : hasDigitKeys() ? "A digit gives that mark, and moves on." : "Type a mark, then Enter.",
    question.kind === "code" ? "To comment on a line, click it, or press ↓ and Enter. An empty mark is the automatic one." : "",
    "← and → go through the class. Esc leaves a field.",
  ].join(" ");
  const all = ordered();
  await show(all.find((each) => each.student === student) ?? all.find((each) => each.is_waiting) ?? all[0]);
}

function hasDigitKeys() {
  return question.limit < 10 && !question.rubric.length;
}

// The second click of a double click would land on the next answer.
function once(action) {
  return (event) => event?.detail > 1 || action();
}

function onKeyInField(key, field) {
  if (field === $("score") && key === "enter") return giveTyped(true);
  if (key !== "escape" && !(key === "enter" && field.matches("input"))) return;
  if (field === $("score")) field.value = answer.score;
  let row = field.closest(".comment");
  while (row?.matches(".comment")) row = row.previousElementSibling;
  (row?.matches(".line") ? row : $("work")).focus();
}

function onKey(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || !answer || key === "shift") return;
  const given = lastDigit;
  lastDigit = null;
  const leavesMark = target === $("score") && !event.shiftKey && ["arrowleft", "arrowright"].includes(key);
  if ((isTyping() && !leavesMark) || target.matches("select")) return onKeyInField(key, target);
  const focus = (id) => () => { $(id).focus(); if (id === "score") $(id).select(); };
  const actions = { arrowleft: $("previous").onclick, arrowright: $("next").onclick, m: focus("score"), r: focus("remark"), n: () => $("hide").click() };
  if (question.rubric.length && (/^\d$/.test(key) || (key === "enter" && !target.matches("button, .line")))) {
    event.preventDefault();
    return event.repeat || coming || (key === "enter" ? rubric.give(true) : rubric.toggle((Number(key) + 9) % 10));
  }
  // A digit that has settled a doubt could not be taken back.
  if (/^\d$/.test(key) && (!hasDigitKeys() || affected().some((each) => each.doubt))) return coming || focus("score")();
  if (/^\d$/.test(key)) actions[key] = () => event.repeat || coming || giveDigit(key);
  if (".,".includes(key)) actions[key] = () => goOnWithDecimals(key, given);
  if (key.length === 1 && REMARK_KEYS.includes(key)) actions[key] = () => coming || $("used").children[REMARK_KEYS.indexOf(key)]?.click();
  if (question.kind === "code") Object.assign(actions, { arrowdown: () => moveLine(1), arrowup: () => moveLine(-1) });
  if (target.matches(".line")) actions.enter = target.onclick;
  else if (!$("keep").hidden && !target.matches("button")) actions.enter = () => event.repeat || $("keep").onclick();
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  actions[key]();
}

async function start() {
  $("hide").checked = sessionStorage.hide === "true";
  $("hide").onchange = () => { sessionStorage.hide = $("hide").checked; leave(() => show(coming ?? answer)); };
  $("previous").onclick = () => leave(() => show(rotated().at(-2) ?? answer));
  $("next").onclick = () => leave(() => show(rotated()[0]));
  $("student").onchange = ({ target: { value } }) => leave(() => show(question.answers.find((each) => each.student === value)));
  $("question").onchange = ({ target: { value } }) => leave(() => openQuestion(questions.find((each) => keyOf(each) === value)));
  $("whole").onchange = keepWhole;
  $("score").onfocus = $("remark").onfocus = showComing;
  $("score").addEventListener("input", showSaved);
  $("score").onblur = () => {
    if (hasTypedMark()) return giveTyped(false);
    $("invalid").textContent = "";
    showSaved();
  };
  $("keep").onclick = once(() => give(answer.score || (answer.needs_mark ? String(answer.automatic ?? "") : ""), true));
  $("remark").oninput = () => saveRemark(TYPING_PAUSE);
  $("remark").onblur = showUsedRemarks;
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => { lastDigit = null; });
  addEventListener("focus", () => answer && refresh());
  addEventListener("pagehide", () => {
    if (document.activeElement === $("score")) $("score").onblur();
    if (rubric.isTouched()) rubric.give(false);
    if (outbox.changes.length) navigator.sendBeacon(`/save?token=${TOKEN}`, JSON.stringify(outbox.changes));
  });
  addEventListener("beforeunload", (event) => outbox.problem && event.preventDefault());
  addEventListener("unhandledrejection", (event) => {
    showSaving(event.reason.message);
    if (event.reason instanceof ServerError) event.preventDefault(); // no fault of this script
  });
  await outbox.send();
  questions = await ask("questions");
  const wanted = new URLSearchParams(location.hash.slice(1));
  const first = questions.find((each) => keyOf(each) === wanted.get("question")) ?? questions.find((each) => each.waiting);
  await openQuestion(first ?? questions[0], wanted.get("student"));
}

start();
