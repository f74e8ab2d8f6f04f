import type { Description } from "../_core/description.ts";
import { DEFAULT_MAX_DEPTH, DEFAULT_MAX_LENGTH } from "../_core/limits.ts";
import type {
  AnyType,
  ChoiceShape,
  LazyShape,
  MapShape,
  NumericShape,
  Shape,
  StructShape,
  TypedArrayShape,
} from "../_core/shape.ts";
import { fingerprintOf } from "../_description/encode.ts";
import { readDescription } from "../_description/read.ts";
import { variantNameOf } from "../_shapes/choices.ts";
import { bareType, type Outline } from "../_shapes/outline.ts";
import { canStore } from "../_shapes/typed_array.ts";
import { Budget } from "./budget.ts";
import { fitsKeys } from "./keys.ts";
import { fitsKind, kindOf } from "./kinds.ts";
import { adaptEmpty, layersOf, maxSizeOf } from "./layers.ts";
import { adaptNumeric, adaptSequence } from "./leaves.ts";
import { completerOf } from "./missing.ts";
import { type Place, type Recursion, refuse, under } from "./place.ts";

/**
 * A type with the wire structure of the sender's, whose rows make and fill the objects of the receiver's `own` type.
 * It is for receiving only: it has no codec, and its choices have no `indexOf`. Its description is the sender's.
 * Throws `TypeError` for a bad description, and `SchemaMismatch` for one that does not fit `own`.
 */
export function adaptType(description: Description, own: AnyType): AnyType {
  const sent = readDescription(description, bareType);
  const { shape } = new Adapter().adapt(sent, own, { path: "", depth: 0, recursions: [] });
  return bareType({ ...shape, description: { maxSize: undefined, ...description } });
}

/** Walks both types. Where `own` is undefined the receiver has no type, and the part stays as the sender has it. */
class Adapter {
  readonly #budget = new Budget();

  adapt(sent: AnyType, own: AnyType | undefined, outer: Place): AnyType {
    const { shape } = sent, layers = layersOf(own), place = { ...outer, depth: outer.depth + 1 };
    this.#budget.visit(place, shape);
    const outline = shape.kind === "lazy"
      ? this.#lazy(shape, layers, place)
      : shape.kind === "choice" && shape.isMaybe
      ? this.#maybe(shape, layers, place)
      : this.#value(sent, layers.at(-1), place);
    return bareType({ ...outline, maxSize: maxSizeOf(layers), optional: (own ?? sent).shape.optional });
  }

