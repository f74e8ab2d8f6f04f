import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { deno, run } from "./_workspace.ts";

/** A command from these npm packages. */
export function tool(command: string, ...packages: string[]): (args: string[], cwd?: string) => string {
  return (args, cwd) => run("npx", ["-y", ...packages.flatMap((name) => ["-p", name]), "--", command, ...args], cwd);
}

export const bun = tool("bun", "bun@1.5.0");
export const rollup = tool("rollup", "rollup@4.71.1");

export const NO_EVAL = "--disallow-code-generation-from-strings";

/** A file and all that it imports, minified for a browser. */
export const bundle = (file: string) => deno(["bundle", "--minify", "--platform=browser", file]);

/** A new folder outside the workspace. It is deleted when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tickpack-"));
  addEventListener("unload", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes a file, and makes its folders. */
export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The files at any depth that have this ending, relative to the folder and with forward slashes. */
export function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(ending))
    .map((file) => file.replaceAll("\\", "/"));
}
