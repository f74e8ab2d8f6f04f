import assert from "node:assert/strict";
import { test } from "node:test";
import { importsOf, members } from "./_workspace.ts";
import { isAllowed } from "./layers.ts";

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
