// Plays the playground in Chromium. With a path as its argument, it also saves a screenshot there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { startPlayground } from "./server.ts";

const [screenshot] = Deno.args;
const executablePath = execFileSync("which", [Deno.env.get("CHROMIUM") ?? "chromium"], { encoding: "utf8" }).trim();

await using playground = await startPlayground();
await using browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 1360, height: 790 } });
const errors: string[] = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

async function until(what: string, isTrue: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!await isTrue()) {
    assert.ok(Date.now() < deadline && !errors.length, `Expected that ${what}. ${errors.join("\n")}`);
    await page.waitForTimeout(200);
  }
  console.log(`ok ${what}`);
}
const figure = async (id: string) => parseFloat((await page.innerText(`#${id}`)).replaceAll(",", ""));

/** Whether the gold of the visitor's boat is drawn within 60 pixels of a point. */
const isBoatAt = (x: number, y: number) =>
  page.locator("canvas").evaluate((canvas: HTMLCanvasElement, [x, y]) => {
    const { data } = canvas.getContext("2d")!.getImageData(x - 60, y - 60, 120, 120);
    return data.some((red, i) => i % 4 === 0 && red > 250 && Math.hypot(data[i + 1] - 212, data[i + 2] - 121) < 9);
  }, [x, y]);

await page.goto(playground.url);
await until("hundreds of entities arrive", async () => await figure("entities") === 481);
await until("packets are a tenth of JSON", async () => await figure("packed") * 10 < await figure("json"));
await until("the report shows positions", async () => (await page.innerText("#fields")).includes("fish.position"));
await page.mouse.move(760, 220);
await until("the boat follows the pointer", () => isBoatAt(760, 220));
if (screenshot) {
  await page.waitForTimeout(3000);
  await page.mouse.move(380, 520);
  await page.waitForTimeout(1500);
  await page.screenshot({ path: screenshot });
}

await page.fill("#precision", "9");
await page.fill("#budget", "200");
await until("packets keep to the budget", async () => await figure("packet") < 210);
await page.fill("#budget", "3000");
await page.fill("#loss", "30");
await page.fill("#latency", "300");
await until("a bad link carries the world", async () => await figure("packet") > 400 && await figure("entities") > 480);
await page.uncheck("#interpolate");
await page.keyboard.down("KeyW");
await page.keyboard.down("KeyA");
await until("the keys steer the boat into a corner", () => isBoatAt(0, 30));
assert.deepEqual(errors, []);
