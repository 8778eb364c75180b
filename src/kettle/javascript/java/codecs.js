// Base64, hex, URL encoding, digests, UUIDs and Kettle's obfuscated passwords.
const { bytesOfHex, hexOf, javaString } = require("java/string");

// The host's number for each, and its block's size.
const digests = { MD5: [2, 64], SHA1: [3, 64], SHA: [3, 64], SHA256: [4, 64], SHA384: [5, 128], SHA512: [6, 128] };
const encryptedPrefix = "Encrypted ";

function bytesOf(given) {
  return given instanceof Int8Array || Array.isArray(given) ? Int8Array.from(given) : host.encode(`${given}`, "UTF-8");
}

function textOf(given) {
  if (Array.isArray(given)) return given.map((code) => String.fromCharCode(code)).join("");
  return given instanceof Int8Array ? host.decode(given, "ISO-8859-1") : `${given}`;
}

function joined(parts) {
  return Int8Array.from(parts.flatMap((part) => [...part]));
}

function toBase64(bytes, isForUrl = false) {
  const text = new globalThis.Uint8Array(bytesOf(bytes).buffer).toBase64();
  return isForUrl ? text.replaceAll("+", "-").replaceAll("/", "_") : text;
}

function fromBase64(given) {
  const text = textOf(given)
    .replaceAll("-", "+")
    .replaceAll("_", "/")
    .replace(/[^A-Za-z\d+/]/g, "");
  return new Int8Array(globalThis.Uint8Array.fromBase64(text).buffer);
}

function encoder(encode) {
  return {
    encodeToString: (bytes) => javaString(encode(bytes)),
    encode: (bytes) => bytesOf(encode(bytes)),
    withoutPadding: () => encoder((bytes) => encode(bytes).replaceAll("=", "")),
  };
}

function digestOf(name) {
  return digests[`${name}`.toUpperCase().replace("-", "")] ?? host.refuse(`the digest ${name} is not supported`);
}

function digest(name, bytes) {
  return host.digest(digestOf(name)[0], bytes);
}

function hmac(name, key, bytes) {
  const block = new Int8Array(digestOf(name)[1]);
  block.set(key.length > block.length ? digest(name, key) : key);
  const round = (pad, content) => digest(name, joined([block.map((byte) => byte ^ pad), content]));
  return round(0x5c, round(0x36, bytes));
}

// MessageDigest and Mac, whose last methods have different names.
function accumulator(finishing, finish) {
  let parts = [];
  const update = (bytes, from = 0, count = bytes.length) =>
    void parts.push(bytesOf(bytes).subarray(from, from + count));
  return {
    update,
    reset: () => void (parts = []),
    [finishing](bytes) {
      if (bytes !== undefined) update(bytes);
      return finish(joined(parts.splice(0)));
    },
  };
}

function mac(algorithm) {
  let key = null;
  const finish = (bytes) => hmac(`${algorithm}`.replace(/^hmac/i, ""), key, bytes);
  return { ...accumulator("doFinal", finish), init: (secret) => void (key = secret.getEncoded()) };
}

function uuidOf(bytes, version) {
  bytes[6] = (bytes[6] & 15) | (version << 4);
  bytes[8] = (bytes[8] & 63) | 128;
  const text = hexOf(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  return { toString: () => javaString(text), [Symbol.toPrimitive]: () => text };
}

function encodeUrl(text, charset = "") {
  const escaped = (part) =>
    hexOf(host.encode(part, `${charset}`))
      .toUpperCase()
      .replace(/../g, "%$&");
  return javaString(`${text}`.replace(/[^\w.* -]+/g, escaped).replaceAll(" ", "+"));
}

function decodeUrl(text, charset = "") {
  const plain = (part) => host.decode(bytesOfHex(part.replaceAll("%", "")), `${charset}`);
  return javaString(`${text}`.replaceAll("+", " ").replace(/(?:%..)+/g, plain));
}

const decoder = () => ({ decode: fromBase64 });
const inLines = (text) => text.replace(/.{1,76}/g, "$&\r\n");
const digestFunctions = {};
for (const name of Object.keys(digests)) {
  digestFunctions[name.toLowerCase()] = (given) => digest(name, bytesOf(given));
  digestFunctions[`${name.toLowerCase()}Hex`] = (given) => javaString(hexOf(digest(name, bytesOf(given))));
}

const classes = {
  "java.util.Base64": {
    getEncoder: () => encoder(toBase64),
    getUrlEncoder: () => encoder((bytes) => toBase64(bytes, true)),
    getMimeEncoder: () => encoder((bytes) => inLines(toBase64(bytes)).trimEnd()),
    getDecoder: decoder,
    getUrlDecoder: decoder,
    getMimeDecoder: decoder,
  },
  "org.apache.commons.codec.binary.Base64": {
    $new: () => ({ ...encoder(toBase64), ...decoder() }),
    encodeBase64: (bytes, isInLines) => bytesOf(isInLines ? inLines(toBase64(bytes)) : toBase64(bytes)),
    encodeBase64String: (bytes) => javaString(toBase64(bytes)),
    encodeBase64URLSafeString: (bytes) => javaString(toBase64(bytes, true).replaceAll("=", "")),
    decodeBase64: fromBase64,
  },
  "org.apache.commons.codec.binary.Hex": {
    encodeHex: (bytes) => javaString(hexOf(bytes)).toCharArray(),
    encodeHexString: (bytes) => javaString(hexOf(bytes)),
    decodeHex: (given) => bytesOfHex(textOf(given)),
  },
  "org.apache.commons.codec.digest.DigestUtils": digestFunctions,
  "java.security.MessageDigest": { getInstance: (name) => accumulator("digest", (bytes) => digest(name, bytes)) },
  "javax.crypto.Mac": { getInstance: mac },
  "javax.crypto.spec.SecretKeySpec": { $new: (key) => ({ getEncoded: () => bytesOf(key) }) },
  "java.util.UUID": {
    randomUUID: () => uuidOf(host.randomBytes(16), 4),
    nameUUIDFromBytes: (bytes) => uuidOf(digest("MD5", bytes), 3),
  },
  "java.net.URLEncoder": { encode: encodeUrl },
  "java.net.URLDecoder": { decode: decodeUrl },
  "java.nio.charset.Charset": { forName: (name) => `${name}` },
  "java.nio.charset.StandardCharsets": {
    UTF_8: "UTF-8",
    ISO_8859_1: "ISO-8859-1",
    US_ASCII: "US-ASCII",
    UTF_16BE: "UTF-16BE",
    UTF_16LE: "UTF-16LE",
  },
  "org.pentaho.di.core.encryption.Encr": {
    encryptPassword: (text) => javaString(host.encrypt(`${text ?? ""}`)),
    decryptPassword: (text) => javaString(host.decrypt(`${text ?? ""}`)),
    encryptPasswordIfNotUsingVariables: (text) =>
      javaString(/\$\{.+\}|%%.+%%/.test(text) ? text : encryptedPrefix + host.encrypt(`${text ?? ""}`)),
    decryptPasswordOptionallyEncrypted: (text) =>
      javaString(`${text}`.startsWith(encryptedPrefix) ? host.decrypt(`${text}`.slice(encryptedPrefix.length)) : text),
  },
};

return { classes };
