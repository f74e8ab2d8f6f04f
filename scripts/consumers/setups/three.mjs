// The quaternion of a three.js mesh has a listener among its properties, and its class cannot be edited.
import assert from "node:assert/strict";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { Mesh, Quaternion } from "three";

const poseOf = ({ position, quaternion }) => ({ position, quaternion });
const packers = [[Quaternion, t.quaternion({ step: 0.001, create: () => new Quaternion() })]];
const sent = new Mesh().rotateY(1).translateX(2);

for (const options of [{}, { step: 0.001 }, { packers }]) {
  const Pose = t.auto(poseOf(new Mesh()), options), drawn = new Mesh();
  t.decodeDelta(Pose, Pose.initial(), t.encodeDelta(Pose, Pose.initial(), poseOf(sent)), poseOf(drawn));

  const sender = new SnapshotSender(Pose), connection = sender.connect(), receiver = new SnapshotReceiver(Pose);
  sender.capture(poseOf(sent));
  receiver.receive(connection.encode());

  for (const { position, quaternion } of [drawn, receiver.state]) {
    assert.ok(position.distanceTo(sent.position) < 0.01);
    assert.ok(quaternion.clone().normalize().angleTo(sent.quaternion) < 0.01);
  }
  if (options.packers) assert.ok(Math.abs(drawn.rotation.y - 1) < 0.01, "The mesh hears of its new quaternion");
}
