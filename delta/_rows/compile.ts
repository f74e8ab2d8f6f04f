import { getKey, isInherited, setField } from "../_core/keys.ts";
import type { Key } from "../_core/shape.ts";
import type { Access, Branch, Part } from "./access.ts";

let evalForbidden = false;
/** Makes each source differ, or an engine would reuse the function of another, with what it learnt of other objects. */
let serial = 0;

/** How generated code names a row's numbers. In all of it `v` is the value, `n` the row and `o` the others. */
export interface Numbers {
  /** Where the number at this place is put once it is read from the value. */
  target(at: number): string;
  /** The expression for the number that is written to the value. */
  source(at: number): string;
  /** The statements that must run before the sources of a branch's own numbers. */
  prepare(branch: Branch): string;
}

const PLAIN_NUMBERS: Numbers = { target: (at) => `n[${at}]`, source: (at) => `n[${at}]`, prepare: () => "" };

/**
 * Property access with the keys written out, which engines run several times faster than `value[key]` in a loop.
 * Keys enter the code as JSON, and everything else of the user's as a constant that is passed in.
 */
export class Generator {
  readonly #constants: unknown[] = [];
  #declarations = "";
  #branchCount = 0;
  numbers: Numbers = PLAIN_NUMBERS;

  /** The object that an expression gives, or undefined where eval is forbidden. */
  static run<T>(write: (generator: Generator) => string): T | undefined {
    // One attempt is enough: a page reports each one as a violation of its policy.
    if (evalForbidden) return;
    const generator = new Generator(), expression = write(generator);
    const source = `"use strict";${generator.#declarations}return ${expression}//${serial++}`;
    try {
      return new Function("c", "get", "set", source)(generator.#constants, getKey, setField);
    } catch (error) {
      if (error instanceof SyntaxError) throw error;
      evalForbidden = true;
    }
  }

  /** The name under which the code finds a value. */
  constant(value: unknown): string {
    const index = this.#constants.push(value) - 1;
    this.#declarations += `const c${index}=c[${index}];`;
    return "c" + index;
  }

  /** Statements that read `v`, and return false if a part is of the wrong kind. */
  gather({ at, branch, indices, other }: Part, v = "v"): string {
    if (branch) {
      const { keys, parts, accepts } = branch;
      return `if(${wrongKind(branch, v)}${accepts ? `||!${this.constant(accepts)}(${v})` : ""})return false;` +
        parts.map((part, i) => `{const ${v}v=${field(v, keys[i])};${this.gather(part, v + "v")}}`).join("");
    }
    if (other) return `o[${at}]=${v};`;
    const target = this.numbers.target(at!);
    if (!indices) return `if(typeof ${v}!="number")return false;${target}=${v};`;
    if (isBoolean(indices)) return `if(${v}===true)${target}=1;else if(${v}===false)${target}=0;else return false;`;
    return `if((${target}=${this.constant(indices)}.get(${v})??-1)<0)return false;`;
  }

  /** A function of `n`, `o` and `v` that fills `v` if it can, and otherwise makes a value. */
  scatter(part: Part): string {
    return part.branch ? `s${this.#declare(part.branch)}` : `(n,o)=>{let x,y;return ${this.#leaf(part, false)}}`;
  }

  /** Declares the functions that make (m), fill (f) and scatter (s) a branch, and returns their number. */
  #declare(branch: Branch): string {
    const { keys, parts, isArray, create, complete } = branch;
    let elements = "", build = "", fill = "";
    parts.forEach((part, i) => {
      const key = JSON.stringify(keys[i]), current = field("v", keys[i]);
      const store = (value: string, v = "v") =>
        isInherited(keys[i]) ? `set(${v},${key},${value});` : `${v}[${key}]=${value};`;
      const inner = part.branch && this.#declare(part.branch);
      const made = inner ? `m${inner}(n,o)` : this.#leaf(part, isArray);
      if (part.optional && !isArray) {
        build += `if(${made}!==undefined)${store(made, "this")}`;
        fill += `if(${made}!==undefined)${store(made)}else if(${key} in v)delete v[${key}];`;
        return;
      }
      elements += made + ",";
      build += store(made, "this");
      if (inner) fill += `x=${current};y=s${inner}(n,o,x);if(x!==y)${store("y")}`;
      // A field that already holds its collection may be read-only.
      else fill += part.other ? `x=${made};if(typeof x!="object"||x!==${current})${store("x")}` : store(made);
    });
    if (complete) fill += `${this.constant(complete)}(v);`;
    const id = this.#branchCount++, start = `let x,y;${this.numbers.prepare(branch)}`;
    let make = isArray ? `{${start}return[${elements}]}` : create && `f${id}(n,o,${this.constant(create)}())`;
    if (!make) {
      // A plain object from a constructor of its own. A literal would share its hidden class with the literal that
      // declared the fields, in which they hold types, and so box each number that is stored later.
      this.#declarations += `function P${id}(n,o){${start}${build}}P${id}.prototype=Object.prototype;`;
      make = `new P${id}(n,o)`;
    }
    // Making and filling are apart, so that an engine spends no time on the one that is not used.
    this.#declarations += `const m${id}=(n,o)=>${make},f${id}=(n,o,v)=>{${start}${fill}return v},` +
      `s${id}=(n,o,v)=>${wrongKind(branch, "v")}?m${id}(n,o):f${id}(n,o,v);`;
    return `${id}`;
  }

