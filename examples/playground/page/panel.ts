/// <reference lib="dom" />
import { type Settings, STEPS, type World } from "../protocol.ts";
import type { Figures } from "./meter.ts";

const FIELDS_SHOWN = 6;
/** A new precision costs a round trip, so it waits until its slider has rested for this many milliseconds. */
const REST = 600;

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const show = (id: string, text: string) => element(id).textContent = text;
const format = (value: number, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function slider(id: string, describe: (value: number) => string): HTMLInputElement {
  const input = element<HTMLInputElement>(id), update = () => show(`${id}-value`, describe(input.valueAsNumber));
  input.addEventListener("input", update);
  // On the way back to a page, a browser restores its sliders late, and with no input event.
  addEventListener("pageshow", () => setTimeout(update));
  update();
  return input;
}

export const controls = {
  precision: slider("precision", (i) => STEPS[i] < 0.01 ? `${STEPS[i] * 1000} mm` : `${STEPS[i] * 100} cm`),
  loss: slider("loss", (percent) => `${percent}% each way`),
  latency: slider("latency", (ms) => `${ms} ms round trip`),
  budget: slider("budget", (bytes) => `${format(bytes)} bytes a packet`),
  interpolate: element<HTMLInputElement>("interpolate"),
  predict: element<HTMLInputElement>("predict"),
};

let precision = controls.precision.valueAsNumber, movedAt = -Infinity;
controls.precision.addEventListener("input", () => movedAt = performance.now());

export function settings(): Settings {
  if (performance.now() - movedAt > REST) precision = controls.precision.valueAsNumber;
  return { precision, budget: controls.budget.valueAsNumber };
}

export function showNotice(text: string): void {
  if (element("notice").textContent !== text) show("notice", text);
  element("live").hidden = text !== "";
}

export function showFigures(
  { packed, json, fields, packetBytes, updated }: Figures,
  world: World,
  delay: number,
): void {
  for (const [id, rate] of Object.entries({ packed, json })) {
    show(id, format(rate));
    element(`${id}-bar`).style.width = `${100 * rate / Math.max(packed, json, 1)}%`;
  }
  show("ratio", json ? `${format(json / packed)}×` : "–");
  show("entities", format(world.fish.size + world.boats.size));
  show("updated", format(updated));
  show("packet", format(packetBytes));
  show("delay", `${format(delay)} ms behind`);

  const rest = fields.splice(FIELDS_SHOWN).reduce((sum, { rate }) => sum + rate, 0);
  if (rest) fields.push({ path: "(all else)", rate: rest });
  const template = element<HTMLTemplateElement>("field").content.firstElementChild!;
  element("fields").replaceChildren(...fields.map(({ path, rate }) => {
    const row = template.cloneNode(true) as HTMLElement;
    row.querySelector("code")!.textContent = path;
    row.querySelector("span")!.textContent = format(rate, 1);
    row.querySelector("i")!.style.width = `${100 * rate / packed}%`;
    return row;
  }));
}
