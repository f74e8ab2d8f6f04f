/// <reference lib="dom" />
import { HEIGHT, WIDTH, type World } from "../protocol.ts";

const HUES = { teal: 165, blue: 205, violet: 268, coral: 352 };
const TRAIL_POINTS = 9, TRAIL_MS = 90;

type Point = { x: number; y: number };
type Body = { position: Point; heading: number };

export const canvas = document.querySelector("canvas")!;
const context = canvas.getContext("2d")!;
const dart = new Path2D("M1 0L-.7 .55L-.35 0L-.7 -.55Z");
/** Received and sampled entities keep their identity, so they can be keys. */
const trails = new WeakMap<Body, Point[]>();
let trailTime = 0;

function camera() {
  const { clientWidth, clientHeight } = canvas, zoom = Math.min(clientWidth / WIDTH, clientHeight / HEIGHT);
  return { zoom, left: (clientWidth - WIDTH * zoom) / 2, top: (clientHeight - HEIGHT * zoom) / 2 };
}

export function toWorld(x: number, y: number): Point {
  const { zoom, left, top } = camera();
  return { x: (x - left) / zoom, y: (y - top) / zoom };
}

export function draw({ fish, boats }: World, ownBoat: number, now: number): void {
  const { zoom, left, top } = camera(), extendsTrails = now - trailTime >= TRAIL_MS;
  if (extendsTrails) trailTime = now;
  // Setting the size also clears the canvas.
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.transform(zoom, 0, 0, zoom, left, top);
  context.globalCompositeOperation = "lighter";
  for (const one of fish.values()) {
    drawBody(one, `hsl(${HUES[one.shoal]} 95% ${66 + one.fear * 1.2}%)`, 0.9, extendsTrails);
  }

  context.font = "600 1.6px Inter, system-ui";
  context.textAlign = "center";
  for (const [id, boat] of boats) {
    const { x, y } = boat.position, isOwn = id === ownBoat;
    const halo = context.fillStyle = context.createRadialGradient(x, y, 0, x, y, 10);
    halo.addColorStop(0, "#ffc85a44");
    halo.addColorStop(1, "#ffc85a00");
    context.fillRect(x - 10, y - 10, 20, 20);
    drawBody(boat, isOwn ? "#ffd479" : "#9aa7c0", 2.2, extendsTrails);
    context.fillText(isOwn ? "you" : `visitor ${id}`, x, y - 3.4);
  }
}

function drawBody(body: Body, color: string, size: number, extendsTrail: boolean): void {
  const { x, y } = body.position, trail = trails.get(body) ?? [];
  if (extendsTrail) trails.set(body, [{ x, y }, ...trail].slice(0, TRAIL_POINTS));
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
  context.rotate(body.heading * Math.PI / 180);
  context.scale(size, size);
  context.fill(dart);
  context.restore();
}
