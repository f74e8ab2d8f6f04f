import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deno, run } from "./_workspace.ts";

export const bun = (args: string[], cwd?: string) => run("npx", ["-y", "bun@1.5.0", ...args], cwd);
export const tsc = (args: string[], cwd: string) => run("npx", ["-y", "-p", "typescript@5.9.3", "tsc", ...args], cwd);

export const NO_EVAL = "--disallow-code-generation-from-strings";

/** A file and all that it imports, minified for a browser. */
export const bundle = (file: string) => deno(["bundle", "--minify", "--platform=browser", file]);

/** A new folder outside the workspace. It is deleted when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tickpack-"));
  addEventListener("unload", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
