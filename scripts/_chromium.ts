import { scratchFolder } from "./_tools.ts";

const PAGE =
  '<!doctype html><output></output><script src="/setup.js"></script><script type="module" src="/main.js"></script>';

/** Shows the program's output in the page, and fails visibly if the policy does not hold. */
const SETUP = `
  console.log = (text) => document.querySelector("output").append(text + "\\n");
  onerror = console.log;
  try { console.log(eval("'eval is allowed'")); } catch {}`;

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium's sandbox refuses to start as root.
  ...Deno.uid() === 0 ? ["--no-sandbox"] : [],
];

/** What a bundled program logs in Chromium, on a page whose content security policy forbids eval. */
export async function runInChromium(program: string): Promise<string> {
  const scripts = new Map([["/setup.js", SETUP], ["/main.js", program]]);
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const script = scripts.get(new URL(request.url).pathname);
    const type = `text/${script ? "javascript" : "html"}; charset=utf-8`;
    return new Response(script ?? PAGE, {
      headers: { "content-type": type, "content-security-policy": "default-src 'self'" },
    });
  });
  const { stdout, stderr } = await new Deno.Command(Deno.env.get("CHROMIUM") ?? "chromium", {
    args: [...FLAGS, `--user-data-dir=${scratchFolder()}`, "--dump-dom", `http://127.0.0.1:${server.addr.port}/`],
    signal: AbortSignal.timeout(120_000),
  }).output();
  const decoder = new TextDecoder();
  return decoder.decode(stdout).match(/<output>(.*)<\/output>/s)?.[1] ?? decoder.decode(stderr);
}
