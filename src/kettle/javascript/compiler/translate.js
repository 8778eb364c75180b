// Rewrites a script as standard JavaScript, with every token on its old line. `$rhino` is in rhino.js.
const { childrenOf, declaredIn, isFunction, isPrimitive } = require("compiler/syntax");

function lineBreaksOf(text) {
  return text.replace(/[^\r\n]/g, "");
}

function isLooseTest({ operator }) {
  return operator === "==" || operator === "!=";
}

function isLooseTestOfValue(node) {
  return isLooseTest(node) && (isPrimitive(node.left) || isPrimitive(node.right));
}

class Translator {
  // With `keepsGlobals`, the text may become a function's body and still sets global variables.
  constructor(source, keepsGlobals) {
    this.source = source;
    this.keepsGlobals = keepsGlobals;
    this.depth = 0;
  }

  text(node, parent) {
    return this[node.type]?.(node, parent) ?? this.copy(node);
  }

  // The node's own text from `from` on, with its children translated.
  copy(node, from = node.start) {
    this.depth += isFunction(node) ? 1 : 0;
    let text = "";
    for (const child of childrenOf(node).filter(({ start }) => start >= from)) {
      text += this.source.slice(from, child.start) + this.text(child, node);
      from = child.end;
    }
    this.depth -= isFunction(node) ? 1 : 0;
    return text + this.source.slice(from, node.end);
  }

  breaks(from, to) {
    return lineBreaksOf(this.source.slice(from, to));
  }

  get isGlobal() {
    return this.keepsGlobals && this.depth === 0;
  }

  VariableDeclaration(node, parent) {
    if (!this.isGlobal) return null;
    const declarators = this.copy(node, node.start + node.kind.length);
    if (parent.left === node) return declarators;
    return `void 0,${declarators}${parent.init === node || declarators.endsWith(";") ? "" : ";"}`;
  }

  FunctionDeclaration(node, parent) {
    if (!this.isGlobal) return null;
    return parent.type === "Program"
      ? `;${this.breaks(node.start, node.end)}`
      : `${node.id.name} = ${this.copy(node)};`;
  }

  // Rhino has no strict mode.
  ExpressionStatement(node) {
    return node.directive === "use strict" ? ";" : null;
  }

  ForInStatement(node) {
    if (!node.isEach) return null;
    const { left, right, body } = node;
    const head = `${this.text(left, node)} of $rhino.values(${this.breaks(left.end, right.start)}${this.text(right, node)})`;
    return `for (${this.breaks(node.start, left.start)}${head}${this.breaks(right.end, body.start)}) ${this.text(body, node)}`;
  }

  BinaryExpression(node) {
    const { left, right, operator } = node;
    if (!isLooseTest(node) || isLooseTestOfValue(node)) return null;
    const operands = `${this.text(left, node)},${this.breaks(left.end, right.start)}${this.text(right, node)}`;
    return `${operator === "!=" ? "!" : ""}$rhino.equal(${operands})`;
  }

  ThrowStatement(node) {
    const thrown = `$rhino.thrown((${this.text(node.argument, node)}))`;
    return `throw ${thrown};${this.breaks(node.argument.end, node.end)}`;
  }

  CallExpression(node, parent) {
    const isOperand = parent.type === "BinaryExpression" && (parent.operator === "+" || isLooseTestOfValue(parent));
    if (isOperand && node.callee.property?.name === "getString") return `$rhino.operand(${this.copy(node)})`;
    return this.isGlobal && node.callee.name === "eval" ? `$global.${this.copy(node)}` : null;
  }

  MemberExpression(node) {
    const { object, property } = node;
    if (node.computed || !property.name.startsWith("@")) return null;
    return `${this.text(object, node)}${this.breaks(object.end, node.end)}["${property.name}"]`;
  }

  Identifier(node) {
    return node.name.startsWith("@") ? `$item["${node.name}"]` : null;
  }

  XmlLiteral(node) {
    const { texts, holes, roles } = node;
    const breaksBefore = (i) => this.breaks(holes[i - 1]?.end ?? node.start, holes[i]?.start ?? node.end);
    const values = holes.map((hole, i) => `${breaksBefore(i)}(${this.text(hole, node)})`);
    return `XML.$literal(${JSON.stringify(texts)}, ${JSON.stringify(roles)}, [${values}]${breaksBefore(holes.length)})`;
  }

  XmlStep(node) {
    return `${this.text(node.object, node)}${this.breaks(node.object.end, node.end)}.${node.axis}("${node.name}")`;
  }

  XmlFilter(node) {
    const { object, condition } = node;
    const test = `${this.breaks(object.end, condition.start)}${this.text(condition, node)}${this.breaks(condition.end, node.end)}`;
    return `${this.text(object, node)}.$filter(($item, $scope) => { with ($scope) return (${test}); })`;
  }
}

// `declarations` is evaluated once. `body` gives a function to call each time, which the engine optimises far better
// than global code.
function asFunction({ name, source, tree }) {
  const translator = new Translator(source, true);
  const variables = [...new Set(declaredIn(tree))];
  let declarations = variables.length === 0 ? "" : `var ${variables};`;
  let end = 0;
  for (const node of tree.body.filter(isFunction)) {
    declarations += translator.breaks(end, node.start) + translator.copy(node);
    end = node.end;
  }
  return { name, declarations, body: `(function () {${translator.breaks(0, tree.start)}${translator.copy(tree)}\n})` };
}

// Global code, whose value is that of its last statement.
function asProgram({ source, tree }) {
  return new Translator(source, false).copy(tree, 0);
}

return { asFunction, asProgram };
