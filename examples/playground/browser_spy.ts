/// <reference lib="dom" />
// Lets the browser check see what the page draws, with no help from the page.

/** The global `drawn` of a page that is spied on. */
export interface Drawn {
  /** Of the last frame: the place and size of each label in CSS pixels, and a sum that changes as fish move. */
  labels: Record<string, { x: number; y: number; pixels: number }>;
  fishSum: number;
  /** Of all frames, until the check resets them. Lines are in metres. */
  fewestBodies: number;
  longestLine: number;
  /** Set it to hold the next frame back for so many milliseconds, as a hidden tab does. */
  hideFor: number;
}

/** Runs in the page, before its own script. */
export function spyOnCanvas(): void {
  const drawn: Drawn = { labels: {}, fishSum: 0, fewestBodies: Infinity, longestLine: 0, hideFor: 0 };
  let bodies = 0, pen = [0, 0];

  function spy(name: string, see: (context: CanvasRenderingContext2D, ...args: never[]) => void): void {
    const original = Reflect.get(CanvasRenderingContext2D.prototype, name);
    Reflect.set(CanvasRenderingContext2D.prototype, name, function (this: CanvasRenderingContext2D, ...args: never[]) {
      see(this, ...args);
      return original.apply(this, args);
    });
  }
  spy("moveTo", (_, x: number, y: number) => pen = [x, y]);
  spy("lineTo", (_, x: number, y: number) => {
    drawn.longestLine = Math.max(drawn.longestLine, Math.hypot(x - pen[0], y - pen[1]));
    pen = [x, y];
  });
  // Fish are drawn before boats.
  spy("translate", (_, x: number) => ++bodies <= 480 && (drawn.fishSum += x));
  spy("fillText", (context, text: string, x: number, y: number) => {
    const matrix = new DOMMatrix().scale(1 / devicePixelRatio).multiply(context.getTransform());
    const at = matrix.transformPoint({ x, y }), pixels = parseFloat(context.font.match(/[\d.]+px/)![0]) * matrix.a;
    drawn.labels[text] = { x: Math.round(at.x), y: Math.round(at.y), pixels };
  });

  const request = requestAnimationFrame;
  function requestFrame(draw: FrameRequestCallback): void {
    const { hideFor } = drawn;
    drawn.hideFor = 0;
    if (hideFor) return void setTimeout(requestFrame, hideFor, draw);
    request((now) => {
      // Playwright waits for frames too.
      if (draw.name !== "frame") return draw(now);
      Object.assign(drawn, { labels: {}, fishSum: bodies = 0 });
      draw(now);
      drawn.fewestBodies = Math.min(drawn.fewestBodies, bodies);
    });
  }
  Object.assign(globalThis, { drawn, requestAnimationFrame: requestFrame });
}
