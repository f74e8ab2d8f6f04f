import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, randomType, seeded } from "../../delta/_testing/random.ts";
import { pair } from "../_testing/pair.ts";
import { concat } from "../_wire/bytes.ts";
import { SnapshotEvents } from "../events/mod.ts";
import { Interpolator } from "../interpolation/mod.ts";
import { BandwidthReport } from "../report/mod.ts";
import { chunksOf, Kind, writeChunk } from "./_chunks.ts";
import { Recorder, Replay } from "./mod.ts";

const Unit = t.object({ x: t.float({ step: 0.5 }), items: t.array(t.object({ id: t.int() })) });
const World = t.object({ clock: t.int(), units: t.map(t.int(), Unit) }), messages = { ping: t.int() };
const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);

/** A unit lives for 30 ticks, and an item for 8. */
function worldAt(tick) {
  const unit = (id) => [id, { x: tick + id, items: range(2, tick >> 2).map((id) => ({ id })) }];
  return { clock: tick, units: new Map(range(3, Math.floor(tick / 10)).map(unit)) };
}

/** Every fifth tick has a message. */
function record(ticks, keyframeEvery = 20, flushEvery = Infinity) {
  const recorder = new Recorder(World, { keyframeEvery, messages });
  const pieces = ticks.flatMap((tick, i) => {
    if (tick % 5 === 0) recorder.broadcast("ping", tick);
    return [recorder.record(worldAt(tick), tick), (i + 1) % flushEvery ? [] : recorder.flush()];
  });
  return concat([...pieces, recorder.finish()]);
}

function logOf(replay) {
  const events = new SnapshotEvents(replay), log = [];
  events.onAdd("units", (_, id) => log.push(`+${id}`));
  events.onRemove("units", (_, id) => log.push(`-${id}`));
  events.onChange("clock", (clock) => log.push(`clock ${clock}`));
  events.onMessage("ping", (value, tick) => log.push(`ping ${value} at ${tick}`));
  log.length = 0;
  return log;
}

test("seek() gives each state of random worlds in any order, with and without their type", () => {
  for (let seed = 0; seed < 21; seed++) {
    const random = seeded(seed), field = randomType(random), other = randomType(random);
    const type = t.object({ entities: t.map(t.int(), t.object({ field: field.type })), other: other.type });
    const recorder = new Recorder(type, { keyframeEvery: 1 + seed % 7 }), pieces = [], expected = [], link = pair(type);
    let state = { entities: new Map(), other: other.value(random) };
    for (let tick = 0; tick < 20; tick++) {
      const entities = new Map(state.entities), id = below(random, 3), old = entities.get(id);
      if (old && random() < 0.2) entities.delete(id);
      else entities.set(id, { field: old ? field.edit(old.field, random) : field.value(random) });
      state = { entities, other: other.edit(state.other, random) };
      pieces.push(recorder.record(state));
      link.send(state);
      expected.push(type.snap(link.receiver.state));
    }
    const file = concat([...pieces, recorder.finish()]), typed = new Replay(file, type), bare = new Replay(file);
    const rebuilt = bare.recorded.type, inOrder = range(20).map((tick) => rebuilt.snap(bare.seek(tick)));
    for (let seeks = 0; seeks < 20; seeks++) {
      const tick = below(random, 20);
      assert.ok(type.equals(typed.seek(tick), expected[tick]), `seed ${seed}, tick ${tick}`);
      assert.ok(rebuilt.equals(bare.seek(tick), inOrder[tick]), `seed ${seed}, tick ${tick}`);
    }
  }
});

test("seek() takes the last recorded tick before one that was not, and refuses those outside", () => {
  const ticks = [7, 10, 13, 14, 2 ** 30], replay = new Replay(record(ticks, 3));
  assert.deepEqual([replay.firstTick, replay.lastTick, replay.tick, replay.isFinished], [7, 2 ** 30, -1, true]);
  assert.deepEqual([12.5, 7, 5000, 2 ** 30].map((tick) => replay.seek(tick).clock), [10, 7, 14, 2 ** 30]);
  for (const tick of [6, 2 ** 30 + 1, NaN, "8"]) assert.throws(() => replay.seek(tick), /expected a number from 7 to/);
  assert.deepEqual([...replay.packets()].map(({ tick }) => tick), ticks);
});

test("playing tells of each message once, across keyframes", () => {
  const replay = new Replay(record(range(70))), log = logOf(replay);
  while (replay.step()) assert.deepEqual(replay.state, worldAt(replay.tick));
  assert.deepEqual(log.filter((line) => line[0] === "p"), range(14).map((i) => `ping ${i * 5} at ${i * 5}`));
  assert.deepEqual(log.filter((line) => line[0] === "+"), range(9).map((id) => `+${id}`));
});

