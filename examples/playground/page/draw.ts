/// <reference lib="dom" />
import { HEIGHT, type Vector, WIDTH } from "../boat.ts";
import type { World } from "../protocol.ts";

const HUES = { teal: 165, blue: 205, violet: 268, coral: 352 };
const TRAIL_POINTS = 9, TRAIL_MS = 90, LABEL_PIXELS = 13, RIPPLE_MS = 1200;
/** Nothing swims so many metres between two points of its trail. It has jumped, as after a hidden tab. */
const JUMP = 6;

type Body = { position: Vector; heading: number };

export const canvas = document.querySelector("canvas")!;
const context = canvas.getContext("2d")!;
const dart = new Path2D("M1 0L-.7 .55L-.35 0L-.7 -.55Z");
/** Drawn entities keep their identity, so they can be keys. */
const trails = new WeakMap<Body, Vector[]>(), ripples = new WeakMap<Body, number>();
let trailTime = 0;

function camera() {
  const { clientWidth, clientHeight } = canvas, zoom = Math.min(clientWidth / WIDTH, clientHeight / HEIGHT);
  return { zoom, left: (clientWidth - WIDTH * zoom) / 2, top: (clientHeight - HEIGHT * zoom) / 2 };
}

export function toWorld(x: number, y: number): Vector {
  const { zoom, left, top } = camera();
  return { x: (x - left) / zoom, y: (y - top) / zoom };
}

export function ripple(boat: Body): void {
  ripples.set(boat, performance.now());
}

/** `predicted` is drawn in place of the visitor's own boat. */
export function draw({ fish, boats }: World, now: number, ownKey?: number, predicted?: Body): void {
  const { zoom, left, top } = camera(), extendsTrails = now - trailTime >= TRAIL_MS;
  if (extendsTrails) trailTime = now;
  // Setting the size also clears the canvas.
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.transform(zoom, 0, 0, zoom, left, top);
  context.globalCompositeOperation = "lighter";
  for (const one of fish.values()) {
    drawBody(one, one, `hsl(${HUES[one.shoal]} 95% ${66 + one.fear * 1.2}%)`, 0.9, extendsTrails);
  }

  context.font = `600 ${LABEL_PIXELS / zoom}px Inter, system-ui`;
  context.textAlign = "center";
  for (const [key, boat] of boats) {
    const isOwn = key === ownKey, pose = isOwn && predicted || boat, { x, y } = pose.position;
    const halo = context.fillStyle = context.createRadialGradient(x, y, 0, x, y, 10);
    halo.addColorStop(0, "#ffc85a44");
    halo.addColorStop(1, "#ffc85a00");
    context.fillRect(x - 10, y - 10, 20, 20);
    drawBody(boat, pose, isOwn ? "#ffd479" : "#9aa7c0", 2.2, extendsTrails);
    context.fillText(isOwn ? "you" : `visitor ${key + 1}`, x, y < 8 ? y + 3.4 + LABEL_PIXELS / zoom : y - 3.4);
    drawRipple(pose.position, (now - (ripples.get(boat) ?? -Infinity)) / RIPPLE_MS);
  }
}

function drawRipple({ x, y }: Vector, age: number): void {
  if (age < 0 || age > 1) return;
  context.lineWidth = 0.5 * (1 - age);
  context.beginPath();
  context.arc(x, y, 14 * age, 0, 2 * Math.PI);
  context.stroke();
}

function drawBody(body: Body, pose: Body, color: string, size: number, extendsTrail: boolean): void {
  const { x, y } = pose.position;
  let trail = trails.get(body) ?? [];
  if (trail.length && Math.hypot(trail[0].x - x, trail[0].y - y) > JUMP) trail = [];
  trails.set(body, extendsTrail ? [{ x, y }, ...trail].slice(0, TRAIL_POINTS) : trail);
  context.fillStyle = context.strokeStyle = color;
  context.save();
  context.globalAlpha = 0.2;
  context.lineWidth = 0.25;
  context.beginPath();
  context.moveTo(x, y);
  for (const point of trail) context.lineTo(point.x, point.y);
  context.stroke();
  context.globalAlpha = 0.95;
  context.translate(x, y);
  context.rotate(pose.heading * Math.PI / 180);
  context.scale(size, size);
  context.fill(dart);
  context.restore();
}
