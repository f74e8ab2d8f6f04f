// A file is a run of chunks. Each checks itself, and starts with a marker by which a reader finds it after damage.
import { crc32, int32At } from "@tickpack/bitstream/crc32";
import { concat } from "../_wire/bytes.ts";
import { setInt32 } from "../_wire/envelope.ts";

export const VERSION = 1;

/** The first byte of a chunk's content. */
export const Kind = { HEADER: 0, KEYFRAME: 1, DELTAS: 2, END: 3 } as const;

const MARKER = Uint8Array.of(0x89, 0x54, 0x50, 0x52);
/** After the marker come the content's length and CRC-32, the CRC-32 of all that, and the content. */
const LENGTH = 4, CONTENT_CHECK = 8, OWN_CHECK = 12, CONTENT = 16;

export function writeChunk(kind: number, pieces: ArrayLike<number>[]): Uint8Array {
  const chunk = concat([MARKER, new Uint8Array(CONTENT - LENGTH), [kind], ...pieces]);
  setInt32(chunk, LENGTH, chunk.length - CONTENT);
  setInt32(chunk, CONTENT_CHECK, crc32(chunk, CONTENT, chunk.length));
  setInt32(chunk, OWN_CHECK, crc32(chunk, 0, OWN_CHECK));
  return chunk;
}

/** A chunk whose checks hold, as offsets into the file. */
export interface Chunk {
  start: number;
  content: number;
  end: number;
}

export function* chunksOf(file: Uint8Array): Generator<Chunk> {
  let damagedEnd = 0;
  for (let start = 0; start >= 0 && start + CONTENT < file.length;) {
    const content = start + CONTENT, end = content + (int32At(file, start + LENGTH) >>> 0);
    let next = start + 1;
    if (startsChunk(file, start) && end <= file.length) {
      if (crc32(file, content, end) === int32At(file, start + CONTENT_CHECK)) yield { start, content, end: next = end };
      // If bytes are missing, the next chunk starts inside this one. Looking only one level deep keeps the time linear.
      else if (start < damagedEnd) next = end;
      else damagedEnd = end;
    }
    start = file.indexOf(MARKER[0], next);
  }
}

function startsChunk(file: Uint8Array, at: number): boolean {
  return int32At(file, at) === int32At(MARKER, 0) && crc32(file, at, at + OWN_CHECK) === int32At(file, at + OWN_CHECK);
}