  #leaf({ at, indices, other, plainZero }: Part, inArray: boolean): string {
    if (other) return `o[${at}]`;
    const number = this.numbers.source(at!);
    if (indices) return isBoolean(indices) ? `${number}===1` : `${this.constant([...indices.keys()])}[${number}|0]`;
    if (inArray) return number;
    // Before it optimizes, V8 boxes even whole numbers that it reads from an array of doubles. A field that has only
    // seen boxes then throws the optimized code away at each whole number, for ever. `Math.max` unboxes them, and is
    // nothing in optimized code, but it may change the bits of a NaN.
    return plainZero ? `Math.max(${number}+0)` : `((y=(x=${number})|0)===x&&(y||1/x>0)?y:x)`;
  }
}

/** The same access as the part's own, from generated code where that is allowed. */
export function compileAccess(part: Part): Access {
  if (!part.branch) return part;
  const same = part.branch.accepts ? "" : `same(v,w){${compare(part, "v", "w")}return true},`;
  const write = (code: Generator) =>
    `{${same}gather(v,n,o){${code.gather(part)}return true},scatter:${code.scatter(part)}}`;
  return Generator.run(write) ?? part;
}

function compare({ branch }: Part, v: string, w: string): string {
  if (!branch) return `if(${v}!==${w}||${v}===0&&1/${v}!==1/${w})return false`;
  return `if(${wrongKind(branch, v)}||${wrongKind(branch, w)})return false;` +
    branch.keys.map((key, i) =>
      `{const ${v}v=${field(v, key)},${w}w=${field(w, key)};${compare(branch.parts[i], v + "v", w + "w")}}`
    ).join("");
}

function field(v: string, key: Key): string {
  return isInherited(key) ? `get(${v},${JSON.stringify(key)})` : `${v}[${JSON.stringify(key)}]`;
}

function wrongKind({ keys, isArray, create }: Branch, v: string): string {
  const isNoObject = `${v}===null||typeof ${v}!="object"`;
  // V8 tells an array in a third of the time that it takes for any object.
  if (isArray) return `!Array.isArray(${v})&&(${isNoObject})||${v}.length!==${keys.length}`;
  return create ? isNoObject : `${isNoObject}||Array.isArray(${v})`;
}

function isBoolean(indices: Map<unknown, number>): boolean {
  return indices.size === 2 && indices.get(false) === 0 && indices.get(true) === 1;
}
