const { JavaString, javaString } = require("java/string");
const { groupIn, nextStart, patternOf } = require("patterns");

const flags = {
  CASE_INSENSITIVE: [2, "i"],
  COMMENTS: [4, "x"],
  MULTILINE: [8, "m"],
  DOTALL: [32, "s"],
  UNICODE_CASE: [64, "u"],
};

class Matcher {
  constructor(pattern, text) {
    Object.assign(this, { pattern, text, bounds: null, from: 0 });
  }

  matches() {
    this.bounds = this.pattern.find(this.text, 0, true);
    return this.bounds !== null;
  }

  find(from = this.from) {
    this.bounds = from > this.text.length ? null : this.pattern.find(this.text, from);
    this.from = this.bounds === null ? Infinity : nextStart(this.text, this.bounds);
    return this.bounds !== null;
  }

  lookingAt() {
    return this.find(0) && this.bounds[0] === 0;
  }

  $found() {
    if (this.bounds === null) throw new Error("the pattern has not matched");
    return this.bounds;
  }

  group(number = 0) {
    return javaString(groupIn(this.text, this.$found(), number));
  }

  start(number = 0) {
    return this.$found()[2 * number];
  }

  end(number = 0) {
    return this.$found()[2 * number + 1];
  }

  groupCount() {
    return this.pattern.groupCount();
  }

  replaceAll(replacement) {
    return javaString(this.pattern.replace(this.text, `${replacement}`));
  }

  replaceFirst(replacement) {
    return javaString(this.pattern.replace(this.text, `${replacement}`, false));
  }
}

function compile(given, bits = 0) {
  const letters = Object.values(flags)
    .map(([bit, letter]) => (bits & bit ? letter : ""))
    .join("");
  const source = letters === "" ? `${given}` : `(?${letters})${given}`;
  return {
    matcher: (text) => new Matcher(patternOf(source), `${text}`),
    split: (text, limit) => new JavaString(`${text}`).split(source, limit),
    pattern: () => javaString(given),
    toString: () => `${given}`,
  };
}

const classes = {
  "java.util.regex.Pattern": {
    ...Object.fromEntries(Object.entries(flags).map(([name, [bit]]) => [name, bit])),
    compile,
    matches: (pattern, text) => patternOf(`${pattern}`).matches(`${text}`),
    quote: (text) => javaString(`\\Q${`${text}`.replaceAll("\\E", "\\E\\\\E\\Q")}\\E`),
  },
  "java.util.regex.Matcher": {
    $type: Matcher,
    quoteReplacement: (text) => javaString(`${text}`.replace(/[\\$]/g, "\\$&")),
  },
};

return { classes };
