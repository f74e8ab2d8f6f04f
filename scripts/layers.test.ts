import assert from "node:assert/strict";
import { test } from "node:test";
import { importsOf, members } from "./_workspace.ts";
import { crossingsIn, cyclesIn, graphOf, isAllowed } from "./layers.ts";

const huffman = members.find(({ folder }) => folder === "huffman");

test("importsOf() finds a package's imports of its siblings", () => {
  assert.ok(importsOf(huffman).some(({ specifier }) => specifier === "@tickpack/bitstream"));
});

test("isAllowed() takes a package's own files and the entry points below it", () => {
  for (const specifier of ["./a.ts", "../mod.ts", "@tickpack/bitstream"]) {
    assert.ok(isAllowed(huffman, "inner/file.ts", specifier), specifier);
  }
});

test("isAllowed() refuses other layers, private files and third parties", () => {
  const specifiers = ["@tickpack/delta", "@tickpack/bitstream/reader.ts", "./../bitstream/mod.ts", "node:fs", "mitata"];
  for (const specifier of specifiers) assert.ok(!isAllowed(huffman, "mod.ts", specifier), specifier);
});

/** A graph from lines such as "a.ts ./b.ts". */
const graph = (...lines) =>
  graphOf(lines.map((line) => line.split(" ")).map(([file, specifier]) => ({ file, specifier })));

test("importsOf() finds imports of types only", () => {
  const bitstream = members.find(({ folder }) => folder === "bitstream");
  assert.deepEqual(graphOf(importsOf(bitstream)).get("packer.ts"), ["reader.ts", "writer.ts"]);
});

test("cyclesIn() finds each cycle once, and takes a diamond for none", () => {
  const diamond = ["a.ts ./in/b.ts", "a.ts ./c.ts", "in/b.ts ../d.ts", "c.ts ./d.ts", "d.ts @tickpack/delta"];
  assert.deepEqual(cyclesIn(graph(...diamond)), []);
  assert.deepEqual(cyclesIn(graph(...diamond, "d.ts ./in/b.ts")), [["d.ts", "in/b.ts", "d.ts"]]);
  assert.deepEqual(cyclesIn(graph("a.ts ./a.ts")), [["a.ts", "a.ts"]]);
});

test("crossingsIn() follows imports through shared files, both ways", () => {
  const apart = ["mod.ts ./sender.ts", "mod.ts ./receiver.ts", "sender.ts ./wire.ts", "_receive/a.ts ../model.ts"];
  assert.deepEqual(crossingsIn(graph(...apart)), []);
  assert.deepEqual(crossingsIn(graph(...apart, "wire.ts ./_receive/a.ts")), [[
    "sender.ts",
    "wire.ts",
    "_receive/a.ts",
  ]]);
  assert.deepEqual(crossingsIn(graph(...apart, "model.ts ./_send/b.ts")), [[
    "_receive/a.ts",
    "model.ts",
    "_send/b.ts",
  ]]);
});