  #lazy(sent: LazyShape, layers: AnyType[], outer: Place): Outline {
    const place = { ...outer, isRepeated: true }, target = sent.resolve(), own = layers.at(-1);
    const ownLazy = layers.find(({ shape }) => shape.kind === "lazy")?.shape as LazyShape | undefined;
    const maxDepth = ownLazy?.maxDepth ?? DEFAULT_MAX_DEPTH;
    const enclosing = place.recursions.find((recursion) => recursion.target === target);
    this.#budget.addParts(place);
    if (!enclosing) {
      const recursion: Recursion = { target, own, adapted: { ...sent, maxDepth, resolve: () => inner } };
      const inner = this.adapt(target, layers[0], { ...place, recursions: [...place.recursions, recursion] });
      return recursion.adapted as LazyShape;
    }
    // All levels of a recursion share one layout, so the receiver must have one type for them all.
    if (own && fingerprintOf(own) !== fingerprintOf(enclosing.own!)) {
      refuse(place, "the sender's type contains itself here, and the receiver's does not");
    }
    // A layout takes its limit from the outermost level, where the receiver may have no `lazy` yet.
    if (ownLazy) enclosing.adapted.maxDepth = Math.min(enclosing.adapted.maxDepth, maxDepth + 1);
    return { ...enclosing.adapted as LazyShape, maxDepth };
  }

  #maybe(sent: ChoiceShape, layers: AnyType[], place: Place): Outline {
    const [empty, present] = sent.options;
    this.#budget.addParts(place);
    return { ...sent, options: [adaptEmpty(empty, layers, place), this.adapt(present, layers[0], place)] };
  }

  /** Neither type is optional or lazy any more. */
  #value(sent: AnyType, ownType: AnyType | undefined, outer: Place): Outline {
    const { shape } = sent, kind = kindOf(shape), ownKind = ownType && kindOf(ownType.shape);
    // The receiver's `any` takes whatever comes.
    const own = ownKind === "any" && kind !== "any" ? undefined : ownType?.shape;
    const place = outer.isElement && (shape.kind === "map" || shape.kind === "list") ? under(outer, "*") : outer;
    if (ownKind === "either" && kind !== "either") {
      return this.#firstFit(sent, (own as ChoiceShape).options, outer).shape;
    }
    if (!own || shape.kind === "choice" && kind !== ownKind) this.#budget.addParts(place);
    if (own && !fitsKind(shape, own)) {
      if (shape.kind !== "choice" || shape.dynamic || own.kind === "choice") {
        refuse(place, `the sender has ${kind}, and the receiver ${ownKind}`);
      }
      // A choice fits a plain type if each of its options does.
      return { ...shape, options: shape.options.map((option) => this.adapt(option, ownType, place)) };
    }
    return this.#parts(shape, own, place);
  }

  /** `own` is of the same kind, unless the sender has a literal or an enum. */
  #parts(sent: Shape, own: Shape | undefined, place: Place): Outline {
    switch (sent.kind) {
      case "numeric":
        return adaptNumeric(sent, own, place);
      case "string":
      case "bytes":
        return adaptSequence(sent, own);
      case "struct":
        return this.#struct(sent, own as typeof sent, place);
      case "choice":
        return { ...sent, options: this.#options(sent, own as typeof sent, place) };
      case "list":
        return this.#collection(sent, own as typeof sent, place);
      case "map":
        return this.#map(sent, own as typeof sent, place);
      case "typedArray":
        return this.#typedArray(sent, own as typeof sent, place);
      case "converted":
        return { ...sent, inner: this.adapt(sent.inner, (own as typeof sent)?.inner, place) };
      default:
        return sent;
    }
  }

  #struct(sent: StructShape, own: StructShape | undefined, place: Place): Outline {
    const fields = new Map(own?.keys.map((key, i) => [key, own.types[i]]));
    const types = sent.keys.map((key, i) => this.adapt(sent.types[i], fields.get(key), under(place, key)));
    if (!own) return { ...sent, types };
    const dropped = new Set(sent.keys.filter((key) => !fields.has(key)));
    return { ...sent, types, dropped, complete: completerOf(sent, own, place), create: own.create };
  }

  /** A union's variants are matched by name, and the options of `any` by their index. */
  #options(sent: ChoiceShape, own: ChoiceShape | undefined, place: Place): AnyType[] {
    return sent.options.map((option, i) => {
      if (!own || own.dynamic) return this.adapt(option, own?.options[i], place);
      if (own.tag === undefined) {
        return this.#firstFit(option, [own.options[i] ?? own.options[0], ...own.options], place);
      }
      return this.adapt(option, own.options.find((other) => variantNameOf(other) === variantNameOf(option)), place);
    });
  }

  /** Throws the mismatch of the first option if none fits. */
  #firstFit(sent: AnyType, options: readonly AnyType[], place: Place): AnyType {
    let mismatch;
    for (const option of new Set(options)) {
      try {
        return this.adapt(sent, option, place);
      } catch (error) {
        mismatch ??= error;
      }
    }
    throw mismatch;
  }

  #collection<Sent extends Outline<"list" | "map">>(sent: Sent, own: Sent | undefined, place: Place): Sent {
    const element = this.adapt(sent.element, own?.element, { ...place, isElement: true, isRepeated: true });
    return { ...sent, element, create: own?.create, maxLength: own?.maxLength ?? DEFAULT_MAX_LENGTH };
  }

  #map(sent: MapShape, own: MapShape | undefined, place: Place): Outline {
    if (own && !fitsKeys(sent, own)) refuse(place, "the sender keys it in another way");
    const { container, keyField } = own ?? sent;
    const key = this.adapt(sent.key, own?.key, { ...place, isRepeated: true });
    return { ...this.#collection(sent, own, place), key, container, keyField };
  }

  #typedArray(sent: TypedArrayShape, own: TypedArrayShape | undefined, place: Place): Outline {
    const { of, minLength, maxLength } = own ?? { of: sent.of, minLength: 0, maxLength: DEFAULT_MAX_LENGTH };
    const element = this.adapt(sent.element, own?.element, place), length = sent.minLength;
    if (length < minLength || length > maxLength || !canStore(of, element.shape as NumericShape)) {
      refuse(place, `the sender's length or numbers do not fit the receiver's ${of.name}`);
    }
    // A fixed length takes no bytes to send.
    this.#budget.addParts(place, length - minLength);
    return { ...sent, of, element, maxLength: length === sent.maxLength ? length : maxLength };
  }
}
