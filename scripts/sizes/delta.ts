export { decodeDelta, encodeDelta } from "@tickpack/delta";
export { Player } from "./_player.ts";
