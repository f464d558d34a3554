// Many files as one run of bytes: the length of an index, the index, and then their contents.
// image.py writes the same form.

const LONG_AGO = 1e12; // each file gets this time, so that Python's compiled files stay valid

export function unpack(FS, bytes) {
  let start = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)))) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    if (path.endsWith("/")) continue;
    const stream = FS.open(path, "w");
    FS.write(stream, bytes.subarray(start, (start += size)), 0, size, 0, true);
    stream.node.mtime = LONG_AGO;
    FS.close(stream);
  }
}

export function pack(FS, folders) {
  const files = folders.flatMap((folder) => [...walk(FS, folder)]).map(([path]) => [path, FS.readFile(path)]);
  const index = new TextEncoder().encode(JSON.stringify(files.map(([path, bytes]) => [path, bytes.length])));
  const length = new DataView(new ArrayBuffer(4));
  length.setUint32(0, index.length);
  return new Blob([length, index, ...files.map(([, bytes]) => bytes)]);
}

// Each file's path and status.
export function* walk(FS, folder) {
  for (const name of FS.readdir(folder).filter((each) => each !== "." && each !== "..")) {
    const [path, status] = [`${folder}/${name}`, FS.lstat(`${folder}/${name}`)];
    if (FS.isDir(status.mode)) yield* walk(FS, path);
    else yield [path, status];
  }
}
