// The game. Its objects are plain, and what the world's type does not name stays on the server.
import { Boat, HEIGHT, move, TICK_RATE, WIDTH } from "./boat.ts";
import { SHOALS } from "./protocol.ts";

const FISH = 480, FISH_SPEED = 22, FISH_AGILITY = 0.15, SCARE_DISTANCE = 10;
const GOLDEN_ANGLE = 2.4;

export class Pond {
  readonly boats = new Map<number, Boat>();
  readonly fish = new Map(Array.from({ length: FISH }, (_, id) => {
    const shoal = id % SHOALS.length, lag = Math.random() * 9, spread = Math.random() ** 0.7 * 7.5;
    // Each fish circles a point that runs along its shoal's path.
    const goal = (time: number) => ({
      x: WIDTH * (0.5 + 0.4 * Math.sin((time - lag) * (0.2 + shoal * 0.02) + shoal * 1.7)) +
        spread * Math.cos(id + time * 0.4),
      y: HEIGHT * (0.5 + 0.37 * Math.sin((time - lag) * (0.33 - shoal * 0.03) + shoal * 3.9)) +
        spread * Math.sin(id + time * 0.4),
    });
    return [id, { position: goal(-1), velocity: { x: 0, y: 0 }, heading: 0, shoal: SHOALS[shoal], fear: 0, goal }];
  }));
  tick = 0;

  /** Puts a boat at the first free berth of a spiral, and returns its key. */
  launch(): number {
    let key = 0;
    while (this.boats.has(key)) key++;
    const radius = key && 8 + 6 * Math.sqrt(key), angle = key * GOLDEN_ANGLE;
    const position = { x: WIDTH / 2 + radius * Math.cos(angle), y: HEIGHT / 2 + radius * Math.sin(angle) };
    this.boats.set(key, { ...Boat.initial(), position });
    return key;
  }

  step(): void {
    const time = ++this.tick / TICK_RATE;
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
      move(fish, { x, y }, FISH_SPEED, FISH_AGILITY);
    }
  }
}
