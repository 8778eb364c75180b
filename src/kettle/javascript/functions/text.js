const { plainValueOf } = require("java/objects");
const { javaString } = require("java/string");
const { patternOf } = require("patterns");

// What Kettle trims.
function isSpace(code) {
  return code <= 32
    ? code === 32 || (code >= 9 && code <= 13) || code >= 28
    : code >= 0x1680 &&
        /[\u1680\u180e\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]/.test(String.fromCharCode(code));
}

function trim(given) {
  if (given == null) return null;
  const text = `${given}`;
  let from = 0;
  let to = text.length;
  while (from < to && isSpace(text.charCodeAt(from))) from++;
  while (from < to && isSpace(text.charCodeAt(to - 1))) to--;
  return text.slice(from, to);
}

function rtrim(given) {
  if (given == null) return null;
  const text = `${given}`;
  let to = text.length;
  while (to > 0 && " \t\n\v\f\r".includes(text[to - 1])) to--;
  return text.slice(0, to);
}

// A long filler may overshoot.
function filling(text, filler, length) {
  const missing = Math.trunc(length) - text.length;
  if (missing > 0 && filler === "") throw new Error("the filler is empty");
  return missing > 0 ? filler.repeat(Math.ceil(missing / filler.length)) : "";
}

function substr(given, start, length) {
  if (given == null) return null;
  const text = `${given}`;
  const from = Math.round(start) || 0;
  if (from < 0 || from > text.length) throw new Error(`substr: ${JSON.stringify(text)} has no position ${from}`);
  return length === undefined ? text.slice(from) : text.slice(from, from + Math.max(Math.round(length) || 0, 0));
}

function replace(given, ...pairs) {
  if (given == null || pairs[0] == null) return null;
  let text = `${given}`;
  for (let i = 0; i + 1 < pairs.length; i += 2) text = patternOf(`${pairs[i]}`).replace(text, `${pairs[i + 1]}`);
  return text;
}

function decode(given, ...choices) {
  if (given == null || choices[0] == null) return null;
  const value = plainValueOf(given);
  for (let i = 0; i + 1 < choices.length; i += 2) {
    if (plainValueOf(choices[i]) === value) return choices[i + 1];
  }
  return choices.length % 2 === 1 ? choices.at(-1) : given;
}

function LuhnCheck(given) {
  if (given == null || /\D/.test(given)) return false;
  const digits = [...`${given}`].reverse().map((digit, i) => digit * (1 + (i % 2)));
  return digits.reduce((sum, digit) => sum + (digit > 9 ? digit - 9 : digit), 0) % 10 === 0;
}

// Whether the text's bytes in the default encoding are valid in another.
function isCodepage(text, charset) {
  if (text == null || charset == null) return null;
  try {
    host.decode(host.encode(`${text}`, ""), `${charset}`);
    return true;
  } catch {
    return false;
  }
}

function getOcuranceString(text, pattern) {
  let count = 0;
  if (text != null && pattern != null && `${text}` !== "") patternOf(`${pattern}`).forEach(`${text}`, () => ++count);
  return count;
}

function str2RegExp(text, pattern) {
  const groups = text == null || pattern == null ? null : patternOf(`${pattern}`).groups(`${text}`);
  return groups === null || groups.length === 0 ? null : groups.map(javaString);
}

function isRegExp(text, ...patterns) {
  if (text == null || patterns[0] == null) return null;
  for (let i = 0; i < patterns.length; i++) {
    if (patternOf(`${patterns[i]}`).matches(`${text}`)) return i + 1;
  }
  return -1;
}

function fillString(filler, count) {
  if (filler == null || count == null) return null;
  if (`${filler}`.length !== 1) throw new Error("fillString needs one character");
  return `${filler}`.repeat(count);
}

return {
  LuhnCheck,
  decode,
  fillString,
  getOcuranceString,
  isCodepage,
  isRegExp,
  replace,
  rtrim,
  str2RegExp,
  substr,
  trim,
  ltrim: (text) => (text == null ? null : `${text}`.replace(/^[ \t-\r]+/, "")),
  upper: (text) => (text == null ? null : `${text}`.toUpperCase()),
  lower: (text) => (text == null ? null : `${text}`.toLowerCase()),
  initCap: (text) => (text == null ? null : host.capitalise(`${text}`)),
  lpad: (text, filler, length) =>
    text == null || filler == null || length == null ? null : `${filling(`${text}`, `${filler}`, length)}${text}`,
  rpad: (text, filler, length) =>
    text == null || filler == null || length == null ? null : `${text}${filling(`${text}`, `${filler}`, length)}`,
  indexOf: (text, part, from = 0) =>
    text == null || part == null ? -1 : `${text}`.indexOf(`${part}`, Math.round(from)),
  isEmpty: (text) => text == null || `${text}` === "",
  isMailValid: (text) => text != null && `${text}`.includes("@") && `${text}`.includes("."),
  removeCRLF: (text) => (text == null ? null : `${text}`.replace(/[\r\n]/g, "")),
  removeDigits: (text) => (text == null ? null : host.removeDigits(`${text}`)),
  getDigitsOnly: (text) => host.keepDigits(`${text}`),
  // As in Kettle, these take null for the word.
  escapeXml: (text) => host.escapeXml(`${text}`),
  unEscapeXml: (text) => host.unescapeXml(`${text}`),
  escapeHtml: (text) => host.escapeHtml(`${text}`),
  unEscapeHtml: (text) => host.unescapeHtml(`${text}`),
  escapeSQL: (text) => host.escapeSql(`${text}`),
  protectXMLCDATA: (text) => host.wrapInCdata(`${text}`),
};
