#!/usr/bin/env node
// Times the whole command, on a million rays and on models of 100 MB, and prints a Markdown table.
//
//   scripts/time-commands.mjs BUILD [--runs N] [--only PATTERN] [--inputs FOLDER] [--shares]
//
// BUILD holds the program. Each row is the best of N runs (3) on one thread, with its input in the
// page cache and its output discarded. --inputs keeps the generated files for another time.
// --shares says where the time went; it needs perf, nm and a build with static libraries.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const RAY_COUNT = 1e6;

// Rolling ground, 200 units across, in a grid of `side` by `side` vertices.
function ground(side) {
  const vertices = new Float32Array(3 * side * side);
  const indices = new Uint32Array(6 * (side - 1) ** 2);
  for (let i = 0, used = 0; i < side * side; i++) {
    const [column, row] = [i % side, Math.floor(i / side)];
    const [x, z] = [(200 * column) / (side - 1) - 100, (200 * row) / (side - 1) - 100];
    vertices.set([x, 6 * Math.sin(x / 7) * Math.cos(z / 9) + Math.sin(x + z), z], 3 * i);
    if (column === side - 1 || row === side - 1) continue;
    indices.set([i, i + side, i + 1, i + 1, i + side, i + side + 1], used);
    used += 6;
  }
  return { vertices, indices };
}

function* triples(array, spell) {
  for (let i = 0; i < array.length; i += 3) yield spell(array[i], array[i + 1], array[i + 2]);
}

const point = (x, y, z) => `${x.toFixed(6)} ${y.toFixed(6)} ${z.toFixed(6)}`;
const bytesOf = (array) => Buffer.from(array.buffer);

function* obj({ vertices, indices }) {
  yield* triples(vertices, (x, y, z) => `v ${point(x, y, z)}\n`);
  yield* triples(indices, (a, b, c) => `f ${a + 1} ${b + 1} ${c + 1}\n`);
}

function* textStl({ vertices, indices }) {
  const lines = [...triples(vertices, (x, y, z) => `      vertex ${point(x, y, z)}\n`)];
  const opening = `  facet normal ${point(0, 1, 0)}\n    outer loop\n`;
  const closing = "    endloop\n  endfacet\n";
  yield "solid ground\n";
  yield* triples(indices, (a, b, c) => opening + lines[a] + lines[b] + lines[c] + closing);
  yield "endsolid ground\n";
}

function* binaryStl({ vertices, indices }) {
  const file = Buffer.alloc(84 + (50 * indices.length) / 3);
  file.writeUInt32LE(indices.length / 3, 80);
  indices.forEach((index, i) => {
    const at = 96 + 50 * Math.floor(i / 3) + 12 * (i % 3);
    for (let k = 0; k < 3; k++) file.writeFloatLE(vertices[3 * index + k], at + 4 * k);
  });
  yield file;
}

function plyHeader(format, { vertices, indices }) {
  return (
    `ply\nformat ${format} 1.0\nelement vertex ${vertices.length / 3}\n` +
    "property float x\nproperty float y\nproperty float z\n" +
    `element face ${indices.length / 3}\nproperty list uchar int vertex_indices\nend_header\n`
  );
}

function* textPly(mesh) {
  yield plyHeader("ascii", mesh);
  yield* triples(mesh.vertices, (x, y, z) => `${point(x, y, z)}\n`);
  yield* triples(mesh.indices, (a, b, c) => `3 ${a} ${b} ${c}\n`);
}

function* binaryPly(mesh) {
  const faces = Buffer.alloc((13 * mesh.indices.length) / 3, 3);
  mesh.indices.forEach((index, i) => faces.writeInt32LE(index, 1 + 4 * i + Math.floor(i / 3)));
  yield* [plyHeader("binary_little_endian", mesh), bytesOf(mesh.vertices), faces];
}

function* glb({ vertices, indices }) {
  const size = vertices.byteLength + indices.byteLength;
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: vertices.length / 3 },
      { bufferView: 1, componentType: 5125, type: "SCALAR", count: indices.length },
    ],
    bufferViews: [
      { buffer: 0, byteLength: vertices.byteLength },
      { buffer: 0, byteOffset: vertices.byteLength, byteLength: indices.byteLength },
    ],
    buffers: [{ byteLength: size }],
  });
  const json = text.padEnd(4 * Math.ceil(text.length / 4));
  const words = (...values) => bytesOf(Uint32Array.from(values));
  yield* ["glTF", words(2, 28 + json.length + size, json.length), "JSON", json];
  yield* [words(size), "BIN\0", bytesOf(vertices), bytesOf(indices)];
}

// Scattered rays from above the ground, heading down, with the nine digits that a float needs.
function* rays(heading, spell) {
  let state = 1;
  const between = (low, high) => {
    state = (state * 48271) % 2147483647;
    return (low + ((high - low) * state) / 2147483647).toPrecision(9);
  };
  yield heading;
  for (let i = 0; i < RAY_COUNT; i++)
    yield spell(
      [between(-100, 100), between(8, 20), between(-100, 100)],
      [between(-1, 1), between(-1, 0), between(-1, 1)],
    );
}

