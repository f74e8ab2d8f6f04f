// The files of the page.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

export const HEADERS = {
  "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
};

export async function loadSite(): Promise<Map<string, { type: string; body: string }>> {
  const cwd = new URL("page/", import.meta.url), read = (name: string) => readFile(new URL(name, cwd), "utf8");
  const script = await promisify(execFile)(Deno.execPath(), ["bundle", "--platform=browser", "main.ts"], { cwd });
  return new Map([
    ["/", { type: "text/html; charset=utf-8", body: await read("index.html") }],
    ["/style.css", { type: "text/css; charset=utf-8", body: await read("style.css") }],
    ["/main.js", { type: "text/javascript; charset=utf-8", body: script.stdout }],
  ]);
}
