// Makes an image in the current folder: Python's memory after some imports, and its files.

import { system } from "./disguise.js";
import { boot } from "./boot.js";
import { pack, unpack } from "./files.js";
import { readParts } from "./parts.js";
import createPyodideModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

const [before, after, ...folders] = system.args;
const python = await boot({ loadPyodide, createPyodideModule, ...(await readParts(system)) }, { _makeSnapshot: true });
unpack(python.FS, system.readFileSync("files"));
python.FS.mkdirTree(folders.at(-1));
python.runPython(before);
system.writeFileSync("memory", python.makeMemorySnapshot());
python.runPython(after);
system.writeFileSync("files", await pack(python.FS, folders).bytes());
system.exit();
