import assert from "node:assert/strict";
import { type Case, textOf } from "./_case.ts";
import { fromHex, toJson } from "./_json.ts";
import { Probe } from "./_probe.ts";
import { randomCase } from "./_random.ts";
import { FILES, urlOf } from "./make.ts";

const casesOf = (file: string): Case[] => JSON.parse(Deno.readTextFileSync(urlOf(file)));

function replay({ name, start, steps, ...setup }: Case) {
  const probe = new Probe(setup);
  assert.deepEqual(toJson(probe.receiver.state), start, name);
  steps.forEach((step, i) => {
    const place = { name, step: i };
    assert.deepEqual({ place, ...probe.receive(fromHex(step.packet), "state" in step) }, { place, ...step });
  });
}

for (const [file, make] of Object.entries(FILES)) {
  Deno.test(`the receiver passes ${file}.json`, () => casesOf(file).forEach(replay));

  Deno.test(`the sender still writes ${file}.json`, () => {
    const made: Case[] = JSON.parse(textOf(make())), saved = casesOf(file);
    assert.equal(made.length, saved.length);
    made.forEach((each, i) => assert.deepEqual(each, saved[i], `"${each.name}" differs, so the format has changed`));
  });
}

Deno.test("the vectors have every refusal, every kind of packet, and lost messages", () => {
  const steps = Object.keys(FILES).flatMap(casesOf).flatMap(({ steps }) => steps);
  const applied = steps.filter(({ refusal }) => !refusal);
  assert.equal(
    [...new Set(steps.flatMap(({ refusal }) => refusal ?? []))].sort().join(),
    "baseline,description,duplicate,gap,initial-world,limit,malformed,schema,stale,version",
  );
  for (const kind of ["02", "03", "04", "05"]) assert.ok(applied.some(({ packet }) => packet.startsWith(kind)), kind);
  assert.ok(applied.some(({ errors }) => errors));
});

Deno.test("random cases follow from their seeds, and replay from their JSON", () => {
  for (let seed = 0; seed < 6; seed++) {
    const text = textOf([randomCase(seed)]), [parsed]: Case[] = JSON.parse(text);
    assert.equal(textOf([randomCase(seed)]), text);
    assert.ok(parsed.steps.some(({ refusal }) => !refusal), parsed.name);
    replay(parsed);
  }
});
