// For the modules in src/kettle/javascript/, each of which is the body of a function. See loader.js.
const rules = `no-undef no-unused-vars no-unreachable no-dupe-keys no-dupe-class-members no-const-assign no-fallthrough
  no-self-assign no-var prefer-const`.split(/\s+/);

export default {
  languageOptions: {
    sourceType: "script",
    parserOptions: { ecmaFeatures: { globalReturn: true } },
    globals: { host: "readonly", require: "readonly" },
  },
  rules: {
    ...Object.fromEntries(rules.map((rule) => [rule, "error"])),
    "no-redeclare": ["error", { builtinGlobals: false }],
  },
};
