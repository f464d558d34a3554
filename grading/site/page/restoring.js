// Restore: work from a zip, or from the loose files into which Safari unpacks it.

import { stubsOf, workIn } from "./checkout.js";
import { SIGNATURE } from "./handing.js";
import { $, ask, notify, notifyWithUndo, say, texts } from "./parts.js";
import { isOwnName } from "./who.js";
import * as work from "./work.js";
import { unzipped } from "./zip.js";

const MAX_BYTES = 50 * 2 ** 20;
const base = (path) => path.split("/").pop();
const plain = (path) => base(path).replace(/( ?\(\d+\)|-\d+)(?=\.\w+$)/, "").replace(/(\.py|\.ipynb)\.(txt|json)$/, "$1").toLowerCase();

export function setUpRestoring(site) {
  $("#restore").onclick = () => $("#upload").click();
  $("#upload").onchange = () => restore(site, [...$("#upload").files]).finally(() => { $("#upload").value = ""; });
}

function decoded(bytes) {
  const marked = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[bytes[0] * 256 + bytes[1]];
  const text = new TextDecoder(marked).decode(bytes);
  return (text.includes("\ufffd") ? new TextDecoder("windows-1252").decode(bytes) : text).replace(/\r\n?/g, "\n");
}

async function textsIn(file) {
  if (file.size > MAX_BYTES) throw new Error("It is too large.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isWanted = (path) => /\.(py|ipynb)$/.test(plain(path)) && !/(^|\/)(\.|__MACOSX|grading\/|tests\/|toolkit\/|venv\/)/.test(path);
  const isZip = /\.zip$/i.test(file.name) || (bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3);
  const files = isZip ? await unzipped(bytes, (path) => isWanted(path) || base(path) === SIGNATURE) : { [file.name]: bytes };
  return Object.entries(files).map(([path, content]) => [path, decoded(content)]);
}

// Texts by key. What the files hold just as it was given out replaces nothing.
function workOf(site, files) {
  const found = {}, stubs = stubsOf(site), given = site.assignments.flatMap((each) => each.given);
  const best = (wanted) => files.find(([path]) => path.endsWith(wanted) && base(path) === base(wanted)) ?? files.find(([path]) => plain(path) === plain(wanted) && !path.includes("/notebooks/"));
  let fits = false;
  for (const [name, stub] of Object.entries(stubs)) {
    fits ||= Boolean(best(name));
    if ((best(name)?.[1] ?? stub) !== stub) found[name] = best(name)[1];
  }
  for (const notebook of site.assignments.flatMap((each) => each.notebooks).filter((each) => best(each.path))) {
    fits = Object.assign(found, workIn(notebook, best(notebook.path)[1]));
  }
  const depth = Math.min(...files.map(([path]) => path.split("/").length));
  for (const [path, text] of fits ? files : []) {
    const isHelper = /^\w+\.py$/.test(base(path)) && path.split("/").length === depth && !given.includes(base(path));
    if (isHelper && !Object.keys(stubs).some((name) => plain(name) === plain(path))) found[base(path)] = text;
  }
  return fits && found;
}

async function restore(site, chosen) {
  const FILE = chosen.map((each) => each.name).join(", ");
  let files, found;
  try {
    files = (await Promise.all(chosen.map(textsIn))).flat();
    found = workOf(site, files);
  } catch {
    return notify(say("damaged", { FILE }));
  }
  if (!found) return notify(say("noWork", { FILE }));
  const NAME = files.find(([path]) => base(path) === SIGNATURE)?.[1].trim().slice(0, 100);
  if (NAME && !isOwnName(NAME) && (await ask(say("otherName", { NAME }), [texts.mine, texts.notMine])) !== 0) return notify("");
  const changes = Object.entries(found).filter(([key, text]) => text !== work.read(key));
  if (!changes.length) return notify(say("nothingNew", { FILE }));
  work.replace(Object.fromEntries(changes));
  return notifyWithUndo(say("restored", { FILES: [...new Set(changes.map(([key]) => base(key.split("#")[0])))].join(", ") }));
}
