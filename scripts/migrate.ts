// Runs the changelog's migration, its command and its program as they stand there, on streams that the release with
// snapshot format 1 makes. Run `deno task build` first.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "./_tools.ts";
import { DIST, readJson, ROOT, run } from "./_workspace.ts";

const section = readFileSync(join(ROOT, "CHANGELOG.md"), "utf8").split("### Recorded format 1 streams")[1];
const [command, program] = Array.from(section.matchAll(/^```.+\n([^]*?)^```/gm), ([, code]) => code);

const release = command.trim().split("#")[1];
try {
  run("git", ["cat-file", "-e", `${release}^{commit}`]);
} catch {
  assert.fail(`This clone lacks the commit ${release}. Run: git fetch --unshallow`);
}

const project = scratchFolder(), repository = pathToFileURL(ROOT).href.replace(/\/$/, "");
cpSync(join(ROOT, "scripts", "migrate"), project, { recursive: true });
writeFileSync(join(project, "package.json"), "{}");
writeFileSync(join(project, "migrate.mjs"), program);
run("npm", ["install", join(DIST, `tickpack-${readJson(ROOT, "package.json").version}.tgz`)], project);
const [npm, ...words] = command.trim().split(" ");
run(npm, words.map((word) => word.replace("REPOSITORY", () => repository)), project);

for (const link of ["ordered", "lossy"]) {
  run("node", ["record.mjs", link], project);
  run("node", ["migrate.mjs", `${link}.bin`, `${link}.replay`], project);
  console.log(run("node", ["check.mjs", link], project).trim());
}
