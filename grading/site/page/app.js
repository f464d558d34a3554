// The tabs. The part of the address after # names one: a path in the course, or an assignment.

import { setUpCoding, showCode } from "./coding.js";
import { setUpHanding } from "./handing.js";
import { notebookView } from "./notebook.js";
import { $, element, prose, texts } from "./parts.js";
import { setUpRestoring } from "./restoring.js";
import { setUpRunning } from "./running.js";
import { findOutWho } from "./who.js";
import * as work from "./work.js";

const site = await (await fetch("site.json", { cache: "no-cache" })).json();
const notebooks = new Map(site.assignments.flatMap((each) => each.notebooks).map((each) => [each.path, each]));
const isPage = (path) => Object.hasOwn(site.pages, path) || notebooks.has(path);
const views = new Map([["", $("#start")]]);
const scrolled = new Map();
let assignment, shown = "";

function viewOf(path) {
  if (!views.has(path)) {
    const article = $("#reading").appendChild(element("article"));
    views.set(path, article);
    if (notebooks.has(path)) notebookView(site, notebooks.get(path), isPage, article);
    else article.append(prose(site.pages[path], path, isPage));
  }
  return views.get(path);
}

function route() {
  const path = decodeURI(location.hash.slice(1).replace(/%(?![0-9a-f]{2})/gi, "%25"));
  const named = (name) => site.assignments.find((each) => each.name === name || (name && each.file === name));
  assignment = named(path.split("/")[1] ?? path) ?? assignment ?? named(work.read("assignment")) ?? site.assignments[0];
  work.write("assignment", assignment.name);
  const codeTab = assignment.file || `check/${assignment.name}`, isCoding = path === codeTab;
  const sheet = Object.keys(assignment.tabs)[0] ?? "";
  document.body.classList.toggle("coding", isCoding);
  document.title = `${assignment.name}: ${assignment.title}`;
  $("#assignment").value = assignment.name;
  $("#begin").href = `#${sheet}`;

  const tabs = [[assignment.name, texts.start], ...Object.entries(assignment.tabs)];
  tabs.push(...assignment.notebooks.map((each) => [each.path, each.title]), [codeTab, assignment.file || $("#check").textContent]);
  $("nav").replaceChildren(...tabs.map(([target, title]) => {
    const link = element("a", { href: `#${target}`, className: target === codeTab ? "code" : "" }, title);
    if (target === (path || assignment.name)) link.setAttribute("aria-current", "page");
    return link;
  }));

  $("nav [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });

  scrolled.set(shown, $("#reading").scrollTop || (scrolled.get(shown) ?? 0));
  if (!isCoding) shown = isPage(path) ? path : "";
  const view = viewOf(shown);
  for (const each of views.values()) each.hidden = each !== view;
  for (const each of view.querySelectorAll(".CodeMirror")) each.CodeMirror.refresh();
  $("#reading").scrollTop = scrolled.get(shown) ?? 0;
  showCode(assignment);
}

const known = findOutWho(site);
// Python loads while a student types their name, but keeps no quick one from the editor.
const pause = (time) => new Promise((resolve) => { setTimeout(resolve, time); });
setUpRunning(site, () => assignment, Promise.race([pause(1500), known.then(() => pause(100))]));
await known;
document.body.classList.remove("nobody");
$("#assignment").append(...site.assignments.map((each) => new Option(`${each.name}: ${each.title}`, each.name)));
$("#assignment").onchange = ({ target }) => { location.hash = target.value; };
$("#me").onclick = () => { $("#undo-last").hidden = !work.canUndo(); $("#menu").showModal(); };
$("#undo-last").onclick = work.undo;
setUpHanding(site, () => assignment);
setUpRestoring(site);
setUpCoding(site);
addEventListener("hashchange", route);
matchMedia("(min-width: 1000px)").onchange = route;
route();
