// Describes a script that is only assignments and branches as expressions over columns; lowering.cpp builds them.
// Where JavaScript would throw, a check fails, and the engine then runs that batch and words the error.
const { constants } = require("functions/all");

const mostNodes = 400;
const fieldTypes = { string: "string", integer: "number", number: "number", boolean: "boolean" };
const mathFunctions = new Set(["abs", "ceil", "floor", "round"]);
const caseMethods = new Map([
  ["toUpperCase", "upper"],
  ["toLowerCase", "lower"],
]);
const endOfText = 2 ** 31;

class CannotLower {}

function expect(condition) {
  if (!condition) throw new CannotLower();
}

// A value is `{node, type}`, with `mayBeNull`, `mayBeObject` for what may be a field itself, and `integer` for the
// exact form of an integer field.
class Lowering {
  constructor(fields, own) {
    this.nodes = [];
    this.numbers = new Map();
    this.checks = [];
    this.path = null;
    this.own = own;
    this.variables = new Map(fields.map((field) => [field.name, this.field(field)]));
  }

  node(...parts) {
    const key = JSON.stringify(parts);
    if (!this.numbers.has(key)) this.numbers.set(key, this.nodes.push(parts) - 1);
    expect(this.nodes.length <= mostNodes);
    return this.numbers.get(key);
  }

  value(type, ...parts) {
    return { type, node: this.node(...parts) };
  }

  constant(value) {
    if (value === null) return { type: "null", mayBeNull: true };
    expect(typeof value === "string" ? value.isWellFormed() : typeof value === "boolean" || Number.isFinite(value));
    return { ...this.value(typeof value, typeof value, value), constant: value };
  }

  field({ type, column }) {
    expect(type in fieldTypes);
    const node = this.node("field", column);
    const value = { type: fieldTypes[type], node, mayBeNull: true, mayBeObject: true };
    return type === "integer" ? { ...value, node: this.node("asNumber", node), integer: node } : value;
  }

  // The node of a value as a type that it has, or that null fits.
  as(type, value) {
    expect(value.type === type || value.type === "null");
    return value.node ?? this.node(type, null);
  }

  orElse(value, fallback) {
    const [node, other] = [this.as(typeof fallback, value), this.constant(fallback).node];
    return value.mayBeNull ? this.node("ifNull", node, other) : node;
  }

  number(value) {
    return this.orElse(value, 0);
  }

  // Null stays null.
  spelled(value) {
    if (value.type !== "number") return { ...value, node: this.as("string", value) };
    return { ...value, type: "string", node: this.node("asText", value.node) };
  }

  text(value) {
    return this.orElse(this.spelled(value), "null");
  }

  truth(value) {
    expect(value.type === "boolean" && !value.mayBeObject);
    return this.orElse(value, false);
  }

  receiver(node) {
    const value = this.evaluate(node);
    expect(value.type === "string");
    if (value.mayBeNull) this.checks.push(this.node("failIf", this.onPath(this.node("isNull", value.node))));
    return value.node;
  }

  onPath(condition) {
    return this.path === null ? condition : this.node("and", this.path, condition);
  }

  // Runs both branches, and merges their variables.
  branch(condition, first, second) {
    const { path, variables } = this;
    const [a, b] = [
      [condition, first],
      [this.node("not", condition), second],
    ].map(([taken, work]) => {
      Object.assign(this, { path, variables: new Map(variables) });
      this.path = this.onPath(taken);
      return { result: work(), variables: this.variables };
    });
    Object.assign(this, { path, variables: new Map() });
    for (const [name, value] of a.variables) {
      if (b.variables.has(name)) this.variables.set(name, this.merge(condition, value, b.variables.get(name)));
    }
    return [a.result, b.result];
  }

  merge(condition, a, b) {
    if (a === b || (a.type === "null" && b.type === "null")) return a;
    const type = a.type === "null" ? b.type : a.type;
    return {
      ...this.value(type, "choose", condition, this.as(type, a), this.as(type, b)),
      mayBeNull: a.mayBeNull || b.mayBeNull,
      mayBeObject: a.mayBeObject || b.mayBeObject,
    };
  }

  evaluate(node) {
    expect(node.type in this);
    return this[node.type](node);
  }

  Program(node) {
    for (const statement of node.body ?? node.declarations ?? []) this.evaluate(statement);
  }
  BlockStatement = this.Program;
  VariableDeclaration = this.Program;
  EmptyStatement = this.Program;

  ExpressionStatement(node) {
    return this.evaluate(node.expression);
  }
  ParenthesizedExpression = this.ExpressionStatement;

  assign(target, value) {
    expect(target.type === "Identifier");
    this.variables.set(target.name, value);
    return value;
  }

  VariableDeclarator(node) {
    if (node.init) this.assign(node.id, this.evaluate(node.init));
  }

  AssignmentExpression(node) {
    const operator = node.operator.slice(0, -1);
    return this.assign(
      node.left,
      operator === "" ? this.evaluate(node.right) : this.BinaryExpression({ ...node, operator }),
    );
  }

