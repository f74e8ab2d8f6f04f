import type { Shape } from "../_core/shape.ts";

/** Whether the sender's values are of the kind that the receiver expects. Their parts are not looked at. */
export function fitsKind(sent: Shape, own: Shape): boolean {
  const kind = kindOf(own);
  // A literal or an enum is a narrow case of a string, a number, a boolean or another enum.
  const values = sent.kind === "constant" ? [sent.value] : sent.kind === "numeric" ? sent.values : undefined;
  const fits = (value: unknown) => kind === "enum" || value !== null && kind === typeof value as string;
  return kindOf(sent) === kind || !!values?.every(fits);
}

/** Names what must stay the same as a type evolves. */
export function kindOf(shape: Shape): string {
  const { kind, custom, class: className } = (shape.description ?? shape) as {
    kind: string;
    custom?: string;
    class?: string;
  };
  switch (shape.kind) {
    case "numeric":
      if (shape.turn) return `angle with a turn of ${shape.turn}`;
      return kind === "bool" ? "boolean" : shape.values || shape.parts ? kind : "number";
    case "constant":
      return `literal ${JSON.stringify(shape.value)}`;
    case "struct":
      return shape.form === "tuple" ? "tuple" : "object";
    case "choice":
      return shape.dynamic ? "any" : shape.tag === undefined ? "either" : `union by ${JSON.stringify(shape.tag)}`;
    case "map":
      return shape.container === "set" ? "set" : "map";
    default:
      return custom === undefined ? className ?? kind : `custom ${JSON.stringify(custom)}`;
  }
}