test("a jump tells of its net effect and its own tick's messages, and a short seek of all on its way", () => {
  const replay = new Replay(record(range(100)), World), log = logOf(replay);
  const heardAt = (tick) => (replay.seek(tick), log.splice(0));
  assert.deepEqual(heardAt(55), ["+5", "+6", "+7", "clock 55", "ping 55 at 55"]);
  const unit = replay.state.units.get(5);
  assert.deepEqual(heardAt(55), []);
  assert.deepEqual(heardAt(54), ["clock 54"]);
  assert.deepEqual(heardAt(56), ["clock 55", "ping 55 at 55", "clock 56"]);
  assert.deepEqual(heardAt(39).sort(), ["+3", "+4", "-6", "-7", "clock 39"]);
  assert.equal(replay.state.units.get(5), unit);
});

test("events keep a mirror of a list right through any seeks", () => {
  const replay = new Replay(record(range(100))), events = new SnapshotEvents(replay), random = seeded(1);
  const mirror = new Set();
  events.onAdd("units.items", (item) => assert.notEqual(mirror.size, mirror.add(item).size));
  events.onRemove("units.items", (item) => assert.ok(mirror.delete(item)));
  for (let seeks = 0; seeks < 100; seeks++) {
    const items = [...replay.seek(below(random, 100)).units.values()].flatMap(({ items }) => items);
    assert.ok(mirror.size === items.length && items.every((item) => mirror.has(item)));
  }
});

test("a jump creates no entity that it only passes", () => {
  let created = 0;
  const Counted = t.object({ x: t.float({ step: 0.5 }) }, { create: () => (created++, {}) });
  const replay = new Replay(record(range(100), 100), t.object({ units: t.map(t.int(), Counted) }));
  assert.deepEqual([...replay.seek(99).units.values()], [{ x: 108 }, { x: 109 }, { x: 110 }]);
  assert.equal(created, 3);
});

test("an interpolator draws a replay, also after a seek back, and with another type", () => {
  for (const type of [World, t.object({ units: t.map(t.int(), Unit) })]) {
    const replay = new Replay(record(range(100)), type), interpolator = new Interpolator(replay);
    for (const tick of [61, 22, 23, 85]) {
      replay.seek(tick);
      replay.step();
      const id = Math.floor(tick / 10);
      assert.equal(interpolator.sample(tick + 0.25).units.get(id).x, tick + id + 0.25);
    }
  }
});

test("a recording is mapped onto a newer type, or refused with the path that differs", () => {
  const file = record(range(30)), Newer = t.object({ clock: t.int(), mode: t.withDefault(t.string(), "duel") });
  assert.deepEqual(new Replay(file, Newer).seek(25), { clock: 25, mode: "duel" });
  assert.throws(() => new Replay(file, t.object({ clock: t.string() })), { reason: "schema", message: /at clock, / });
  assert.throws(() => new Replay(file, World, { messages: { ping: t.bool() } }), { reason: "schema" });
});

test("a tick above the type's limits is refused, and the others still play", () => {
  const recorder = new Recorder(t.array(t.int()), { keyframeEvery: 2 });
  const file = concat([...[[1], [2], [1, 2, 3], [], [5]].map((list) => recorder.record(list)), recorder.finish()]);
  const replay = new Replay(file, t.array(t.int(), { maxLength: 2 }));
  replay.seek(0);
  assert.throws(() => replay.seek(3), { reason: "limit", message: /tick 2/ });
  assert.deepEqual([1, 4, 0].map((tick) => [...replay.seek(tick)]), [[2], [5], [1]]);
});

test("a file that is cut anywhere opens up to its last whole chunk", () => {
  const file = record(range(24), 12, 4), ends = [...chunksOf(file)].filter(({ content }) => file[content] % 3);
  for (let length = 0; length < file.length; length += 3) {
    const ticks = 4 * ends.filter(({ end }) => end <= length).length, open = () => new Replay(file.subarray(0, length));
    if (!ticks) assert.throws(open, { name: "ReplayError", reason: "malformed" });
    else {
      const replay = open();
      assert.deepEqual([replay.lastTick, replay.isFinished, replay.lost], [ticks - 1, false, []]);
      assert.deepEqual(replay.seek(ticks - 1), worldAt(ticks - 1));
    }
  }
});

test("a byte that is changed, missing or added is noticed, and loses only up to the next keyframe", () => {
  const file = record(range(24), 8, 4);
  for (let at = 1; at < file.length; at += 2) {
    const middle = [[file[at] ^ 1 << at % 8], [], [~file[at], ~file[at]]][at % 3];
    const replay = new Replay(concat([file.subarray(0, at), middle, file.subarray(at + 1)])), played = [];
    while (replay.step()) {
      played.push(replay.tick);
      assert.deepEqual(replay.state, worldAt(replay.tick));
    }
    const lost = range(24).filter((tick) => !played.includes(tick));
    assert.ok(replay.damagedBytes > 0 && lost.every((tick) => tick >> 3 === lost[0] >> 3), `byte ${at}`);
    assert.deepEqual(replay.lost, lost.length ? [{ from: lost[0], to: lost.at(-1) }] : []);
    for (const tick of lost) assert.throws(() => replay.seek(tick), /lost to damage|expected a number from/);
  }
});

