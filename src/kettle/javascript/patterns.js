// Java's regular expressions. The host has them whole; those that mean the same in JavaScript are quicker here.
const { Slots, remembering } = require("slots");

const slots = new Slots();
const space = " \\t-\\r";
const escape = String.raw`\\[dDwWstnr.^$*+?()[\]{}|\\/]`;
const atom = String.raw`[\w ,;:#@%=<>/'"!~&\u00a1-\ud7ff-]|${escape}|\[\^?(?:[\w ,;:#@%=<>/'"!~.+*$?()|-]|${escape})+\]`;
// No group is repeated, so that neither captures nor backtracking can differ.
const common = new RegExp(String.raw`^(?:(?:${atom})(?:[*+?]|\{\d+(?:,\d*)?\})?|\(|\)|\||\^)+$`);

function nativeSource(source) {
  if (source.length > 200 || (source.match(/[*+{]/g) ?? []).length > 3 || !common.test(source)) return null;
  const spaces = (part) =>
    part === "\\s" ? `[${space}]` : part.replace(/\\./g, (pair) => (pair === "\\s" ? space : pair));
  const result = source.replace(/\\.|\[(?:\\.|[^\]])+\]/g, spaces);
  try {
    return new RegExp(result, "u").source;
  } catch {
    return null;
  }
}

function isLiteral(replacement) {
  for (let i = 0; i < replacement.length; i++) {
    if (replacement[i] === "$" || replacement[i] === "\\") return false;
  }
  return true;
}

class Pattern {
  constructor(source) {
    this.source = source;
    const native = nativeSource(source);
    this.everywhere = native === null ? null : new RegExp(native, "gu");
    this.whole = native === null ? null : new RegExp(`^(?:${native})$`, "u");
  }

  slot(isWhole) {
    return slots.get(`${Number(isWhole)}${this.source}`, (slot) => host.setPattern(slot, this.source, isWhole));
  }

  groupCount() {
    return host.groupCount(this.slot(false));
  }

  // Where each group starts and ends, -1 if it took no part. Null if nothing matches.
  find(text, from, isWhole = false) {
    return host.find(this.slot(isWhole), text, from);
  }

  matches(text) {
    return this.whole === null ? host.test(this.slot(true), text) : this.whole.test(text);
  }

  // The groups of a match of the whole text, after the first.
  groups(text) {
    if (this.whole !== null)
      return (
        this.whole
          .exec(text)
          ?.slice(1)
          .map((group) => group ?? null) ?? null
      );
    const bounds = this.find(text, 0, true);
    return bounds && Array.from({ length: bounds.length / 2 - 1 }, (_, i) => groupIn(text, bounds, i + 1));
  }

  replace(text, replacement, isAll = true) {
    if (this.everywhere !== null && isAll && isLiteral(replacement)) {
      return text.replace(this.everywhere, replacement);
    }
    return host.replace(this.slot(false), text, replacement, isAll) ?? text;
  }

  // Calls `visit` with the bounds of each match, until it returns false.
  forEach(text, visit) {
    for (let bounds, from = 0; from <= text.length && (bounds = this.find(text, from)) && visit(bounds) !== false;) {
      from = nextStart(text, bounds);
    }
  }

  split(text, limit = 0) {
    let parts = [];
    if (limit <= 0 && /^(?:[^\\.^$*+?()[\]{}|]|\\\W)$/.test(this.source)) {
      parts = text.split(this.source.at(-1));
    } else {
      let start = 0;
      this.forEach(text, ([from, to]) => {
        if (parts.length + 1 === limit) return false;
        if (to > 0) parts.push(text.slice(start, from));
        start = to;
        return true;
      });
      parts.push(text.slice(start));
    }
    while (limit === 0 && text !== "" && parts.at(-1) === "") parts.pop();
    return parts;
  }
}

function groupIn(text, bounds, number) {
  if (!(2 * number < bounds.length)) throw new Error(`the pattern has no group ${number}`);
  return bounds[2 * number] < 0 ? null : text.slice(bounds[2 * number], bounds[2 * number + 1]);
}

// Where to look after a match.
function nextStart(text, [from, to]) {
  return to > from ? to : to + (text.codePointAt(to) > 0xffff ? 2 : 1);
}

return { groupIn, nextStart, patternOf: remembering((source) => new Pattern(source)) };
