import type { Access, Branch, Part } from "./_access.ts";
import { getKey, isInherited, setField } from "./_keys.ts";
import type { Key } from "./_shape.ts";

let evalForbidden = false;
/** Makes each source differ, or an engine would reuse the function of another, with what it learnt of other objects. */
let serial = 0;

/**
 * Property access with the keys written out, which engines run several times faster than `value[key]` in a loop.
 * This is the only generated code. Keys enter it as JSON, and everything else of the user's as an argument.
 */
export function compileAccess(part: Part): Access {
  // One attempt is enough: a page reports each one as a violation of its policy.
  if (part.branch && !evalForbidden) {
    try {
      const { source, constants } = generate(part);
      return new Function("c", "get", "set", `${source}//${serial++}`)(constants, getKey, setField);
    } catch (error) {
      if (error instanceof SyntaxError) throw error;
      evalForbidden = true;
    }
  }
  return part;
}

/** In the source, `v` is the value, `n` the numbers and `o` the others. Each struct or vector has a function to scatter. */
function generate(part: Part): { source: string; constants: unknown[] } {
  const root = part.branch!;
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

  /** Declares the functions that make and fill a branch, and returns their number. */
  function scatterBranch(branch: Branch): string {
    const { keys, parts, isArray, create } = branch;
    let elements = "", required = "", optional = "", fill = "";
    parts.forEach((part, i) => {
      const key = JSON.stringify(keys[i]), current = field("v", keys[i]);
      const store = (value: string, v = "v") =>
        isInherited(keys[i]) ? `set(${v},${key},${value});` : `${v}[${key}]=${value};`;
      const inner = part.branch && scatterBranch(part.branch);
      const made = inner ? `m${inner}(n,o)` : scatterLeaf(part, isArray);
      if (part.optional && !isArray) {
        optional += `if(${made}!==undefined)${store(made, "this")}`;
        fill += `if(${made}!==undefined)${store(made)}else if(${key} in v)delete v[${key}];`;
      } else {
        elements += made + ",";
        required += store(made, "this");
        fill += inner ? `x=${current};y=s${inner}(n,o,x);if(x!==y)${store("y")}` : store(made);
      }
    });
    const id = functions++;
    let make = isArray ? `[${elements}]` : create && `f${id}(n,o,${constant(create)}())`;
    if (!make) {
      // A plain object from a constructor of its own. A literal would share its hidden class with the literal that
      // declared the fields, in which they hold types, and so box each number that is stored later.
      declarations += `function Plain${id}(n,o){let x,y;${required}${optional}}Plain${id}.prototype=Object.prototype;`;
      make = `new Plain${id}(n,o)`;
    }
    // Making and filling are apart, so that an engine spends no time on the one that is not used.
    declarations += `const m${id}=(n,o)=>${make},f${id}=(n,o,v)=>{let x,y;${fill}return v},` +
      `s${id}=(n,o,v)=>${wrongKind(branch, "v")}?m${id}(n,o):f${id}(n,o,v);`;
    return `${id}`;
  }

  function scatterLeaf({ at, indices, other, plainZero }: Part, inArray: boolean): string {
    if (other) return `o[${at}]`;
    if (indices) return isBoolean(indices) ? `n[${at}]===1` : `${constant([...indices.keys()])}[n[${at}]|0]`;
    // Before it optimizes, V8 boxes even whole numbers that it reads from a Float64Array. A field that has only seen
    // boxes then throws the optimized code away at each whole number, for ever.
    return inArray ? `n[${at}]` : `((y=(x=n[${at}])|0)===x${plainZero ? "" : "&&(y||1/x>0)"}?y:x)`;
  }

  function compare({ branch }: Part, v: string, w: string): string {
    if (!branch) return `if(${v}!==${w}||${v}===0&&1/${v}!==1/${w})return false`;
    return `if(${wrongKind(branch, v)}||${wrongKind(branch, w)})return false;` +
      branch.keys.map((key, i) =>
        `{const ${v}v=${field(v, key)},${w}w=${field(w, key)};${compare(branch.parts[i], v + "v", w + "w")}}`
      ).join("");
  }

  const same = root.accepts ? "" : `same(v,w){${compare(part, "v", "w")}return true},`;
  const access = `{${same}gather(v,n,o){${gatherBranch(root, "v")}return true},scatter:s${scatterBranch(root)}}`;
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
