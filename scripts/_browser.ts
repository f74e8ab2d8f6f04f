import { chromium } from "playwright-core";
import { run } from "./_workspace.ts";

/** Chromium from the PATH, or from `CHROMIUM`, to be driven by a check. */
export function launchChromium(...flags: string[]) {
  const executablePath = run("which", [Deno.env.get("CHROMIUM") ?? "chromium"]).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", ...flags] });
}
