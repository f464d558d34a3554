// Whose work this is. It is no login: it keeps apart those who take turns at one computer.

import { $, ask, element, say, texts } from "./parts.js";
import * as work from "./work.js";

const NAME = "name", LAST = "last here";
const BREAK = 30 * 60 * 1000; // after which somebody else may be sitting here
const ACTIVITY = ["pointerdown", "keydown", "focus"];

export let name;
let site, lastSeen = Date.now();

const tidy = (text) => text.normalize("NFC").replace(/[\p{Cc}\s]+/gu, " ").trim();
const shelfOf = (who) => `${site.id}:${encodeURIComponent(tidy(who).toLowerCase().toWellFormed())}`;
export const isOwnName = (who) => shelfOf(who) === shelfOf(name);

// Only a reload goes on without asking, and only if nobody else has been here since.
function inThisTab(who) {
  try {
    if (who !== undefined) sessionStorage.setItem(site.id, JSON.stringify([who, Date.now()]));
    const [known, time] = JSON.parse(sessionStorage.getItem(site.id));
    const isReload = performance.getEntriesByType("navigation")[0].type === "reload";
    return isReload && Date.now() - time < BREAK ? known : null;
  } catch {
    return null;
  }
}

const isStill = (who) => ask(say("areYou", { NAME: who }), [texts.yes, texts.someoneElse]).then((choice) => choice === 0);

function typedName() {
  const known = work.entries().filter(([shelf, key]) => shelf.startsWith(`${site.id}:`) && key === NAME);
  $("#names").replaceChildren(...known.map(([shelf]) => element("option", { value: work.read(NAME, shelf) })));
  $("#who").oncancel = (event) => event.preventDefault();
  $("#who").showModal();
  return new Promise((resolve) => {
    $("#who").onclose = () => ($("#who").returnValue && /[\p{L}\d]/u.test($("#name").value) ? resolve(tidy($("#name").value)) : $("#who").showModal());
  });
}

export async function findOutWho(theSite) {
  site = theSite;
  const [known, last] = [inThisTab(), work.read(LAST, site.id)];
  const likely = known ?? last, isSure = known && (last ?? known) === known;
  const who = isSure || (likely && (await isStill(likely))) ? likely : await typedName();
  work.open(shelfOf(who));
  name = work.read(NAME) ?? who;
  const isStored = work.write(NAME, name);
  work.write(LAST, name, site.id);
  inThisTab(name);
  $("#me").textContent = name;
  work.watch($("#me"), () => isStored && work.read(NAME) === null && !work.hasUnsaved() && leave()); // wiped in another tab
  for (const kind of ACTIVITY) addEventListener(kind, onActivity, true);
  await offerOtherWork();
}

export function leave() {
  for (const kind of ACTIVITY) removeEventListener(kind, onActivity, true); // or a closing dialog would renew the name
  inThisTab("");
  if (work.read(NAME) === null && work.read(LAST, site.id) === name) work.write(LAST, null, site.id);
  location.reload();
}

async function onActivity() {
  const isAfterBreak = Date.now() - lastSeen > BREAK, isAfterAnother = (work.read(LAST, site.id) ?? name) !== name;
  lastSeen = Date.now();
  if (isAfterAnother) work.write(LAST, name, site.id);
  if ((isAfterBreak || isAfterAnother) && !(await isStill(name))) leave();
  else inThisTab(name);
}

// Work that has no name, from when shelves went by the address; or theirs, from another build.
async function offerOtherWork() {
  const files = site.assignments.flatMap((each) => [...Object.keys(each.stubs), ...each.notebooks.map(({ path }) => path)]);
  const fitting = work.entries().filter(([, key]) => files.includes(key.split("#")[0]));
  const here = location.pathname.replace(/index\.html$/, "");
  const isOpen = (shelf) => (shelf.startsWith("/") || shelf.split(":")[1] === shelfOf(name).split(":")[1]) && shelf !== shelfOf(name);
  const shelves = [...new Set(fitting.map(([shelf]) => shelf))].filter(isOpen).sort((a, b) => (b === here) - (a === here));
  for (const shelf of shelves.filter((each) => !work.read(`taken by ${site.id}`, each) && !work.read(`declined ${each}`))) {
    const keys = work.entries().filter(([each, key]) => each === shelf && (work.isWork(key) || key.endsWith(" began as"))).map(([, key]) => key);
    const found = [...new Set(keys.filter(work.isWork).map((key) => key.split("#")[0].split("/").pop()))].join(", ");
    if (work.keys().some(work.isWork)) return;
    const choice = await ask(say("found", { FILES: found }), [texts.mine, texts.notMine]);
    if (choice === 1) work.write(`declined ${shelf}`, "yes");
    if (choice !== 0) continue;
    const areStored = keys.map((key) => work.write(key, work.read(key, shelf))).every(Boolean);
    // At another address, a site may still need its own.
    if (areStored && shelf === here) for (const key of keys) work.write(key, null, shelf);
    else if (areStored) work.write(`taken by ${site.id}`, "yes", shelf);
  }
}
