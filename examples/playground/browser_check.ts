/// <reference lib="dom" />
// Plays the playground in Chromium, as a visitor would. With a path as its argument, it also saves a screenshot there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chromium, type Page } from "playwright-core";
import { WebSocket } from "ws";
import { type Drawn, spyOnCanvas } from "./browser_spy.ts";
import { MAX_VISITORS } from "./server.ts";

const [screenshot] = Deno.args;
const executablePath = execFileSync("which", [Deno.env.get("CHROMIUM") ?? "chromium"], { encoding: "utf8" }).trim();

/** The server is a process of its own, so that it can be paused and stopped. */
async function serve(port: string) {
  const args = ["run", "-A", `${import.meta.dirname}/main.ts`, "--port", port];
  const process = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
  const { value: greeting } = await process.stdout.getReader().read();
  return { process, url: new TextDecoder().decode(greeting).match(/http:[^ ]+\d/)![0] };
}

let server = await serve("0");
using _server = { [Symbol.dispose]: () => server.process.kill("SIGKILL") };
await using browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const errors: string[] = [];

async function visit(options: Parameters<typeof browser.newPage>[0]): Promise<Page> {
  const page = await browser.newPage(options);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (log) => log.type() === "error" && !log.text().startsWith("WebSocket") && errors.push(log.text()));
  await page.addInitScript(spyOnCanvas);
  await page.goto(server.url);
  return page;
}

const page = await visit({ viewport: { width: 1360, height: 790 } }), { keyboard } = page;
const wait = (ms: number) => page.waitForTimeout(ms);
const figure = async (id: string) => parseFloat((await page.innerText(`#${id}`)).replaceAll(",", ""));
const drawn = (on = page) => on.evaluate<Drawn>("drawn");
const ownBoat = async () => (await drawn()).labels.you;
const isLive = async () => await page.isVisible("#live") && await figure("packed") > 0 && !!await ownBoat();

async function until(what: string, isTrue: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!await isTrue()) {
    assert.ok(Date.now() < deadline && !errors.length, `Expected that ${what}. ${errors.join("\n")}`);
    await wait(100);
  }
  console.log(`ok ${what}`);
}

/** Whether something that is drawn changes in a third of a second. */
async function moves(read: (frame: Drawn) => unknown): Promise<boolean> {
  const before = read(await drawn());
  await wait(330);
  return read(await drawn()) !== before;
}
const fishMove = () => moves(({ fishSum }) => fishSum), boatMoves = () => moves(({ labels }) => labels.you.x);

await until("hundreds of entities arrive", async () => await figure("entities") === 481 && await isLive());
await until("packets are a tenth of JSON", async () => await figure("packed") * 10 < await figure("json"));
await page.mouse.move(760, 220);
await until("the boat follows the pointer", async () => Math.abs((await ownBoat()).x - 760) < 20);
if (screenshot) {
  await wait(3000);
  await page.mouse.move(380, 520);
  await wait(1500);
  await page.screenshot({ path: screenshot });
}

await page.evaluate("drawn.fewestBodies = Infinity");
await page.fill("#budget", "100");
await until("packets keep to the budget", async () => await figure("packet") <= 100 && await figure("packet") > 80);
await until(
  "the headline counts only what is updated",
  async () => await figure("updated") < 99 && await figure("ratio") < 100,
);
await page.fill("#precision", "9");
await wait(3000);
await page.fill("#budget", "3000");
await until("a larger budget carries the world again", async () => await figure("updated") > 400);
assert.equal((await drawn()).fewestBodies, 481, "Fish left while they waited");

await page.fill("#latency", "300");
// Precision comes last: once its slider rests, the pond waits for a round trip while the new type is described.
for (const slider of ["#budget", "#precision"]) {
  await page.focus(slider);
  let isHeld = true;
  const presses = (async () => {
    for (let i = 0; isHeld; i++) await keyboard.down(i % 6 < 3 ? "ArrowLeft" : "ArrowRight"), await wait(30);
  })();
  let freezes = 0;
  for (let i = 0; i < 6; i++) if (!await fishMove()) freezes++;
  isHeld = false;
  await presses;
  assert.equal(freezes, 0, `The world froze while a key moved ${slider}`);
  for (const key of ["ArrowLeft", "ArrowRight"]) await keyboard.up(key);
}

