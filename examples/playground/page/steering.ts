/// <reference lib="dom" />
import { canvas, toWorld } from "./draw.ts";

const SLOWING_DISTANCE = 20;

const held = new Set<string>();
let target: { x: number; y: number } | undefined;

canvas.onpointermove = canvas.onpointerdown = (event) => target = toWorld(event.offsetX, event.offsetY);
canvas.onpointerleave = () => target = undefined;
addEventListener("keydown", ({ code }) => held.add(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());

/** Where the keys, or else the pointer, send a boat. */
export function steerFrom(boat?: { x: number; y: number }): { x: number; y: number } {
  const x = +held.has("KeyD") - +held.has("KeyA"), y = +held.has("KeyS") - +held.has("KeyW");
  if (x || y) target = undefined;
  if (!boat || !target) return { x, y };
  const dx = target.x - boat.x, dy = target.y - boat.y, scale = Math.max(SLOWING_DISTANCE, Math.hypot(dx, dy));
  return { x: dx / scale, y: dy / scale };
}
