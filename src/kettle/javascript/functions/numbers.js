const { numberMask } = require("masks");

function num2str(given, pattern = "", language = "") {
  if (given == null || pattern === null || language === null) return null;
  const number = Number(given);
  if (Number.isNaN(number)) throw new Error(`num2str: ${JSON.stringify(`${given}`)} is not a number`);
  return numberMask(`${pattern}`, `${language}`.toLowerCase()).format(number);
}

function str2num(text, pattern, language = "") {
  if (text == null || pattern === null || language === null) return NaN;
  if (pattern === undefined) return numberMask().parse(`${text}`.trimStart());
  return `${text}` === "null" ? null : numberMask(`${pattern}`, `${language}`.toLowerCase()).parse(`${text}`);
}

return {
  num2str,
  str2num,
  abs: (number) => (number === null ? NaN : Math.abs(number)),
  ceil: (number) => (number === null ? NaN : Math.ceil(number)),
  floor: (number) => (number === null ? NaN : Math.floor(number)),
  // Downward, as in Kettle.
  trunc: (number) => (number == null ? null : Math.floor(number)),
  isNum: (value) => (value == null ? value : !Number.isNaN(Number(value))),
};