await page.fill("#loss", "50");
await wait(2500);
// A locator finds and reads in two steps, between which the page may show new figures.
const [total, ...bars] = await page.evaluate(() =>
  Array.from(document.querySelectorAll("#packed, #fields span"), (element) => element.textContent!)
);
assert.ok(Math.abs(bars.reduce((rest, bar) => rest - +bar, +total)) < 1, `${bars} do not add up to ${total}`);

// From the key press on, every packet is lost. So only prediction can move the boat.
await page.fill("#loss", "0");
await page.locator("#loss").blur();
await wait(2000);
await page.locator("#loss").evaluate((loss) =>
  addEventListener("keydown", () => Object.assign(loss, { max: 100, value: 100 }), { once: true })
);
const { x: start } = await ownBoat();
await keyboard.down("ArrowLeft");
await until("an arrow key steers a predicted boat", async () => (await ownBoat()).x < start - 40);
await keyboard.up("ArrowLeft");
await page.fill("#loss", "0");
await page.fill("#latency", "40");

for (const event of ["contextmenu", "visibilitychange", "blur"]) {
  const key = (await ownBoat()).x < 490 ? "KeyD" : "KeyA";
  await until("the boat rests", async () => !await boatMoves());
  await keyboard.down(key);
  await until("a key steers", boatMoves);
  const { x } = await page.evaluate<Drawn["labels"][string]>(`dispatchEvent(new Event("${event}")), drawn.labels.you`);
  await until(`the boat stops after ${event}`, async () => !await boatMoves());
  assert.ok(Math.abs((await ownBoat()).x - x) < 120, `The boat sailed on after ${event}`);
  await keyboard.up(key);
}

await page.evaluate("drawn.longestLine = 0");
await page.uncheck("#interpolate");
await wait(2000);
await page.check("#interpolate");
await page.evaluate("drawn.hideFor = 2000");
await wait(2500);
await until("the pond is drawn again", fishMove);
assert.ok((await drawn()).longestLine < 8, "A trail streaks across the pond");

await page.fill("#budget", "1500");
await page.goto(`${server.url}/style.css`);
await page.goBack();
await until("the page is live after Back", isLive);
assert.equal(await figure("budget-value"), +await page.inputValue("#budget"));

const phone = await visit({ viewport: { width: 390, height: 664 }, isMobile: true, hasTouch: true });
await until("two tabs show two boats apart", async () => {
  const [one, other] = Object.values((await drawn()).labels);
  return !!other && Math.hypot(one.x - other.x, one.y - other.y) > 40;
});
await until("labels on a phone are readable", async () => (await drawn(phone)).labels.you?.pixels >= 12);
for (const selector of ["canvas", "#touch-hint", "#precision", "#budget", "#predict"]) {
  const box = await phone.locator(selector).boundingBox();
  assert.ok(box && box.y + box.height <= 664 && box.x + box.width <= 390, `${selector} is not on a phone's screen`);
}
await phone.close();

const isNoticed = async () => /not answer/.test(await page.innerText("#notice")) && await figure("packed") === 0;
server.process.kill("SIGSTOP");
await until("a paused server is noticed", isNoticed);
server.process.kill("SIGCONT");
await until("the page goes on after the pause", async () => await isLive() && await fishMove());
server.process.kill();
await until("a stopped server is noticed", isNoticed);
server = await serve(new URL(server.url).port);
await until("the page reconnects", async () => await isLive() && await fishMove());

await page.goto("about:blank");
const crowd = Array.from({ length: MAX_VISITORS + 1 }, () => new WebSocket(server.url, { origin: server.url }));
await Promise.all(crowd.map((socket) => once(socket, "open")));
await page.goto(server.url);
await until("a late visitor is told why", async () => /the pond is full/.test(await page.innerText("#notice")));
for (const socket of crowd) socket.close();
await until("that visitor gets the next place", isLive);
assert.deepEqual(errors, []);
