import { defaultModel, type Model } from "@tickpack/huffman";

/** The most elements, entries, bytes and characters in one message, unless `withMaxSize` sets another limit. */
export const DEFAULT_MAX_SIZE = 1 << 24;

/** What a context needs of the codec of the whole message. */
interface Root {
  readonly maxSize?: number;
  collect?(value: unknown, strings: Map<string, number>, context: Context): void;
}

/** The state of one call. Nothing of it lives on a type, so calls may nest. */
export class Context {
  model: Model = defaultModel;
  /** How many more elements, entries and characters the message may hold. */
  room: number;
  /** How many lazy types are open. */
  depth = 0;
  /** The strings in the message so far, by index. */
  strings?: string[];
  /** For the writer: where each string stands in `strings`. An entry is stale if it was rewound. */
  indices?: Map<string, number>;
  /** The baseline's strings with their indices, collected when first needed. */
  baselineIndices?: Map<string, number>;
  baselineStrings?: string[];
  /** Set if equal values must give equal bits wherever they stand, so that no string becomes an index. */
  standalone = false;
  /** The identities of keys that are objects, by codec. Without it, nested sets would take exponential time. */
  identities?: Map<object, Map<unknown, string>>;

  /** `baseline` holds the old value of a delta, and is empty when a whole value is packed. */
  constructor(readonly root: Root, readonly baseline: unknown[] = []) {
    this.room = root.maxSize ?? DEFAULT_MAX_SIZE;
  }

  /** A context for bits that are only measured or compared. */
  aside(standalone: boolean): Context {
    const context = new Context(this.root);
    context.depth = this.depth;
    context.standalone = standalone;
    context.identities = this.identities ??= new Map();
    if (!standalone) context.model = this.model;
    return context;
  }

  /** Codes a part as if it were a whole message, so that it takes the bits that were measured for it. */
  apart<T>(code: (context: Context) => T): T {
    const context = this.aside(false);
    context.room = this.room;
    const result = code(context);
    this.room = context.room;
    return result;
  }
}
