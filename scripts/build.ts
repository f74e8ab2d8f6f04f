// Builds a tarball in dist/ for each package, and one for the umbrella `tickpack`.
//
// Each holds its code twice: esm/ for bundlers and browsers, and cjs/ with the types for Node. Node gets cjs/ for both
// `import` and `require`, so a program that uses both has one copy of each class and symbol.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { filesIn, rollup, scratchFolder, write } from "./_tools.ts";
import {
  deno,
  DIST,
  entries,
  type Entry,
  manifestOf,
  type Member,
  members,
  readJson,
  ROOT,
  run,
} from "./_workspace.ts";

/** For each subpath of a package, its file in esm/ and cjs/, without the ending. */
type Stems = Map<string, string>;

const UMBRELLA = join(DIST, "tickpack");
const BUNDLE = "_bundle.js", COMMAND = "_cli.js";
const MODULE_TYPES = { esm: "module", cjs: "commonjs" };
const umbrellaManifest = readJson(ROOT, "package.json");

const stageOf = ({ folder }: Member) => join(DIST, "packages", folder);
/** An entry point's file within its package, without the ending. */
const stemOf = ({ file }: Entry) => file.slice(file.indexOf("/") + 1, -".ts".length);
const writeJson = (path: string, value: object) => write(path, JSON.stringify(value, null, 2) + "\n");

/** Where an entry point is in the umbrella's esm/ and cjs/. */
const placeOf = ({ file }: Entry) => `_packages/${file.replace(/\.ts$/, ".js")}`;

/** The quoted specifier with which one file imports another. */
function link(from: string, to: string): string {
  const path = posix.relative(posix.dirname(`/${from}`), `/${to}`);
  return JSON.stringify(path.startsWith(".") ? path : `./${path}`);
}

/** The same types, spelt so that TypeScript before 5.7 and targets before es2022 know them. */
const forOlderTypeScript = (types: string) =>
  types
    .replaceAll("Uint8Array<ArrayBuffer>", 'ReturnType<Uint8Array["slice"]>')
    .replaceAll(/\bErrorOptions\b/g, "{ cause?: unknown }");

/** `deno pack` emits an ES module and its types for each source file. */
function emitModules(member: Member): void {
  const stage = stageOf(member), packed = scratchFolder();
  deno(["pack", "--allow-dirty", "--no-source-maps", "--output", join(packed, "all.tgz")], join(ROOT, member.folder));
  run("tar", ["-xzf", "all.tgz", "--strip-components=1"], packed);
  const read = (file: string) => readFileSync(join(packed, file), "utf8");
  for (const file of filesIn(packed, ".js")) write(join(stage, "esm", file), read(file));
  for (const file of filesIn(packed, ".d.ts")) write(join(stage, "cjs", file), forOlderTypeScript(read(file)));
}

/**
 * A package's CommonJS is one file, in which the constants of hot loops stay `const` for V8 to fold. That takes Rollup,
 * as esbuild would make them `var`.
 */
function emitCommonJs(member: Member): void {
  const stage = stageOf(member), input = join(stage, "esm", BUNDLE);
  write(input, member.entries.map((entry, i) => `export * as entry${i} from "./${stemOf(entry)}.js";\n`).join(""));
  const external = entries.map(({ specifier }) => specifier).join();
  const format = ["--format", "cjs", "--generatedCode", "es2015"];
  rollup([input, "--file", join(stage, "cjs", BUNDLE), ...format, "--external", external, "--failAfterWarnings"]);
  rmSync(input);
}

/** Each entry point names its exports one by one, as that is how Node finds them for an `import`. */
async function emitCommonJsEntries(member: Member): Promise<void> {
  for (const [i, entry] of member.entries.entries()) {
    const file = `${stemOf(entry)}.js`;
    const names = Object.keys(await import(pathToFileURL(join(ROOT, entry.file)).href));
    const lines = [
      '"use strict";',
      'Object.defineProperty(exports, "__esModule", { value: true });',
      `const entry = require(${link(file, BUNDLE)}).entry${i};`,
      ...names.map((name) => `exports.${name} = entry.${name};`),
    ];
    write(join(stageOf(member), "cjs", file), lines.join("\n") + "\n");
  }
}

