// Writes and reads zips, so that handing in needs no Python.

const MAX_BYTES = 20 * 2 ** 20; // of one file
const TABLE = Array.from({ length: 256 }, (_, byte) => [...Array(8)].reduce((bits) => (bits & 1 ? 0xedb88320 : 0) ^ (bits >>> 1), byte));
const checksum = (bytes) => ~bytes.reduce((sum, byte) => TABLE[(sum ^ byte) & 255] ^ (sum >>> 8), -1) >>> 0;
const short = (...numbers) => numbers.flatMap((number) => [number & 255, (number >>> 8) & 255]);
const long = (...numbers) => numbers.flatMap((number) => short(number, number >>> 16));

// From texts by name.
export function zipped(files) {
  const now = new Date(), parts = [], directory = [];
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  let offset = 0;
  for (const pair of Object.entries(files)) {
    const [name, content] = pair.map((text) => new TextEncoder().encode(text));
    const facts = [...short(20, 0x800, 0, time, date), ...long(checksum(content), content.length, content.length), ...short(name.length, 0)];
    parts.push(Uint8Array.from([...long(0x04034b50), ...facts, ...name]), content);
    directory.push(...long(0x02014b50), ...short(20), ...facts, ...short(0, 0, 0), ...long(0, offset), ...name);
    offset += 30 + name.length + content.length;
  }
  const count = parts.length / 2;
  const end = [...long(0x06054b50), ...short(0, 0, count, count), ...long(directory.length, offset), ...short(0)];
  return new Blob([...parts, Uint8Array.from([...directory, ...end])], { type: "application/zip" });
}

// Bytes by name, of the files that are wanted. Throws if the zip is damaged.
export async function unzipped(bytes, isWanted) {
  const view = new DataView(bytes.buffer), files = {};
  const [u16, u32] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  let end = bytes.length - 22;
  while (u32(end) !== 0x06054b50) end--;
  for (let left = u16(end + 10), at = u32(end + 16); left--; at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32)) {
    if (u32(at) !== 0x02014b50) throw new Error("The directory is damaged.");
    const name = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + u16(at + 28))).replaceAll("\\", "/");
    if (!isWanted(name)) continue;
    const header = u32(at + 42), start = header + 30 + u16(header + 26) + u16(header + 28);
    const stored = new Blob([bytes.subarray(start, start + u32(at + 20))]).stream();
    files[name] = await limited(u16(at + 10) ? stored.pipeThrough(new DecompressionStream("deflate-raw")) : stored);
    if (checksum(files[name]) !== u32(at + 16)) throw new Error(`${name} is damaged.`);
  }
  return files;
}

async function limited(stream) {
  let size = 0;
  const counting = new TransformStream({
    transform: (chunk, next) => ((size += chunk.length) > MAX_BYTES ? next.error() : next.enqueue(chunk)),
  });
  return new Uint8Array(await new Response(stream.pipeThrough(counting)).arrayBuffer());
}
