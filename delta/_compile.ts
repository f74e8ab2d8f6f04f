import type { Access, Branch, Part } from "./_access.ts";
import { getKey, isInherited, setField } from "./_keys.ts";
import type { Key } from "./_shape.ts";

let evalForbidden = false;

/**
 * Property access with the keys written out, which engines run several times faster than `value[key]` in a loop.
 * This is the only generated code. Keys enter it as JSON, and everything else of the user's as an argument.
 */
export function compileAccess(part: Part): Access {
  // One attempt is enough: a page reports each one as a violation of its policy.
  if (part.branch && !evalForbidden) {
    try {
      const { source, constants } = generate(part.branch);
      return new Function("c", "get", "set", source)(constants, getKey, setField);
    } catch (error) {
      if (!(error instanceof EvalError)) throw error;
      evalForbidden = true;
    }
  }
  return part;
}

/** In the source, `v` is the value, `n` the numbers and `o` the others. Each struct or vector has a function to scatter. */
function generate(root: Branch): { source: string; constants: unknown[] } {
  const constants: unknown[] = [];
  let declarations = "", functions = 0;

  function constant(value: unknown): string {
    const index = constants.push(value) - 1;
    declarations += `const c${index}=c[${index}];`;
    return "c" + index;
  }

  function gatherBranch(branch: Branch, v: string): string {
    const { keys, parts, accepts } = branch;
    return `if(${wrongKind(branch, v)}${accepts ? `||!${constant(accepts)}(${v})` : ""})return false;` +
      parts.map((part, i) => `{const ${v}v=${field(v, keys[i])};${gatherPart(part, v + "v")}}`).join("");
  }

  function gatherPart({ at, branch, indices, other }: Part, v: string): string {
    if (branch) return gatherBranch(branch, v);
    if (other) return `o[${at}]=${v}`;
    if (!indices) return `if(typeof ${v}!="number")return false;n[${at}]=${v}`;
    if (isBoolean(indices)) return `if(${v}===true)n[${at}]=1;else if(${v}===false)n[${at}]=0;else return false`;
    return `if((n[${at}]=${constant(indices)}.get(${v})??-1)<0)return false`;
  }

  /** Declares the function that makes or fills a branch, and returns its name. */
  function scatterBranch(branch: Branch): string {
    const { keys, parts, isArray, create } = branch;
    let literal = "", afterLiteral = "", fill = "";
    parts.forEach((part, i) => {
      const key = JSON.stringify(keys[i]), inherited = isInherited(keys[i]), current = field("v", keys[i]);
      const store = (value: string) => inherited ? `set(v,${key},${value});` : `${current}=${value};`;
      const inner = part.branch && scatterBranch(part.branch);
      const made = inner ? inner + "(n,o)" : scatterLeaf(part);
      if (part.optional && !isArray) {
        const ifPresent = `if(${made}!==undefined)${store(made)}`;
        afterLiteral += ifPresent;
        fill += `${ifPresent}else if(${key} in v)delete v[${key}];`;
      } else {
        literal += `${isArray ? "" : inherited ? `[${key}]:` : key + ":"}${made},`;
        fill += inner ? `x=${current};y=${inner}(n,o,x);if(x!==y)${store("y")}` : store(made);
      }
    });
    const make = isArray
      ? `return[${literal}]`
      : create
      ? `v=${constant(create)}()`
      : `v={${literal}};${afterLiteral}return v`;
    declarations += `const s${++functions}=(n,o,v)=>{let x,y;if(${wrongKind(branch, "v")}){${make}}${fill}return v};`;
    return "s" + functions;
  }

  function scatterLeaf({ at, indices, other }: Part): string {
    if (other) return `o[${at}]`;
    if (indices) return isBoolean(indices) ? `n[${at}]===1` : `${constant([...indices.keys()])}[n[${at}]|0]`;
    // Before it optimizes, V8 boxes even whole numbers that it reads from a Float64Array. A field that has only seen
    // boxes then throws the optimized code away at each whole number, for ever.
    return `(Object.is(x=n[${at}],y=x|0)?y:x)`;
  }

  const access = `{gather(v,n,o){${gatherBranch(root, "v")}return true},scatter:${scatterBranch(root)}}`;
  return { source: `"use strict";${declarations}return${access}`, constants };
}

function field(v: string, key: Key): string {
  return isInherited(key) ? `get(${v},${JSON.stringify(key)})` : `${v}[${JSON.stringify(key)}]`;
}

function wrongKind({ keys, isArray, create }: Branch, v: string): string {
  return `typeof ${v}!="object"||${v}===null${
    isArray ? `||${v}.length!==${keys.length}` : create ? "" : `||Array.isArray(${v})`
  }`;
}

function isBoolean(indices: Map<unknown, number>): boolean {
  return indices.size === 2 && indices.get(false) === 0 && indices.get(true) === 1;
}