const jsonRay = (from, along) =>
  `{"origin": [${from.join(", ")}], "direction": [${along.join(", ")}]}\n`;

// Each model's grid is of the size that brings its file to 100 MB.
const INPUTS = {
  "scene.glb": () => glb(ground(225)),
  "rays.jsonl": () => rays("", jsonRay),
  "rays.csv": () => rays("ox,oy,oz,dx,dy,dz\n", (from, along) => `${from},${along}\n`),
  "text.obj": () => obj(ground(1138)),
  "text.stl": () => textStl(ground(486)),
  "binary.stl": () => binaryStl(ground(1001)),
  "text.ply": () => textPly(ground(1152)),
  "binary.ply": () => binaryPly(ground(1623)),
  "binary.glb": () => glb(ground(1667)),
};

function generate(file, pieces) {
  const out = fs.openSync(`${file}.part`, "w");
  let held = "";
  for (const piece of pieces) {
    const isText = typeof piece === "string";
    if (isText) held += piece;
    if (isText && held.length < 1 << 16) continue;
    fs.writeFileSync(out, held);
    held = "";
    if (!isText) fs.writeFileSync(out, piece);
  }
  fs.writeFileSync(out, held);
  fs.closeSync(out);
  fs.renameSync(`${file}.part`, file);
}

function* rows() {
  for (const file of ["rays.jsonl", "rays.csv"])
    for (const query of ["closest", "any", "all"])
      yield { name: `${file}, ${query}`, files: ["scene.glb", file], rest: ["--query", query] };
  for (const file of Object.keys(INPUTS).filter((name) => /^(text|binary)\./.test(name)))
    yield { name: file, files: [file], rest: ["--from", "0,20,0", "--dir", "0,-1,0"] };
}

function seconds([program, ...rest]) {
  const start = performance.now();
  execFileSync(program, rest, { stdio: ["ignore", "ignore", "inherit"] });
  return (performance.now() - start) / 1000;
}

const outputOf = (program, ...rest) => execFileSync(program, rest, { encoding: "utf8" });

const STAGES = ["Parsing", "Building and casting", "Printing", "Kernel and system libraries"];
const PRINTERS =
  /^(rpb_print_|text_add|add_(json|key|name|escaped)|answers_add|rpb_scene_name)/;

// The percentage of samples in each of STAGES, going by the function that was running.
function shares(command, build, folder) {
  const symbols = outputOf("nm", "-j", "--defined-only", path.join(build, "src/librayprobe.a"));
  const core = new Set(symbols.split("\n"));
  const data = path.join(folder, "perf.data");
  seconds(["perf", "record", "-q", "-N", "-o", data, ...command]);
  const report = outputOf("perf", "report", "-q", "-i", data, "--sort", "dso,symbol");
  const sums = STAGES.map(() => 0);
  for (const [, percent, object, name] of report.matchAll(/([\d.]+)% +(\S+) +\[.\] (\S+)/g))
    sums[object !== "rayprobe" ? 3 : core.has(name) ? 1 : PRINTERS.test(name) ? 2 : 0] += +percent;
  return sums.map((sum) => `${sum.toFixed(0)}%`);
}

function measure(row, build, folder, options) {
  const files = row.files.map((name) => path.join(folder, name));
  for (const file of files) if (!fs.existsSync(file)) generate(file, INPUTS[path.basename(file)]());
  const command = [path.resolve(build, "rayprobe"), "cast", ...files, ...row.rest];
  command.push("--threads", "1");
  const times = Array.from({ length: Number(options.runs ?? 3) }, () => seconds(command));
  const megabytes = fs.statSync(files.at(-1)).size / 1e6;
  const cells = [row.name, megabytes.toFixed(0), Math.min(...times).toFixed(2)];
  return options.shares ? [...cells, ...shares(command, build, folder)] : cells;
}

function printTable(build, folder, options) {
  const print = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const headings = ["Input", "MB", "Seconds", ...(options.shares ? STAGES : [])];
  print(headings);
  print(headings.map(() => "---"));
  for (const row of rows())
    if (row.name.match(options.only ?? "")) print(measure(row, build, folder, options));
}

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: text, only: text, inputs: text, shares: { type: "boolean" } },
});
if (positionals.length !== 1 || !(Number(values.runs ?? 1) >= 1)) {
  console.error(
    "Usage: time-commands.mjs BUILD [--runs N] [--only PATTERN] [--inputs FOLDER] [--shares]",
  );
  process.exit(2);
}
const folder = values.inputs ?? fs.mkdtempSync(path.join(os.tmpdir(), "rayprobe-"));
try {
  fs.mkdirSync(folder, { recursive: true });
  printTable(positionals[0], folder, values);
} finally {
  if (!values.inputs) fs.rmSync(folder, { recursive: true });
}