  IfStatement(node) {
    const condition = this.truth(this.evaluate(node.test));
    const results = this.branch(
      condition,
      () => this.evaluate(node.consequent),
      () => node.alternate && this.evaluate(node.alternate),
    );
    return node.type === "IfStatement" ? null : this.merge(condition, ...results);
  }
  ConditionalExpression = this.IfStatement;

  LogicalExpression({ operator, left, right }) {
    const first = this.evaluate(left);
    const condition = this.truth(first);
    const works = [() => this.evaluate(right), () => first];
    expect(operator !== "??");
    return this.merge(condition, ...this.branch(condition, ...(operator === "&&" ? works : works.reverse())));
  }

  Literal(node) {
    return this.constant(node.value);
  }

  Identifier({ name }) {
    return this.variables.get(name) ?? this.constant(constants[name]);
  }

  UnaryExpression({ operator, argument }) {
    const value = this.evaluate(argument);
    if (operator === "!") return this.value("boolean", "not", this.truth(value));
    expect(operator === "-");
    return this.value("number", "negate", this.number(value));
  }

  BinaryExpression({ operator, left, right }) {
    const [a, b] = [this.evaluate(left), this.evaluate(right)];
    if (operator === "==") return this.value("boolean", "not", this.differ(a, b));
    if (operator === "!=") return { type: "boolean", node: this.differ(a, b) };
    if (operator === "+" && [a, b].some(({ type }) => type === "string")) return this.concatenation(a, b);
    const type = ["+", "-", "*", "/", "%"].includes(operator) ? "number" : "boolean";
    expect(type === "number" || ["<", "<=", ">", ">="].includes(operator));
    return this.value(type, operator, this.number(a), this.number(b));
  }

  // Without a string on either side, JavaScript would add numbers.
  concatenation(a, b) {
    const texts = [a, b].filter(({ type }) => type === "string");
    if (texts.every(({ mayBeNull }) => mayBeNull)) {
      const allNull = texts.map(({ node }) => this.node("isNull", node)).reduce((x, y) => this.node("and", x, y));
      this.checks.push(this.node("failIf", this.onPath(allNull)));
    }
    const parts = [a, b].flatMap((value) => value.parts ?? this.text(value));
    return { ...this.value("string", "concatenate", ...parts), parts };
  }

  differ(a, b) {
    if (b.type === "null") return this.node("not", this.node("isNull", a.node ?? this.as("string", a)));
    if (a.type === "null") return this.differ(b, a);
    expect(a.type === b.type && a.type !== "boolean" && !(a.mayBeNull && b.mayBeNull));
    return this.node("not", this.node("==", a.node, b.node));
  }

  MemberExpression({ object, property, computed }) {
    expect(!computed && property.name === "length");
    return this.value("number", "length", this.receiver(object));
  }

  CallExpression({ callee, arguments: given }) {
    expect(callee.type === "MemberExpression" && !callee.computed);
    const { name } = callee.property;
    const isMath = callee.object.name === "Math" && !this.own.has("Math");
    const text = isMath ? null : this.receiver(callee.object);
    const values = given.map((node) => this.evaluate(node));
    if (isMath) {
      expect(mathFunctions.has(name) && values.length === 1);
      return this.value("number", name, this.number(values[0]));
    }
    if (caseMethods.has(name)) return this.value("string", caseMethods.get(name), text);
    expect(values.length > 0);
    if (name === "indexOf" && values.length === 1) return this.value("number", name, text, this.text(values[0]));
    if (name === "substring" || name === "slice") {
      return this.value(
        "string",
        "slice",
        text,
        this.number(values[0]),
        this.number(values[1] ?? this.constant(endOfText)),
      );
    }
    // A fraction would be cut before the sum.
    const count = name === "charAt" ? 1 : values.length === 1 ? endOfText : values[1].constant;
    expect((name === "charAt" || name === "substr") && Number.isInteger(count) && Number.isInteger(values[0].constant));
    return this.value("string", "slice", text, values[0].node, this.constant(values[0].constant + count).node);
  }

  output({ variable, type }) {
    const value = this.variables.get(variable);
    if (type === "string") return this.spelled(value).node;
    if (type === "integer") return value.integer ?? this.node("asInteger", this.as("number", value));
    expect(type in fieldTypes);
    return this.as(type, value);
  }
}

// For a script without state. Null if it needs the engine.
function lower(tree, fields, outputs, own) {
  try {
    const lowering = new Lowering(fields, own);
    lowering.evaluate(tree);
    const status = lowering.variables.get("trans_Status");
    let isKept = null;
    if (status) {
      const is = (value) => lowering.node("==", lowering.number(status), lowering.constant(value).node);
      isKept = is(constants.CONTINUE_TRANSFORMATION);
      const isPlain = lowering.node("or", isKept, is(constants.SKIP_TRANSFORMATION));
      lowering.checks.push(lowering.node("failIf", lowering.node("not", isPlain)));
    }
    const values = outputs.map((output) => lowering.output(output));
    return { nodes: lowering.nodes, checks: lowering.checks, values, isKept };
  } catch (error) {
    if (error instanceof CannotLower) return null;
    throw error;
  }
}

return { lower };
