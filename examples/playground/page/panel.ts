/// <reference lib="dom" />
import type { BandwidthRow } from "@tickpack/snapshot/report";
import { STEPS, TICK_RATE, type World } from "../protocol.ts";

const FIELDS_SHOWN = 7;

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const show = (id: string, text: string) => element(id).textContent = text;
const format = (value: number, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function slider(id: string, describe: (value: number) => string): HTMLInputElement {
  const input = element<HTMLInputElement>(id), update = () => show(`${id}-value`, describe(input.valueAsNumber));
  input.addEventListener("input", update);
  update();
  return input;
}

export const controls = {
  precision: slider("precision", (i) => STEPS[i] < 0.01 ? `${STEPS[i] * 1000} mm` : `${STEPS[i] * 100} cm`),
  loss: slider("loss", (percent) => `${percent}% each way`),
  latency: slider("latency", (ms) => `${ms} ms round trip`),
  budget: slider("budget", (bytes) => `${format(bytes)} bytes a snapshot`),
  interpolate: element<HTMLInputElement>("interpolate"),
};

export function showStatus(text: string): void {
  element("status").dataset.status = show("status", text);
}

/** Takes bytes a tick. */
export function showBandwidth(packed: number, json: number, world: World): void {
  const entities = world.fish.size + world.boats.size;
  for (const [id, bytes] of Object.entries({ packed, json })) {
    show(id, format(bytes * 8 * TICK_RATE / 1000));
    element(`${id}-bar`).style.width = `${100 * bytes / Math.max(packed, json)}%`;
  }
  show("ratio", `${format(json / packed)}×`);
  show("entities", format(entities));
  show("packet", format(packed));
  show("bits", format(packed * 8 / (entities || 1), 1));
}

export function showFields(rows: BandwidthRow[]): void {
  const template = element<HTMLTemplateElement>("field").content.firstElementChild!;
  element("fields").replaceChildren(
    ...rows.slice(0, FIELDS_SHOWN).map(({ path, bitsPerTick, share }) => {
      const row = template.cloneNode(true) as HTMLElement;
      row.querySelector("code")!.textContent = path;
      row.querySelector("span")!.textContent = format(bitsPerTick);
      row.querySelector("i")!.style.width = `${100 * share / rows[0].share}%`;
      return row;
    }),
  );
}
