// Real Java classes and objects, through Session.java. Strings, numbers, BigDecimals, dates and bytes cross by value,
// and become this folder's own classes. Any other object stays in the JVM under a number.
//
// A request and a reply are each a row of values: a letter for the kind, the length of its text, a colon and the text.
// A small letter is a primitive of JavaScript's, and a capital the same as an object of Java.
const { BigDecimal } = require("java/big_decimal");
const { JavaDate, JavaTimestamp } = require("java/date");
const { JavaNumber, LongNumber, integerOf } = require("java/numbers");
const { JavaString } = require("java/string");

const { WeakRef } = globalThis;
const smallestSweep = 20000;
const live = new Map();
const prototypes = new Map();
const classes = new Map();
let nextSweep = smallestSweep;

const token = (tag, text) => `${tag}${text.length}:${text}`;

function textOfBytes(bytes) {
  let text = "";
  for (const byte of bytes) text += String.fromCharCode(byte & 255);
  return text;
}

function encode(value) {
  if (value == null) return "n0:";
  if (typeof value === "string" || value instanceof JavaString)
    return token(value instanceof JavaString ? "S" : "s", `${value}`);
  if (value.$handle !== undefined) return token("o", `${value.$handle}`);
  if (value instanceof LongNumber) return token("l", value.digits);
  if (typeof value === "number" || value instanceof Number) return token("d", `${+value}`);
  if (typeof value === "boolean" || value instanceof Boolean) return value.valueOf() ? "b1:1" : "b0:";
  if (value instanceof JavaNumber) return token(value.isFloating ? "D" : value.isInt ? "I" : "L", `${value.value}`);
  if (value instanceof BigDecimal) return token("B", value.text);
  if (value instanceof JavaTimestamp) return token("T", `${value.time} ${value.finer}`);
  if (value instanceof JavaDate || value instanceof Date) return token("t", `${value.getTime()}`);
  if (value instanceof Int8Array) return token("y", textOfBytes(value));
  if (Array.isArray(value)) return token("[", Array.from(value, encode).join(""));
  if (typeof value.toArray === "function") return encode(value.toArray());
  if (typeof value === "function") host.refuse("passing a script's function to Java is not supported");
  return token("s", `${value}`);
}

const decoders = {
  n: () => null,
  b: (text) => text !== "",
  s: (text) => text,
  S: (text) => new JavaString(text),
  d: Number,
  D: (text) => new JavaNumber(Number(text), true),
  l: (text) => integerOf(BigInt(text)),
  L: (text) => new JavaNumber(integerOf(BigInt(text)), false),
  I: (text) => Object.assign(new JavaNumber(Number(text), false), { isInt: true }),
  B: (text) => new BigDecimal(text),
  y: (text) => new Int8Array(text.length).map((_, i) => text.charCodeAt(i)),
  t: (text) => new JavaDate(Number(text)),
  T: (text) => new JavaTimestamp(...text.split(" ").map(Number)),
  o: (text) => objectOf(text, false),
  a: (text) => objectOf(text, true),
  E: (text) => text,
};

function decode(reply) {
  const values = [];
  for (let at = 0; at < reply.length;) {
    const [tag, start] = [reply[at], reply.indexOf(":", at) + 1];
    at = start + Number(reply.slice(at + 1, start - 1));
    values.push(decoders[tag](reply.slice(start, at)));
  }
  return values;
}

function request(operation, target, name = "", given = []) {
  const reply = host.java([operation, target, name, ...given].map(encode).join(""));
  const [result, ...rest] = decode(reply);
  if (reply[0] === "E") throw Object.assign(new Error(result), { javaException: rest[0] });
  for (let i = 0; i < rest.length; i += 2) given[rest[i]].set(rest[i + 1]);
  return result;
}

// Lets the JVM forget the objects that the script no longer has.
function sweep() {
  const dead = [...live].filter(([, reference]) => reference.deref() === undefined).map(([$handle]) => ({ $handle }));
  request("release", null, "", dead);
  for (const { $handle } of dead) live.delete($handle);
  nextSweep = smallestSweep + 2 * live.size;
}

