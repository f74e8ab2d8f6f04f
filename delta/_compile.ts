import { type Access, type Branch, plainAccess } from "./_access.ts";
import { getKey, isInherited, setField } from "./_keys.ts";

let evalForbidden = false;

/**
 * Property access with the keys written out, which engines run several times faster than `value[key]` in a loop.
 * This is the only generated code. Keys enter it as JSON, and everything else of the user's as an argument.
 */
export function compileAccess(branch: Branch): Access {
  // One attempt is enough: a page reports each one as a violation of its policy.
  if (!evalForbidden) {
    try {
      return new Function("b", "get", "set", sourceOf(branch))(branch, getKey, setField);
    } catch (error) {
      if (!(error instanceof EvalError)) throw error;
      evalForbidden = true;
    }
  }
  return plainAccess(branch);
}

/** In the source, `v` is the value, `n` the numbers, `o` the others and `p3` the fourth part. */
function sourceOf({ keys, parts, isArray, create, accepts }: Branch): string {
  let [constants, gather, literal, afterLiteral, fill] = ["", "", "", "", ""];
  parts.forEach(({ kind, at, values, optional }, i) => {
    const key = JSON.stringify(keys[i]);
    const inherited = isInherited(keys[i]);
    const field = inherited ? `get(v,${key})` : `v[${key}]`;
    const store = (value: string) => inherited ? `set(v,${key},${value});` : `${field}=${value};`;
    let made = `n[${at}]`;
    constants += `const p${i}=b.parts[${i}];`;
    gather += `x=${field};`;
    if (kind === "number") gather += `if(typeof x!="number")return false;${made}=x;`;
    else if (kind === "other") gather += `${made = `o[${at}]`}=x;`;
    else if (kind === "branch") {
      gather += `if(!p${i}.gather(x,n,o))return false;`;
      made = `p${i}.scatter(n,o)`;
    } else if (values!.length === 2 && values![0] === false && values![1] === true) {
      gather += `if(x===true)${made}=1;else if(x===false)${made}=0;else return false;`;
      made += "===1";
    } else {
      gather += `if((${made}=p${i}.indices.get(x)??-1)<0)return false;`;
      made = `p${i}.values[${made}|0]`;
    }
    if (optional && !isArray) {
      const ifPresent = `if(${made}!==undefined)${store(made)}`;
      afterLiteral += ifPresent;
      fill += `${ifPresent}else if(${key} in v)delete v[${key}];`;
    } else {
      literal += `${isArray ? "" : inherited ? `[${key}]:` : key + ":"}${made},`;
      fill += kind === "branch" ? `x=${field};y=p${i}.scatter(n,o,x);if(x!==y)${store("y")}` : store(made);
    }
  });
  const wrongKind = `typeof v!="object"||v===null${
    isArray ? `||v.length!==${keys.length}` : create ? "" : "||Array.isArray(v)"
  }`;
  const make = isArray ? `return[${literal}]` : create ? "v=b.create()" : `v={${literal}};${afterLiteral}return v`;
  return `"use strict";${constants}return{` +
    `gather(v,n,o){if(${wrongKind}${accepts ? "||!b.accepts(v)" : ""})return false;let x;${gather}return true},` +
    `scatter(n,o,v){if(${wrongKind}){${make}}let x,y;${fill}return v}}`;
}