test("a whole chunk that is missing is noticed", () => {
  const file = record(range(24), 8, 4), { start, end } = [...chunksOf(file)][4];
  const replay = new Replay(concat([file.subarray(0, start), file.subarray(end)]));
  assert.deepEqual(replay.lost, [{ from: 8, to: 15 }]);
  assert.throws(() => replay.seek(15.5), { reason: "lost" });
});

test("chunks with good checks and bad content give a ReplayError or a state", () => {
  const file = record(range(12), 6), chunks = [...chunksOf(file)], random = seeded(2);
  let refused = 0;
  for (let run = 0; run < 300; run++) {
    const { start, content, end } = chunks[below(random, chunks.length)], bytes = file.slice(content, end);
    bytes[below(random, bytes.length)] = below(random, 256);
    const chunk = writeChunk(bytes[0], [bytes.subarray(1)]);
    try {
      const replay = new Replay(concat([file.subarray(0, start), chunk, file.subarray(end)]));
      while (replay.step());
    } catch (error) {
      assert.equal(error.name, "ReplayError", error.stack);
      refused++;
    }
  }
  assert.ok(refused > 100);
});

test("what is no replay of this version is refused", () => {
  const file = record(range(3));
  assert.throws(() => new Replay(new Uint8Array(100)), /no replay file/);
  assert.throws(() => new Replay("match.replay"), /expected a Uint8Array/);
  assert.throws(() => new Replay(new Recorder(World).finish()), /no whole keyframe/);
  assert.throws(() => new Replay(writeChunk(Kind.HEADER, [[2]])), { reason: "version" });
  assert.throws(() => new Replay(concat([file, file])), /second one/);
  assert.throws(() => new Replay(concat([file.subarray(0, -1), file])), /start over/);
  assert.throws(() => new Replay(file, World, { message: {} }), /message/);
});

test("a recorder holds back at most one chunk, and goes on after a bad state", () => {
  const recorder = new Recorder(World), pieces = [];
  for (const tick of range(130)) {
    assert.throws(() => recorder.record({ ...worldAt(tick), clock: "noon" }), /clock/);
    pieces.push(recorder.record(worldAt(tick)));
  }
  assert.deepEqual(new Replay(concat(pieces)).seek(119), worldAt(119));
  assert.equal(new Replay(concat([...pieces, recorder.finish()])).lastTick, 129);
  assert.throws(() => recorder.record(worldAt(0)), /is finished/);
  assert.throws(() => new Recorder(World, { keyframeEvery: 0 }), /at least 1/);
  assert.throws(() => new Recorder(World, { keyFrameEvery: 5 }), /keyFrameEvery/);
});

test("a secret is recorded only if the view reveals it, and a view that throws loses one tick", () => {
  const Table = t.object({ hand: t.secret(t.int()) });
  const reveal = ({ hand }) => hand > 0 || assert.fail("no hand");
  for (const [view, expected] of [[undefined, {}], [{ hand: { reveal } }, { hand: 7 }]]) {
    const recorder = new Recorder(Table, { view, keyframeEvery: 1 });
    if (view) assert.throws(() => recorder.record({ hand: 0 }), /no hand/);
    const replay = new Replay(concat([recorder.record({ hand: 7 }), recorder.record({ hand: 7 })]));
    while (replay.step()) assert.deepEqual(replay.state, expected);
  }
});

test("packets() starts at a tick's keyframe, and a report takes them all", () => {
  const replay = new Replay(record(range(50))), { type, messages } = replay.recorded;
  const packets = [...replay.packets(33)], report = new BandwidthReport(type, { messages });
  for (const { bytes } of packets) report.add(bytes);
  assert.deepEqual(packets.filter(({ isKeyframe }) => isKeyframe).map(({ tick }) => tick), [20, 40]);
  assert.equal(report.ticks, 30);
  assert.ok(report.rows().every(({ path }) => path !== "(refused)"));
});

test("the file of the specification is written and read", () => {
  const header = "895450520f00000007a4b8c90d534eff0001ac020a0e236b696e641b696e74";
  const keyframe = "895450521e000000bb31f291c897058c01000a4402677a20fcbe768d0000000080f08d9a000eef50830f03b2d38a";
  const end = "895450520300000019299546632ae7ac03030f";
  const file = Uint8Array.from((header + keyframe + header + end).match(/../g), (byte) => parseInt(byte, 16));
  const recorder = new Recorder(t.int()), replay = new Replay(file);
  const pieces = [recorder.record(5, 10), recorder.record(6, 11), recorder.record(8, 14), recorder.finish()];
  assert.deepEqual(concat(pieces), file);
  assert.deepEqual([10, 11, 13, 14].map((tick) => replay.seek(tick)), [5, 6, 6, 8]);
});
