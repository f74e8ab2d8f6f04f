// Builds a tarball in dist/ for each package, and one for the umbrella `tickpack`.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { deno, DIST, entries, manifestOf, type Member, members, readJson, ROOT, run } from "./_workspace.ts";

const UMBRELLA = join(DIST, "tickpack");
const umbrellaManifest = readJson(ROOT, "package.json");
const stageOf = ({ folder }: Member) => join(DIST, "packages", folder);

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function pack(stage: string, manifest: object): void {
  write(join(stage, "package.json"), JSON.stringify(manifest, null, 2) + "\n");
  cpSync(join(ROOT, "LICENSE"), join(stage, "LICENSE"));
  console.error(
    "dist/" + run("npm", ["pack", "--loglevel=error", "--dry-run=false", "--json=false", stage], DIST).trim(),
  );
}

/** `deno pack` emits the code and types, but only a bare manifest. */
function buildMember(member: Member): void {
  const stage = stageOf(member);
  mkdirSync(stage, { recursive: true });
  deno(["pack", "--allow-dirty", "--no-source-maps", "--output", `${stage}.tgz`], join(ROOT, member.folder));
  run("tar", ["-xzf", `../${member.folder}.tgz`, "--strip-components=1"], stage);
  rmSync(`${stage}.tgz`);
  pack(stage, { ...readJson(stage, "package.json"), ...manifestOf(member) });
}

/** How the umbrella's file `from` imports the output of the source file `to`. */
function link(from: string, to: string): string {
  return JSON.stringify(posix.relative(posix.dirname(`/${from}`), `/packages/${to}`).replace(/\.ts$/, ".js"));
}

/** The umbrella holds its own copy of each package, so that it installs from git with no registry behind it. */
function buildUmbrella(): void {
  for (const member of members) {
    for (const file of readdirSync(stageOf(member), { recursive: true, encoding: "utf8" })) {
      if (!/\.(js|d\.ts)$/.test(file)) continue;
      const path = posix.join("packages", member.folder, file.replaceAll("\\", "/"));
      const code = readFileSync(join(stageOf(member), file), "utf8").replace(/^.*"@tickpack\/.*$/gm, (line) => {
        const isExample = /^\s*\* /.test(line);
        if (isExample) return line.replaceAll('"@tickpack/', '"tickpack/');
        return entries.reduce((text, entry) => text.replaceAll(`"${entry.specifier}"`, link(path, entry.file)), line);
      });
      write(join(UMBRELLA, path), code);
    }
  }
  for (const { specifier, file } of entries) {
    const path = specifier.replace("@tickpack", "entries");
    for (const end of [".js", ".d.ts"]) write(join(UMBRELLA, path + end), `export * from ${link(path, file)};\n`);
  }
  cpSync(join(ROOT, "README.md"), join(UMBRELLA, "README.md"));
  const exports = JSON.parse(JSON.stringify(umbrellaManifest.exports).replaceAll("./dist/tickpack/", "./"));
  pack(UMBRELLA, { ...umbrellaManifest, exports, files: undefined, scripts: undefined });
}

for (const { name, version } of members) {
  if (version !== umbrellaManifest.version) throw new Error(`${name} is at ${version}, unlike package.json`);
}
// With a slow type `deno pack` leaves out the .d.ts files and still succeeds. This call fails instead.
deno(["publish", "--dry-run", "--allow-dirty"]);
rmSync(DIST, { recursive: true, force: true });
members.forEach(buildMember);
buildUmbrella();