/** The manifest's fields that lead to the entry points. Their conditions are those of the root's package.json. */
function entryFields(stems: Stems): object {
  const conditions = JSON.stringify(umbrellaManifest.exports["./*"]).replaceAll("./dist/tickpack/", "./");
  const exports = [...stems].map(([subpath, stem]) => [subpath, JSON.parse(conditions.replaceAll("*", stem))]);
  // The other fields serve tools that read no `exports`, such as tsc with `module: commonjs`.
  const main = stems.get(".");
  const types = [...stems]
    .filter(([subpath]) => subpath !== ".")
    .map(([subpath, stem]) => [subpath.slice("./".length), [`./cjs/${stem}.d.ts`]]);
  return {
    exports: { "./package.json": "./package.json", ...Object.fromEntries(exports) },
    ...main && { main: `./cjs/${main}.js`, module: `./esm/${main}.js`, types: `./cjs/${main}.d.ts` },
    typesVersions: { "*": Object.fromEntries(types) },
  };
}

function pack(stage: string, manifest: object, stems: Stems, readme: string): void {
  writeJson(join(stage, "package.json"), { ...manifest, ...entryFields(stems), type: "commonjs" });
  for (const [folder, type] of Object.entries(MODULE_TYPES)) {
    writeJson(join(stage, folder, "package.json"), { type, sideEffects: false });
  }
  for (const stem of stems.values()) {
    write(join(stage, "esm", `${stem}.d.ts`), `export * from ${link(`esm/${stem}`, `cjs/${stem}.js`)};\n`);
  }
  cpSync(join(ROOT, "LICENSE"), join(stage, "LICENSE"));
  cpSync(readme, join(stage, "README.md"));
  const tarball = run("npm", ["pack", "--loglevel=error", "--dry-run=false", "--json=false", stage], DIST);
  console.error(`dist/${tarball.trim()}`);
}

function packMember(member: Member): void {
  const stems = new Map(member.entries.map((entry) => [entry.subpath, stemOf(entry)]));
  pack(stageOf(member), manifestOf(member), stems, join(ROOT, member.folder, "README.md"));
}

/** Code as it is in the umbrella's file `path`: examples name the umbrella, and imports are relative. */
function relink(code: string, path: string): string {
  return code.replace(/^.*["']@tickpack\/.*$/gm, (line) => {
    const isExample = /^\s*\* /.test(line);
    if (isExample) return line.replaceAll('"@tickpack/', '"tickpack/');
    return line.replace(/["'](@tickpack\/[\w/-]+)["']/g, (quoted, specifier) => {
      const entry = entries.find((entry) => entry.specifier === specifier);
      return entry ? link(path, placeOf(entry)) : quoted;
    });
  });
}

/** The umbrella holds its own copy of each package, so that it installs with no registry behind it. */
function packUmbrella(): void {
  for (const member of members) {
    for (const format of Object.keys(MODULE_TYPES)) {
      const folder = join(stageOf(member), format);
      for (const file of [...filesIn(folder, ".js"), ...filesIn(folder, ".d.ts")]) {
        const path = posix.join("_packages", member.folder, file);
        write(join(UMBRELLA, format, path), relink(readFileSync(join(folder, file), "utf8"), path));
      }
    }
  }
  const stems: Stems = new Map();
  for (const entry of entries) {
    const stem = entry.specifier.slice("@tickpack/".length), target = link(stem, placeOf(entry));
    write(join(UMBRELLA, "esm", `${stem}.js`), `export * from ${target};\n`);
    write(join(UMBRELLA, "cjs", `${stem}.d.ts`), `export * from ${target};\n`);
    write(join(UMBRELLA, "cjs", `${stem}.js`), `module.exports = require(${target});\n`);
    stems.set(`./${stem}`, stem);
  }
  const command = deno(["bundle", "--format=cjs", "--external=@tickpack/*", "cli/main.ts"]);
  write(join(UMBRELLA, "cjs", COMMAND), relink(command, COMMAND));
  const bin = { tickpack: `cjs/${COMMAND}` };
  pack(UMBRELLA, { ...umbrellaManifest, bin, files: undefined, scripts: undefined }, stems, join(ROOT, "README.md"));
}

for (const { name, version } of members) {
  if (version !== umbrellaManifest.version) throw new Error(`${name} is at ${version}, unlike package.json`);
}
// With a slow type `deno pack` leaves out the .d.ts files and still succeeds. This call fails instead.
deno(["publish", "--dry-run", "--allow-dirty"]);
rmSync(DIST, { recursive: true, force: true });
for (const member of members) {
  emitModules(member);
  emitCommonJs(member);
  await emitCommonJsEntries(member);
  packMember(member);
}
packUmbrella();
