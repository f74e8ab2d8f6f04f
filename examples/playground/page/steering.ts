/// <reference lib="dom" />
import type { Vector } from "../boat.ts";
import { canvas, toWorld } from "./draw.ts";

const SLOWING_DISTANCE = 12;

const held = new Set<string>();
let target: Vector | undefined;

canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
  target = toWorld(offsetX, offsetY);
  // The arrow keys go back from a slider to the boat.
  (document.activeElement as HTMLElement | null)?.blur();
};
canvas.onpointerleave = () => target = undefined;
addEventListener("keydown", ({ code, target, repeat, ctrlKey, metaKey, altKey }) => {
  const movesSlider = code.startsWith("Arrow") && (target as HTMLInputElement).type === "range";
  if (!(movesSlider || repeat || ctrlKey || metaKey || altKey)) held.add(code);
});
addEventListener("keyup", ({ code }) => held.delete(code));
// After any of these, the page may never hear that a key was released.
for (const event of ["blur", "contextmenu", "visibilitychange"]) {
  addEventListener(event, () => {
    held.clear();
    target = undefined;
  });
}

/** Where the keys, or else the pointer, send a boat. */
export function steerFrom(boat?: Vector): Vector {
  const push = (letter: string, arrow: string) => +(held.has(`Key${letter}`) || held.has(`Arrow${arrow}`));
  const x = push("D", "Right") - push("A", "Left"), y = push("S", "Down") - push("W", "Up");
  if (x || y) target = undefined;
  if (!boat || !target) return { x, y };
  const dx = target.x - boat.x, dy = target.y - boat.y, scale = Math.max(SLOWING_DISTANCE, Math.hypot(dx, dy));
  return { x: dx / scale, y: dy / scale };
}
