// Hand in and Restore: all the student's work as one zip.

import { $, element, notify, texts } from "./parts.js";
import * as work from "./work.js";

const DOWNLOADED = "last downloaded";
const MAX_BYTES = 50 * 2 ** 20;

export function setUpHanding(site, python, current) {
  const guarded = (action) => async () => {
    if (!$("#stop").disabled) python.stop();
    notify(texts.loading);
    await action().catch(() => notify(texts.crashed));
  };
  $("#hand-in").onclick = guarded(() => handIn(site, python, current()));
  $("#restore").onclick = () => $("#upload").click();
  $("#upload").onchange = guarded(() => restore(site, python, $("#upload").files[0]).finally(() => { $("#upload").value = ""; }));
  work.events.addEventListener("unsaved", () => notify(texts.unsaved));
  work.watch(DOWNLOADED, showKept);
  showKept();
}

function showKept() {
  const time = work.read(DOWNLOADED);
  const when = time && new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  $("#kept").textContent = when ? texts.downloaded.replace("WHEN", when) : texts.never;
}

// Earlier and later assignments go along if they are begun, so that one file restores everything.
async function handIn(site, python, assignment) {
  const files = {};
  for (const each of site.assignments) {
    if (each === assignment || work.read(each.file) !== null) Object.assign(files, work.codeFiles([each]));
    for (const notebook of each.notebooks) {
      const isBegun = notebook.cells.some((cell) => work.read(work.cellKey(notebook, cell)) !== null);
      if (each === assignment || isBegun) files[notebook.path] = work.notebookFile(notebook);
    }
  }
  const bytes = Uint8Array.from(atob(await python.do("pack", {}, [files])), (byte) => byte.charCodeAt(0));
  const [href, download] = [URL.createObjectURL(new Blob([bytes], { type: "application/zip" })), `${assignment.name}.zip`];
  element("a", { href, download }).click();
  work.write(DOWNLOADED, new Date().toISOString());
  showKept();
  notify(texts.handed.replace("FILE", download));
}

async function restore(site, python, file) {
  const notebooks = site.assignments.flatMap((each) => each.notebooks);
  const stubs = Object.fromEntries(site.assignments.map((each) => [each.file, each.stub]));
  const wanted = [...Object.keys(stubs).filter(Boolean), ...notebooks.map((each) => each.path)];
  const found = await python.do("unpack", {}, [file.name, file.size > MAX_BYTES ? "" : await base64(file), wanted]);
  if (typeof found === "string") return notify(found);
  // What the file holds just as it was given out replaces nothing.
  const changes = Object.entries(found).flatMap(([path, content]) => {
    const notebook = notebooks.find((each) => each.path === path);
    if (!notebook) return [[path, content, stubs[path]]];
    const own = (cell, place) => content[cell.isTask ? `to-${notebook.document.cells[place].id}` : cell.key];
    return notebook.cells.map((cell, place) => [work.cellKey(notebook, cell), cell.isOpen ? own(cell, place) : undefined, cell.source]);
  }).filter(([, text, given]) => text !== undefined && text !== given);
  const names = (keys) => [...new Set(keys.map((key) => key.split("#")[0].split("/").pop()))].join(", ");
  const lost = changes.filter(([key, text]) => (work.read(key) ?? text) !== text).map(([key]) => key);
  if (lost.length && !confirm(texts.replace.replace("FILES", names(lost)))) return notify("");
  for (const [key, text] of changes) work.write(key, text);
  work.refresh();
  return notify(texts.restored.replace("FILES", names(Object.keys(found))));
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}
