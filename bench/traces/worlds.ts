// Small simulations of four kinds of game. They use only arithmetic and square roots, which all engines agree on.
import type { Random } from "./random.ts";
import type { Entity, Field, Trace } from "./trace.ts";

export interface World extends Pick<Trace, "name" | "hz" | "fields"> {
  /** Sets the world up, and returns a function that advances it by `dt` seconds and gives new objects for its state. */
  start(random: Random, dt: number): () => Entity[];
}

const GRAVITY = 9.8;
const CENTIMETRES: Field = { type: "float", precision: 0.01 };
const ROTATION: Field = { type: "quat", precision: 0.001 };
const POSITION = { x: CENTIMETRES, y: CENTIMETRES, z: CENTIMETRES };

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

function normalize(vector: number[]): number[] {
  const length = Math.sqrt(vector.reduce((sum, part) => sum + part * part, 0));
  return vector.map((part) => part / length);
}

/** Turns a quaternion at an angular velocity for a short time. */
function spin([x, y, z, w]: number[], velocity: number[], dt: number): number[] {
  const [a, b, c] = velocity.map((part) => part * dt / 2);
  return normalize([
    x + a * w + b * z - c * y,
    y + b * w + c * x - a * z,
    z + c * w + a * y - b * x,
    w - a * x - b * y - c * z,
  ]);
}

/** Something that heads for one goal after another in a square, and rests at each. */
function walker({ between }: Random, dt: number, size: number, speed: number, longestRest: number) {
  const place = () => between(-size / 2, size / 2);
  let goalX = place(), goalZ = place(), rest = between(-longestRest, longestRest);
  const body = { x: place(), z: place(), vx: 0, vz: 0 };
  return () => {
    const dx = goalX - body.x, dz = goalZ - body.z, distance = Math.sqrt(dx * dx + dz * dz);
    if (distance < 1) [goalX, goalZ, rest] = [place(), place(), between(0, longestRest)];
    const pull = (rest -= dt) > 0 ? 0 : speed / distance;
    body.vx += (dx * pull * between(0.5, 1.5) - body.vx) * 4 * dt;
    body.vz += (dz * pull * between(0.5, 1.5) - body.vz) * 4 * dt;
    body.x += body.vx * dt;
    body.z += body.vz * dt;
    return body;
  };
}

/** A shooter: 32 players run, jump, aim and fire rockets that live for a second. */
export const arena: World = {
  name: "arena",
  hz: 30,
  fields: {
    kind: { type: "string" },
    ...POSITION,
    rotation: ROTATION,
    health: { type: "int" },
    airborne: { type: "bool" },
  },
  start(random, dt) {
    const { between, chance, pick } = random;
    const players = times(32, (id) => ({
      id,
      kind: pick(["scout", "medic", "heavy"]),
      walk: walker(random, dt, 40, between(4, 7), 2),
      y: 0,
      vy: 0,
      rotation: normalize([0, between(-1, 1), 0, between(-1, 1)]),
      turn: 0,
      health: 100,
    }));
    let rockets: { id: number; x: number; y: number; z: number; rotation: number[]; age: number }[] = [];
    let nextId = players.length;
    return () => {
      const frame: Entity[] = players.map((player) => {
        const { x, z } = player.walk();
        if (player.y === 0) player.vy = chance(dt / 5) ? 5 : 0;
        player.y = Math.max(0, player.y + (player.vy -= GRAVITY * dt) * dt);
        player.turn = chance(dt) ? between(-5, 5) : player.turn * between(0.7, 1);
        player.rotation = spin(player.rotation, [0, player.turn, 0], dt);
        if (chance(dt / 3)) player.health = player.health > 30 ? player.health - Math.round(between(5, 30)) : 100;
        const { id, kind, y, rotation, health } = player;
        if (chance(dt / 3)) rockets.push({ id: nextId++, x, y: y + 1.5, z, rotation, age: 0 });
        return { id, kind, x, y, z, rotation, health, airborne: y > 0 };
      });
      rockets = rockets.filter((rocket) => (rocket.age += dt) < 1);
      for (const { id, x, y, z, rotation, age } of rockets) {
        const [, sine, , cosine] = rotation;
        const dx = 25 * age * 2 * sine * cosine, dz = 25 * age * (1 - 2 * sine * sine);
        frame.push({ id, kind: "rocket", x: x + dx, y, z: z + dz, rotation, health: 1, airborne: true });
      }
      return frame;
    };
  },
};