function objectOf(text, isArray) {
  const [number, className] = text.split(" ");
  const $handle = Number(number);
  let object = live.get($handle)?.deref();
  if (object === undefined) {
    object = isArray ? arrayOf($handle) : Object.assign(Object.create(prototypeOf(className, $handle)), { $handle });
    live.set($handle, new WeakRef(object));
    if (live.size > nextSweep) sweep();
  }
  return object;
}

// As in Rhino, `object.name` also stands for `object.getName()`. `suffix` picks the operations on static members.
function defineMembers(owner, words, suffix) {
  const define = (name, member) => Object.defineProperty(owner, name, { ...member, configurable: true });
  const calling = (name) =>
    function (...given) {
      return request(`call${suffix}`, suffix ? owner : this, name, given);
    };
  const named = (letter) => words.filter((word) => word[0] === letter).map((word) => word.slice(1));
  for (const name of named("g")) {
    const bean = name.replace(/^(?:get|is)/, "");
    define(bean[0].toLowerCase() + bean.slice(1), { get: calling(name), set: calling(`set${bean}`) });
  }
  for (const name of named("f")) {
    const access = function (...value) {
      return request(`field${suffix}`, this, name, value);
    };
    define(name, { get: access, set: access });
  }
  for (const name of named("m")) define(name, { value: calling(name) });
  for (const name of named("c")) define(name.slice(name.lastIndexOf("$") + 1), { get: () => findClass(name) });
}

const commonMembers = {
  [Symbol.toPrimitive](hint) {
    return hint === "number" ? +this.$as() : `${this.toString()}`;
  },
  $as() {
    return request("simplify", this);
  },
};

function prototypeOf(className, $handle) {
  if (!prototypes.has(className)) {
    prototypes.set(className, Object.create(commonMembers));
    defineMembers(prototypes.get(className), request("describe", { $handle }).split(" "), "");
  }
  return prototypes.get(className);
}

// JavaScript's own methods of arrays work on it.
function arrayOf($handle) {
  const handle = { $handle };
  const length = request("item", handle, "length");
  const isIndex = (key) => typeof key === "string" && /^\d+$/.test(key) && key < length;
  const own = Object.assign(Object.create(Array.prototype), { $handle, length });
  return new Proxy(own, {
    get: (_, key) => (isIndex(key) ? request("item", handle, key) : own[key]),
    set: (_, key, value) => request("item", handle, key, [value]) !== undefined,
    has: (_, key) => isIndex(key) || key in own,
    ownKeys: () => Array.from({ length }, (_, index) => `${index}`),
    getOwnPropertyDescriptor: (_, key) => (isIndex(key) ? { enumerable: true, configurable: true } : undefined),
  });
}

// Null if there is none. As in Rhino, it constructs with or without `new`.
function findClass(name) {
  if (!classes.has(name)) {
    const type = request("class", null, name);
    classes.set(name, type && classOf(name, type));
  }
  return classes.get(name);
}

function classOf($name, $class) {
  function JavaClass(...given) {
    return request("new", $class, "", given);
  }
  Object.assign(JavaClass, { $name, $class, $handle: $class.$handle });
  Object.defineProperty(JavaClass, Symbol.hasInstance, {
    value: (value) => request("isInstance", $class, "", [value]),
  });
  defineMembers(JavaClass, request("describeStatic", $class).split(" "), "Static");
  return JavaClass;
}

// A method of this folder's own classes is the real one where they lack it, or where it gets a real object.
function completeValueClasses() {
  for (const sample of [new JavaString(""), new BigDecimal("0"), new JavaDate(0), new JavaNumber(0, true)]) {
    const prototype = Object.getPrototypeOf(sample);
    for (const word of new Set(request("describe", sample).split(" "))) {
      const name = word.slice(1);
      if (word[0] !== "m" || name in Object.prototype) continue;
      const own = prototype[name];
      prototype[name] = function (...given) {
        const isOwn = own !== undefined && given.every((value) => value?.$handle === undefined);
        return isOwn ? own.apply(this, given) : request("call", this, name, given);
      };
    }
  }
}

return { completeValueClasses, findClass };
