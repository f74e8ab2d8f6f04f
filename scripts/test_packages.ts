// Installs the built tarballs in clean folders, and uses them in each way that a project might.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bun, filesIn, scratchFolder, tool, write } from "./_tools.ts";
import { deno, DIST, entries, type Member, members, readJson, ROOT, run } from "./_workspace.ts";

const publint = tool("publint", "publint@0.3.25");
const attw = tool("attw", "@arethetypeswrong/cli@0.18.5");
const jest = tool("jest", "jest@30.5.2");
const npm12 = tool("npm", "node@24.24.0", "npm@12.2.3");
const tsc = (version: string) => tool("tsc", `typescript@${version}`);
const [OLDEST_TYPESCRIPT, NEWEST_TYPESCRIPT] = ["5.4.5", "7.1.2"];

const INSTALL = ["install", "--no-audit", "--no-fund"];
const STRICT = ["--strict", "--exactOptionalPropertyTypes", "--target", "es2020", "--outDir", "out"];
/** Node before 20.19 cannot require an ES module. */
const AS_OLD_NODE = "--no-experimental-require-module";

/** A folder with packages installed, and a main.ts that uses them. */
interface Project {
  folder: string;
  /** The code with its imports as this project has to write them. */
  adapt(code: string): string;
}

const tarballOf = (name: string) =>
  join(DIST, `${name.replace("@tickpack/", "tickpack-")}-${readJson(ROOT, "package.json").version}.tgz`);

/** A package's tarball, and those of all that its manifest depends on. */
function tarballsOf(name: string): string[] {
  const { dependencies } = readJson(DIST, name.replace("@tickpack", "packages"), "package.json");
  return [...new Set([tarballOf(name), ...Object.keys(dependencies ?? {}).flatMap(tarballsOf)])];
}

function check(title: string, work: () => unknown): void {
  work();
  console.log(`ok ${title}`);
}

function install(sources: string[], used: Member[], npm = (args: string[], cwd: string) => run("npm", args, cwd)) {
  const folder = scratchFolder();
  write(join(folder, "package.json"), "{}");
  npm([...INSTALL, ...sources], folder);
  const isUmbrella = existsSync(join(folder, "node_modules", "tickpack"));
  const project: Project = { folder, adapt: (code) => isUmbrella ? code.replaceAll("@tickpack/", "tickpack/") : code };
  for (const name of isUmbrella ? ["tickpack"] : used.map(({ name }) => name)) {
    for (const file of ["README.md", "LICENSE"]) {
      assert.ok(existsSync(join(folder, "node_modules", name, file)), `${name} lacks ${file}`);
    }
  }
  const imports = used.flatMap(({ folder, entries }) => [
    `./${addConsumer(project, `${folder}.ts`).replace(/ts$/, "js")}`,
    ...entries.map(({ specifier }) => specifier),
  ]);
  const main = imports.map((specifier, i) => `export * as module${i} from "${specifier}";\n`).join("");
  write(join(folder, "main.ts"), project.adapt(main));
  return project;
}

/** Copies a file of scripts/consumers into the project. */
function addConsumer({ folder, adapt }: Project, file: string): string {
  write(join(folder, file), adapt(readFileSync(join(ROOT, "scripts", "consumers", file), "utf8")));
  return file;
}

/** Compiles to out/main.js. With `node16`, the package's `type` decides between `import` and `require`. */
function compile({ folder }: Project, typescript: string, type: string, module: string, ...more: string[]): void {
  write(join(folder, "package.json"), JSON.stringify({ ...readJson(folder, "package.json"), type }));
  tsc(typescript)([...STRICT, "--module", module, "main.ts", ...more], folder);
}

function runEverywhere(folder: string, file: string): void {
  run("node", [file], folder);
  run("node", [AS_OLD_NODE, file], folder);
  bun(["--no-install", file], folder);
  deno(["run", "--allow-read", "--node-modules-dir=manual", file], folder);
}

function testImport(project: Project): void {
  compile(project, NEWEST_TYPESCRIPT, "module", "nodenext");
  runEverywhere(project.folder, "out/main.js");
  bun(["build", "--target=browser", "--outfile=out/browser.js", "out/main.js"], project.folder);
  assert.doesNotMatch(readFileSync(join(project.folder, "out/browser.js"), "utf8"), /\/cjs\//, "Expected ES modules");
  run("node", ["out/browser.js"], project.folder);
}

function testSetups(name: string, project: Project): void {
  const { folder, adapt } = project;
  const setup = (file: string) => addConsumer(project, `setups/${file}`);
  for (
    const [typescript, module] of [
      [OLDEST_TYPESCRIPT, "commonjs"],
      [OLDEST_TYPESCRIPT, "node16"],
      [NEWEST_TYPESCRIPT, "node16"],
    ]
  ) {
    check(`${name}: required, from TypeScript ${typescript} with module ${module}`, () => {
      compile(project, typescript, "commonjs", module, setup("web_types.ts"));
      run("node", [AS_OLD_NODE, "out/main.js"], folder);
    });
  }
  check(`${name}: in Jest`, () => {
    write(join(folder, "main.test.js"), 'test("main", () => void require("./out/main.js"));');
    jest([], folder);
  });
  check(`${name}: both imported and required`, () => runEverywhere(folder, setup("mixed.mjs")));
  check(`${name}: without text coders`, () => {
    run("node", [setup("no_text.cjs"), ...entries.map(({ specifier }) => adapt(specifier))], folder);
  });
}

function testCommand({ folder }: Project): void {
  write(join(folder, "states.json"), '[{ "x": 1 }, { "x": 2 }]');
  assert.match(run(join(folder, "node_modules", ".bin", "tickpack"), ["try", "states.json"], folder), /^2 states/);
}

for (const name of [...members.map(({ name }) => name), "tickpack"]) {
  check(`${name}: publint and arethetypeswrong`, () => {
    publint(["run", "--strict", tarballOf(name)]);
    attw([tarballOf(name)]);
  });
}

check("constants stay const, which V8 folds", () => {
  for (const file of filesIn(join(DIST, "packages"), ".js")) {
    assert.doesNotMatch(readFileSync(join(DIST, "packages", file), "utf8"), /^(export )?var [A-Z_]+ =/m, file);
  }
});

for (const member of members) {
  check(`${member.name}: imported alone`, () => testImport(install(tarballsOf(member.name), [member])));
}
testSetups("@tickpack/*", install(members.map(({ name }) => tarballOf(name)), members));

const umbrella = install([tarballOf("tickpack"), "three@0.188.0"], members, npm12);
check("tickpack: installed by npm 12, and imported", () => testImport(umbrella));
testSetups("tickpack", umbrella);
check("tickpack: the command", () => testCommand(umbrella));
check("tickpack: with three.js", () => run("node", [addConsumer(umbrella, "setups/three.mjs")], umbrella.folder));

check("tickpack: installed from the last git commit", () => {
  const project = install([`git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`], members);
  testImport(project);
  testCommand(project);
  compile(project, OLDEST_TYPESCRIPT, "commonjs", "commonjs");
  run("node", [AS_OLD_NODE, "out/main.js"], project.folder);
});
