// Proves that no row's run of a script can see another's: each global that it reads was set earlier in the same run,
// and it changes nothing else that outlives the run. What is not understood counts as state.
const { childrenOf, declaredIn, isFunction, isReference, namesIn, withoutParentheses } = require("compiler/syntax");
const { packageRoots } = require("java/classes");
const { constants, pureFunctions } = require("functions/all");

const standardNames = `Array Boolean Date Error Infinity JSON Math NaN Number Object RegExp String TypeError decodeURI
  decodeURIComponent encodeURI encodeURIComponent escape isFinite isNaN parseFloat parseInt undefined unescape Packages
  getVariable getTransformationName Alert`.split(/\s+/);
const fixedNames = new Set([...standardNames, ...packageRoots, ...Object.keys({ ...constants, ...pureFunctions })]);
const statefulTypes = /^(?:This|With|Labeled|Class|Xml)|Pattern$/;
const statefulMembers = new Set(["prototype", "constructor", "__proto__", "defineProperty", "assign"]);
const mostCalls = 1000;

class HasState {}

// Each method takes the globals that are certainly set before its node, and returns those after it.
class Flow {
  constructor(tree, own) {
    this.functions = new Map(tree.body.filter(isFunction).map((node) => [node.id.name, node]));
    this.own = own;
    this.locals = new Set();
    this.entered = new Set();
    this.calls = 0;
  }

  visit(node, known, parent) {
    if (!node) return known;
    if (statefulTypes.test(node.type)) throw new HasState();
    if (isFunction(node)) return parent.type === "Program" ? known : this.enter(node, known, this.locals);
    return this[node.type]?.(node, known, parent) ?? this.inOrder(childrenOf(node), known, node);
  }

  inOrder(nodes, known, parent) {
    return nodes.reduce((before, node) => this.visit(node, before, parent), known);
  }

  // For parts that may not run.
  perhaps(nodes, known, parent) {
    for (const node of nodes) this.visit(node, known, parent);
    return known;
  }

  enter(node, known, outerLocals) {
    if (this.entered.has(node)) return known;
    if (++this.calls > mostCalls) throw new HasState();
    const callers = this.locals;
    const ownName = node.type === "FunctionExpression" && node.id ? [node.id.name] : [];
    this.locals = new Set([
      ...outerLocals,
      "arguments",
      ...ownName,
      ...node.params.flatMap(namesIn),
      ...declaredIn(node),
    ]);
    this.entered.add(node);
    this.visit(node.body, known, node);
    this.entered.delete(node);
    this.locals = callers;
    return known;
  }

  Identifier(node, known, parent) {
    const { name } = node;
    if (!isReference(node, parent) || this.locals.has(name)) return known;
    if (this.functions.has(name)) {
      if (parent.type !== "CallExpression") throw new HasState();
      return this.enter(this.functions.get(name), known, []);
    }
    if (!known.has(name) && (this.own.has(name) || !fixedNames.has(name))) throw new HasState();
    return known;
  }

  MemberExpression(node) {
    if (node.object.name === "RegExp" || statefulMembers.has(node.property.name)) throw new HasState();
    return null;
  }

  set(target, known) {
    let root = withoutParentheses(target);
    if (root.type === "Identifier") {
      if (this.functions.has(root.name) && !this.locals.has(root.name)) throw new HasState();
      return this.locals.has(root.name) ? known : new Set(known).add(root.name);
    }
    while (root.type === "MemberExpression") root = root.object;
    if (!known.has(root.name) && !this.locals.has(root.name)) throw new HasState();
    return known;
  }

  AssignmentExpression(node, known) {
    const isPlain = node.operator === "=" && node.left.type === "Identifier";
    return this.set(node.left, this.inOrder(isPlain ? [node.right] : [node.left, node.right], known, node));
  }

  UpdateExpression(node, known) {
    return this.set(node.argument, this.visit(node.argument, known, node));
  }

  UnaryExpression(node) {
    if (node.operator === "delete") throw new HasState();
    return null;
  }

  VariableDeclarator(node, known) {
    return node.init ? this.set(node.id, this.visit(node.init, known, node)) : known;
  }

  IfStatement(node, known) {
    const before = this.visit(node.test, known, node);
    const [first, second] = [node.consequent, node.alternate].map((branch) => this.visit(branch, before, node));
    return new Set([...first].filter((name) => second.has(name)));
  }

  ConditionalExpression(node, known) {
    return this.IfStatement(node, known);
  }

  LogicalExpression(node, known) {
    return this.perhaps([node.right], this.visit(node.left, known, node), node);
  }

  ChainExpression(node, known) {
    return this.perhaps([node.expression], known, node);
  }

  ForStatement(node, known) {
    return this.perhaps([node.body, node.update], this.inOrder([node.init, node.test], known, node), node);
  }

  WhileStatement(node, known) {
    return this.ForStatement(node, known);
  }

  DoWhileStatement(node, known) {
    return this.perhaps([node.body, node.test], known, node);
  }

  ForInStatement(node, known) {
    const before = this.visit(node.right, known, node);
    this.visit(node.body, this.set(node.left.declarations?.[0].id ?? node.left, before), node);
    return before;
  }

  ForOfStatement(node, known) {
    return this.ForInStatement(node, known);
  }

  SwitchStatement(node, known) {
    return this.perhaps(node.cases, this.visit(node.discriminant, known, node), node);
  }

  TryStatement(node, known) {
    return this.perhaps([node.block, node.handler, node.finalizer], known, node);
  }

  CatchClause(node, known) {
    this.visit(node.body, node.param ? this.set(node.param, known) : known, node);
    return known;
  }
}

// `given` is set before each row, and `taken` is read after it. `own` has every global that the script may set.
function isStateless(tree, given, taken, own) {
  try {
    const known = new Flow(tree, own).visit(tree, new Set(given));
    return taken.every((name) => known.has(name));
  } catch (error) {
    if (error instanceof HasState) return false;
    throw error;
  }
}

return { isStateless };
