import * as t from "@tickpack/delta";
import { definePacket } from "@tickpack/packet";

/** Takes the place of the room's Schema classes. Players are keyed by session id. */
export const World = t.object({ players: t.map(t.string(), t.object({ position: t.vec2({ step: 0.01 }) })) });

export const Walk = definePacket({ versions: { 1: t.vec2({ min: -10, max: 10, step: 0.01 }) } });

/** The Colyseus message type that carries both. A small number takes one byte. */
export const TICKPACK = 0;