/** A town square: 300 people stroll and stand about. */
export const crowd: World = {
  name: "crowd",
  hz: 20,
  fields: { x: CENTIMETRES, z: CENTIMETRES },
  start(random, dt) {
    const people = times(300, () => walker(random, dt, 30, random.between(0.8, 1.8), 15));
    return () =>
      people.map((walk, id) => {
        const { x, z } = walk();
        return { id, x, z };
      });
  },
};

/** Physics: 500 crates sleep until a blast throws those near it, which then bounce to rest. */
export const debris: World = {
  name: "debris",
  hz: 60,
  fields: { ...POSITION, rotation: ROTATION, awake: { type: "bool" } },
  start({ between, chance, pick }, dt) {
    const jolt = (size: number) => times(3, () => between(-size, size));
    const crates = times(500, () => (
      { place: [between(-25, 25), 0, between(-25, 25)], rotation: [0, 0, 0, 1], velocity: [0, 0, 0], turn: [0, 0, 0] }
    ));
    return () => {
      const blast = chance(2 * dt) ? pick(crates).place : undefined;
      return crates.map((crate, id) => {
        if (blast && crate.place.every((part, i) => Math.abs(part - blast[i]) < 4)) {
          crate.velocity = jolt(4).with(1, between(2, 8));
          crate.turn = jolt(6);
        }
        const awake = crate.velocity.some(Boolean);
        if (awake) {
          crate.velocity[1] -= GRAVITY * dt;
          crate.place = crate.place.map((part, i) => part + crate.velocity[i] * dt);
          crate.rotation = spin(crate.rotation, crate.turn, dt);
        }
        if (crate.place[1] < 0) {
          const impact = -crate.velocity[1];
          crate.place[1] = 0;
          crate.velocity = impact < 1 ? [0, 0, 0] : jolt(impact / 3).with(1, impact / 2);
          crate.turn = jolt(impact);
        }
        const [x, y, z] = crate.place;
        return { id, x, y, z, rotation: crate.rotation, awake };
      });
    };
  },
};

const JOINTS = times(16, (index) => `joint${index}`);

/** Social VR: 8 tracked bodies, whose joints sway on springs and carry sensor noise. */
export const avatars: World = {
  name: "avatars",
  hz: 72,
  fields: { x: CENTIMETRES, z: CENTIMETRES, ...Object.fromEntries(JOINTS.map((name) => [name, ROTATION])) },
  start(random, dt) {
    const { between, chance } = random;
    function swayingAxis(): () => number {
      let value = 0, velocity = 0, goal = 0;
      return () => {
        if (chance(dt)) goal = between(-0.4, 0.4);
        velocity += (30 * (goal - value) - 8 * velocity) * dt;
        return (value += velocity * dt) + between(-0.0005, 0.0005);
      };
    }
    const bodies = times(
      8,
      () => ({ walk: walker(random, dt, 6, 1, 5), joints: JOINTS.map(() => times(3, swayingAxis)) }),
    );
    return () =>
      bodies.map(({ walk, joints }, id) => {
        const { x, z } = walk();
        const pose = joints.map((axes, i) => [JOINTS[i], normalize([...axes.map((sway) => sway()), 1])]);
        return Object.fromEntries([["id", id], ["x", x], ["z", z], ...pose]);
      });
  },
};
