/** Joins files into one tar. None is read until it is sent, so a folder of any size costs no memory. */

const BLOCK = 512;
const encoder = new TextEncoder();

/** @param {number} size @param {string} type */
function header(size, type) {
  const block = new Uint8Array(BLOCK);
  block.set(encoder.encode("file"));
  block.set(encoder.encode(size.toString(8).padStart(11, "0")), 124);
  block.set(encoder.encode(`${" ".repeat(8)}${type}`), 148);
  block.set(encoder.encode("ustar\u000000"), 257);
  const sum = block.reduce((total, byte) => total + byte, 0);
  block.set(encoder.encode(`${sum.toString(8).padStart(6, "0")}\0`), 148);
  return block;
}

/** @param {number} size */
function padding(size) {
  return new Uint8Array((BLOCK - (size % BLOCK)) % BLOCK);
}

/**
 * A PAX record holds a name of any length and script. It starts with its own length.
 * @param {string} name
 */
function nameRecord(name) {
  const text = ` path=${name}\n`;
  const size = encoder.encode(text).length;
  return encoder.encode(`${size + String(size + String(size).length).length}${text}`);
}

/** @param {[string, File][]} files by path @param {string} name */
export function tarOf(files, name) {
  const parts = files.flatMap(([path, file]) => {
    const record = nameRecord(path);
    const before = new Blob([header(record.length, "x"), record, padding(record.length), header(file.size, "0")]);
    return [before, file, padding(file.size)];
  });
  return new File([...parts, new Uint8Array(2 * BLOCK)], name);
}
