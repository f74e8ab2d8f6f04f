// The game. Its objects are plain, and what the world's type does not name stays on the server.
import { HEIGHT, SHOALS, TICK_RATE, WIDTH } from "./protocol.ts";

const FISH = 480, FISH_SPEED = 22, BOAT_SPEED = 28, SCARE_DISTANCE = 10;

type Vector = { x: number; y: number };
type Body = { position: Vector; velocity: Vector; heading: number };

export class Pond {
  readonly boats = new Map<number, Body & { steer: Vector }>();
  readonly fish = new Map(Array.from({ length: FISH }, (_, id) => {
    const shoal = id % SHOALS.length, lag = Math.random() * 9, spread = Math.random() ** 0.7 * 7.5;
    // Each fish circles a point that runs along its shoal's path.
    const goal = (time: number) => ({
      x: WIDTH * (0.5 + 0.4 * Math.sin((time - lag) * (0.2 + shoal * 0.02) + shoal * 1.7)) +
        spread * Math.cos(id + time * 0.4),
      y: HEIGHT * (0.5 + 0.37 * Math.sin((time - lag) * (0.33 - shoal * 0.03) + shoal * 3.9)) +
        spread * Math.sin(id + time * 0.4),
    });
    return [id, { ...bodyAt(goal(-1)), shoal: SHOALS[shoal], fear: 0, goal }];
  }));
  tick = 0;

  launch(id: number) {
    const boat = { ...bodyAt({ x: WIDTH / 2, y: HEIGHT / 2 }), steer: { x: 0, y: 0 } };
    this.boats.set(id, boat);
    return boat;
  }

  step(): void {
    const time = ++this.tick / TICK_RATE;
    for (const boat of this.boats.values()) {
      move(boat, boat.steer.x * BOAT_SPEED, boat.steer.y * BOAT_SPEED, BOAT_SPEED);
      boat.position.x = Math.max(0, Math.min(WIDTH, boat.position.x));
      boat.position.y = Math.max(0, Math.min(HEIGHT, boat.position.y));
    }
    for (const fish of this.fish.values()) {
      const { position } = fish, goal = fish.goal(time);
      let x = goal.x - position.x, y = goal.y - position.y;
      fish.fear = Math.max(0, fish.fear - 1);
      for (const boat of this.boats.values()) {
        const dx = position.x - boat.position.x, dy = position.y - boat.position.y;
        const closeness = SCARE_DISTANCE - Math.hypot(dx, dy);
        if (closeness <= 0) continue;
        x += dx * closeness * 2;
        y += dy * closeness * 2;
        fish.fear = 20;
      }
      move(fish, x, y, FISH_SPEED);
    }
  }
}

function bodyAt(position: Vector): Body {
  return { position, velocity: { x: 0, y: 0 }, heading: 0 };
}

/** Eases a body toward the velocity (x, y) for one tick. */
function move(body: Body, x: number, y: number, maxSpeed: number): void {
  const { position, velocity } = body, limit = Math.min(1, maxSpeed / Math.hypot(x, y));
  velocity.x += (x * limit - velocity.x) * 0.15;
  velocity.y += (y * limit - velocity.y) * 0.15;
  position.x += velocity.x / TICK_RATE;
  position.y += velocity.y / TICK_RATE;
  body.heading = Math.atan2(velocity.y, velocity.x) * 180 / Math.PI;
}
