// Runs the packages' tests on Node and Bun, then checks that every engine makes the bytes that Deno does.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInChromium } from "./_chromium.ts";
import { bun, bundle, filesIn, NO_EVAL, scratchFolder } from "./_tools.ts";
import { deno, members, ROOT, run } from "./_workspace.ts";

const pathsIn = (folder: string, ending: string) => filesIn(folder, ending).map((file) => join(folder, file));

const scratch = scratchFolder();
writeFileSync(join(scratch, "package.json"), '{ "type": "module" }');
deno(["bundle", "--outdir", scratch, ...members.flatMap(({ folder }) => pathsIn(join(ROOT, folder), ".test.ts"))]);
const tests = pathsIn(scratch, ".test.js");

const suites = {
  "Node": () => run("node", ["--test", ...tests]),
  "Node without eval": () => run("node", [NO_EVAL, "--test", ...tests]),
  "Bun": () => bun(["test", "--timeout=60000", ...tests], scratch),
};
for (const [runtime, runSuite] of Object.entries(suites)) {
  runSuite();
  console.log(`ok ${tests.length} test files on ${runtime}`);
}

const expected = deno(["run", "scripts/_golden.ts"]).split("\n");
const program = bundle("scripts/_golden.ts");
const file = join(scratch, "golden.js");
writeFileSync(file, program);
const engines = {
  "Node": () => run("node", [file]),
  "Node without eval": () => run("node", [NO_EVAL, file]),
  "Bun": () => bun([file]),
  "Chromium without eval": () => runInChromium(program),
};
for (const [engine, runProgram] of Object.entries(engines)) {
  const lines = (await runProgram()).split("\n");
  expected.forEach((line, i) => assert.equal(lines[i], line, `${engine} differs from Deno at line ${i}: ${lines[i]}`));
  console.log(`ok ${expected.length - 1} golden packets on ${engine}`);
}
