import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");

/** Each package's job and the siblings that it may import. */
const PACKAGES: Record<string, { description: string; mayImport: string[] }> = {
  bitstream: { description: "Bits in and out, least significant first", mayImport: [] },
  quantize: { description: "Real values to integers and back, with a stated error", mayImport: [] },
  huffman: { description: "Small numbers in few bits, with trainable models", mayImport: ["bitstream"] },
  delta: {
    description: "Types that pack a value, or its difference from an old one",
    mayImport: ["bitstream", "quantize", "huffman"],
  },
  packet: { description: "Versioned packets with guards and old read paths", mayImport: ["bitstream"] },
  snapshot: {
    description: "Replicates a changing world over an ordered or lossy link",
    mayImport: ["bitstream", "quantize", "huffman", "delta"],
  },
  socket: {
    description: "Joins a snapshot sender or receiver to a WebSocket, WebRTC, WebTransport or any other socket",
    mayImport: ["bitstream", "snapshot"],
  },
};

export interface Member {
  readonly folder: string;
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly mayImport: readonly string[];
  readonly entries: readonly Entry[];
}

/** An entry point, such as "./shape", imported as "@tickpack/delta/shape", in the file "delta/shape.ts". */
export interface Entry {
  readonly subpath: string;
  readonly specifier: string;
  readonly file: string;
}

/** One import of a file, whose path is relative to its package. */
export interface Import {
  readonly file: string;
  readonly specifier: string;
}

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

export const members: Member[] = readJson(ROOT, "deno.json").workspace.map((folder: string) => {
  if (!PACKAGES[folder]) throw new Error(`Add ${folder} to PACKAGES in scripts/_workspace.ts`);
  const { name, version, exports } = readJson(ROOT, folder, "deno.json");
  const entries = Object.entries<string>(exports).map(([subpath, file]) => (
    { subpath, specifier: name + subpath.slice(1), file: folder + file.slice(1) }
  ));
  return { folder, name, version, entries, ...PACKAGES[folder] };
});

export const entries = members.flatMap((member) => member.entries);

/** Runs a program and returns its output. If it fails, the error holds that output. */
export function run(program: string, args: string[], cwd = ROOT): string {
  try {
    return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
  } catch (cause) {
    const { message, stdout } = cause as Error & { stdout?: string };
    throw new Error(`${message}\n${stdout ?? ""}`);
  }
}

export const deno = (args: string[], cwd = ROOT) => run(Deno.execPath(), args, cwd);

/** Every import, types included, in the files that a member's entry points reach. */
export function importsOf({ folder, entries }: Member): Import[] {
  const base = new URL(`../${folder}/`, import.meta.url).href;
  const modules: { specifier: string; dependencies?: { specifier: string }[] }[] = entries
    .flatMap(({ file }) => JSON.parse(deno(["info", "--json", file])).modules);
  return [...new Map(modules.map((module) => [module.specifier, module.dependencies ?? []]))]
    .filter(([url]) => url.startsWith(base))
    .flatMap(([url, imports]) => imports.map(({ specifier }) => ({ file: url.slice(base.length), specifier })));
}

/** The siblings' entry points that a member imports. */
export function dependenciesOf(member: Member): { sibling: Member; entry: Entry }[] {
  const imported = new Set(importsOf(member).map(({ specifier }) => specifier));
  return members.filter((sibling) => sibling !== member).flatMap((sibling) =>
    sibling.entries.filter((entry) => imported.has(entry.specifier)).map((entry) => ({ sibling, entry }))
  );
}

/** The package.json fields that both builds add. Versions are exact, as siblings share a wire format. */
export function manifestOf(member: Member): Record<string, unknown> {
  const { name, version, description } = member;
  const { keywords, license, sideEffects, engines, repository } = readJson(ROOT, "package.json");
  const dependencies = Object.fromEntries(dependenciesOf(member).map(({ sibling }) => [sibling.name, sibling.version]));
  return { name, version, description, keywords, license, sideEffects, engines, repository, dependencies };
}
