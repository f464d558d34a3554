// Hand in: all the student's work as one zip. And whether there is work that it does not hold yet.

import { codeFiles, isBegun, notebookFile } from "./checkout.js";
import { $, ask, element, notify, say, texts } from "./parts.js";
import { leave, name } from "./who.js";
import * as work from "./work.js";
import { zipped } from "./zip.js";

export const SIGNATURE = "handed-in-by.txt"; // which handins/signature.py reads
const DOWNLOADED = "downloaded";

export function setUpHanding(site, current) {
  $("#hand-in").onclick = () => notify(say("handed", { FILE: download(site, current()) }));
  $("#wipe").onclick = async () => {
    const question = say("wipe", { FILE: download(site, current()) });
    if ((await ask(question, [texts.wipeNow, texts.keep])) === 0) leave(work.wipe());
  };
  $("#switch").onclick = leave;
  work.events.addEventListener("change", showKept);
  work.events.addEventListener("change", () => navigator.storage?.persist?.(), { once: true });
  work.watch($("#kept"), showKept);
  showKept();
}

function fingerprint() {
  const all = JSON.stringify(work.keys().filter(work.isWork).map((key) => [key, work.read(key)]));
  let sum = 0;
  for (let place = 0; place < all.length; place++) sum = (Math.imul(sum, 1000003) + all.charCodeAt(place)) | 0;
  return sum;
}

function showKept() {
  const [time, held] = JSON.parse(work.read(DOWNLOADED) ?? "[]");
  const when = time && new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const isNew = time ? held !== fingerprint() : work.keys().some(work.isWork);
  $("#kept").textContent = isNew ? texts.notHanded : time ? say("downloaded", { WHEN: when }) : "";
  $("#hand-in").classList.toggle("due", isNew);
  $("#unsaved").hidden = !work.hasUnsaved();
}

// Earlier and later assignments go along if they are begun, so that one file restores everything.
function download(site, assignment) {
  const begun = site.assignments.filter((each) => each === assignment || Object.keys(each.stubs).some((file) => work.read(file) !== null));
  const files = { [SIGNATURE]: `${name}\n`, ...codeFiles(site, begun) };
  for (const notebook of site.assignments.flatMap((each) => each.notebooks)) {
    if (assignment.notebooks.includes(notebook) || isBegun(notebook)) files[notebook.path] = notebookFile(notebook);
  }
  const file = `${assignment.name}_${name.replace(/[^\p{L}\d-]+/gu, "_").replace(/^_|_$/g, "").replace(/(\d)_/g, "$1-")}.zip`; // Canvas has _7_3_
  element("a", { href: URL.createObjectURL(zipped(files)), download: file }).click();
  work.write(DOWNLOADED, JSON.stringify([Date.now(), fingerprint()]));
  showKept();
  return file;
}
