// What translated scripts need, the globals in which Rhino differs from the standard, and the wording of errors.
const { JavaString } = require("java/string");
const { JavaNumber } = require("java/numbers");

const scriptPrefix = "script:";
let lastThrown = null;

function isJavaValue(value) {
  return value instanceof JavaString || value instanceof JavaNumber;
}

const operators = {
  // Java's strings and numbers compare by value, and XML as its text.
  equal(a, b) {
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a == b;
    if (isJavaValue(a) && isJavaValue(b)) return a.value == b.value;
    return a === b || ((a.$isXml || b.$isXml) === true && `${a}` === `${b}`);
  },

  // What an operator would get from a Java string, but without the engine's slow general conversion.
  operand(value) {
    return value instanceof JavaString ? value.value : value;
  },

  values(object) {
    if (object == null) return [];
    return typeof object.toArray === "function" ? object.toArray() : Object.values(object);
  },

  thrown(value) {
    lastThrown = { value, stack: new Error().stack };
    return value;
  },
};

function hide(object, members) {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(object, name, { value, writable: true, configurable: true });
  }
}

// `names` are those in the scripts, or null if they are not all known. `jvmNames` are the known ones if they need a JVM.
function install({ names, jvmNames }) {
  const uses = (name) => names === null || names.includes(name);
  host.evaluate("var $rhino, $global = this;", "");
  globalThis.$rhino = operators;
  hide(String.prototype, {
    equals(other) {
      return `${this}` === `${other}`;
    },
    equalsIgnoreCase(other) {
      return `${this}`.toLowerCase() === `${other}`.toLowerCase();
    },
  });
  if (uses("Date")) hide(globalThis, { Date: require("native_date").install(hide) });
  if (uses("XML") || uses("XMLList")) hide(globalThis, require("e4x"));
  hide(globalThis, require("java/classes").packages(jvmNames ?? names ?? [], jvmNames !== null));
}

function evaluate(source, name) {
  try {
    return host.evaluate(source, scriptPrefix + name);
  } catch {
    throw host.thrown;
  }
}

// A function that runs a script from translate.js.
function prepare({ name, declarations, body }) {
  evaluate(declarations, name);
  return evaluate(body, name);
}

// `line 3 of script "Main": TypeError: ...`
function describe(thrown) {
  const stack = lastThrown !== null && lastThrown.value === thrown ? lastThrown.stack : thrown?.stack;
  const [, name, line] = /@script:(.*):(\d+):\d+$/m.exec(stack) ?? [];
  const message = (thrown instanceof Error && thrown.name === "Error" && thrown.message) || `${thrown}`;
  return line ? `line ${line} of ${name ? `script "${name}"` : "the script"}: ${message}` : message;
}

return { describe, evaluate, hide, install, prepare };
