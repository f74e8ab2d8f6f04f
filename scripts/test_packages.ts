// Installs each built package in a clean folder, compiles a small program against it under strict tsc, and runs that on
// Node, Bun and Deno. Then the same for the umbrella, from its tarball and from the last git commit.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bun, scratchFolder, tsc } from "./_tools.ts";
import { deno, DIST, type Member, members, readJson, ROOT, run } from "./_workspace.ts";

const STRICT = ["--strict", "--exactOptionalPropertyTypes", "--module", "nodenext", "--target", "es2022"];

/** A package's tarball, and those of all that its manifest depends on. */
function tarballsOf(name: string): string[] {
  const { version, dependencies } = readJson(DIST, name.replace("@tickpack", "packages"), "package.json");
  const tarball = join(DIST, `${name.replace("@tickpack/", "tickpack-")}-${version}.tgz`);
  return [...new Set([tarball, ...Object.keys(dependencies ?? {}).flatMap(tarballsOf)])];
}

function testInstall(name: string, sources: string[], used: Member[]): void {
  const project = scratchFolder();
  const write = (file: string, code: string) =>
    writeFileSync(join(project, file), name === "tickpack" ? code.replaceAll("@tickpack/", "tickpack/") : code);
  write("package.json", '{ "type": "module" }');
  run("npm", ["install", "--no-audit", "--no-fund", ...sources], project);
  for (const file of ["README.md", "LICENSE"]) {
    assert.ok(existsSync(join(project, "node_modules", name, file)), `${name} lacks ${file}`);
  }

  const imports = used.flatMap(({ folder, entries }) => {
    write(`${folder}.ts`, readFileSync(join(ROOT, "scripts", "consumers", `${folder}.ts`), "utf8"));
    return [`./${folder}.js`, ...entries.map(({ specifier }) => specifier)];
  });
  write("main.ts", imports.map((specifier, i) => `export * as module${i} from "${specifier}";\n`).join(""));
  tsc([...STRICT, "--outDir", "out", "main.ts"], project);
  run("node", ["out/main.js"], project);
  bun(["--no-install", "out/main.js"], project);
  deno(["run", "--node-modules-dir=manual", "out/main.js"], project);
  console.log(`ok ${sources[0]}`);
}

for (const member of members) testInstall(member.name, tarballsOf(member.name), [member]);
testInstall("tickpack", tarballsOf("tickpack"), members);
testInstall("tickpack", [`git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`], members);
