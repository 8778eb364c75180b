// Gives `host.require`. A module sees `host`, `require`, `exports` and the standard objects below as they were at
// first, since a script's variables and fields are globals and may be called Date or Map.
"use strict";

const { Map, Object } = globalThis;
const names = `Array BigInt Boolean Date Error Float64Array Int8Array Int32Array JSON Map Math Number Object Proxy
  Reflect RegExp Set String Symbol globalThis`.split(/\s+/);
const standard = names.map((name) => globalThis[name]);
const loaded = new Map();

function require(name) {
  if (!loaded.has(name)) {
    const exports = {};
    loaded.set(name, exports);
    Object.assign(
      exports,
      host.load(name, `host, require, exports, module, ${names}`)(host, require, exports, {}, ...standard),
    );
  }
  return loaded.get(name);
}

host.require = require;
