// What a step's scripts do with the names in them. Scopes are ignored, which errs on the safe side.
const {
  Problem,
  childrenOf,
  declaredIn,
  isFunction,
  isPrimitive,
  isReference,
  placeIn,
  withoutParentheses,
} = require("compiler/syntax");
const { describeClass, packageRoots } = require("java/classes");
const { pureFunctions } = require("functions/all");

const dynamicNames = new Set(["eval", "Function", "LoadScriptFile"]);
const missingNames = new Set(["JavaAdapter", "JavaImporter", "Namespace", "QName"]);
const convertingFunctions = new Set(["parseInt", "parseFloat", "isNaN", "Number", "String"]);
const convertingMethods = new Set(["charAt", "concat", "exec", "slice", "substr", "substring", "test"]);
const dateSetter = /^set(?:Time|Year|Month|Date|Hours|Minutes|Seconds)$/;
const readingMethod = /^(?:(?:get|is)[A-Z]|Clone$|toString$|equals$)/;

function isTarget(node, parent) {
  return (parent.type === "AssignmentExpression" && parent.left === node) || parent.id === node;
}

function neverAborts(expression) {
  const node = withoutParentheses(expression);
  if (node.type === "ConditionalExpression") return neverAborts(node.consequent) && neverAborts(node.alternate);
  return typeof node.value === "number" || /^(?:CONTINUE|SKIP|ERROR)_TRANSFORMATION$/.test(node.name);
}

class Usage {
  // `hostObjects` has the objects, such as `_step_`, whose methods can be checked.
  constructor(scripts, fieldNames, hostObjects) {
    this.names = new Set();
    this.own = new Set([...fieldNames, ...scripts.flatMap(({ tree }) => declaredIn(tree))]);
    this.targets = new Set(); // Those that are assigned to, in any scope.
    // Names for which it matters that a field is an object, and those whose Value may be changed.
    this.needsObject = new Set();
    this.mayChange = new Set();
    this.classes = new Set();
    // What only a JVM has, each with its place in the scripts. "" stands for a class that is not known yet.
    this.realClasses = new Map();
    // Whether code may come from elsewhere, or name a variable with a string.
    this.isDynamic = false;
    this.mayAbort = false;
    this.maySetDates = false;
    this.hostObjects = hostObjects;
    this.packages = new Map();
    for (const script of scripts) {
      this.script = script;
      this.visit(script.tree, null, 0);
    }
  }

  refuse(node, message) {
    throw new Problem(`${placeIn(this.script.name, node.loc.start.line)}: ${message}`, true);
  }

  visit(operand, parent, depth) {
    const node = withoutParentheses(operand);
    if (parent !== null && isReference(node, parent)) this.note(node.name, operand, parent);
    if (node.type === "ThisExpression" && depth === 0) this.isDynamic = true;
    if (node.type === "MemberExpression") this.checkMember(node);
    if (node.callee) this.checkCall(node);
    if (node.type === "VariableDeclarator" && node.init) this.packages.set(node.id.name, this.javaPath(node.init));
    const outer = this.own;
    if (isFunction(node)) this.own = new Set([...outer, ...declaredIn(node), ...node.params.map(({ name }) => name)]);
    for (const child of childrenOf(node)) this.visit(child, node, depth + (isFunction(node) ? 1 : 0));
    this.own = outer;
  }

  note(name, node, parent) {
    this.names.add(name);
    if (isTarget(node, parent)) {
      this.own.add(name);
      this.targets.add(name);
      const value = parent.right ?? parent.init;
      if (name === "trans_Status" && value && !neverAborts(value)) this.mayAbort = true;
      return;
    }
    if (dynamicNames.has(name)) this.isDynamic = true;
    if (missingNames.has(name) && !this.own.has(name)) this.refuse(node, `${name} is not supported`);
    if (!this.takesOnlyValue(node, parent)) {
      this.needsObject.add(name);
      this.mayChange.add(name);
    }
    if (parent.object === node && (parent.computed || !readingMethod.test(parent.property?.name)))
      this.mayChange.add(name);
  }

  takesOnlyValue(node, parent) {
    const { operator, callee } = parent;
    const other = parent.left === node ? parent.right : parent.left;
    switch (parent.type) {
      case "BinaryExpression":
        if (operator === "==" || operator === "!=") return isPrimitive(other);
        return operator === "===" || operator === "!==" ? other.raw === "null" : operator !== "instanceof";
      case "UnaryExpression":
        return "+-~".includes(operator);
      case "AssignmentExpression":
        return operator !== "=";
      case "CallExpression":
        if (callee.type === "MemberExpression")
          return callee.object.name === "Math" || convertingMethods.has(callee.property.name);
        if (this.own.has(callee.name) || callee.name === "decode") return false;
        return convertingFunctions.has(callee.name) || Object.hasOwn(pureFunctions, callee.name);
      default:
        return parent.type === "MemberExpression" || parent.type === "UpdateExpression";
    }
  }

  // The parts of `Packages.java.util.Date`, after the first.
  javaPath(node) {
    if (node.type === "MemberExpression")
      return node.computed ? undefined : this.javaPath(node.object)?.concat(node.property.name);
    if (node.type !== "Identifier" || this.own.has(node.name)) return this.packages.get(node.name);
    return node.name === "Packages" ? [] : packageRoots.includes(node.name) ? [node.name] : undefined;
  }

  checkMember(node) {
    const { object, property } = node;
    this.maySetDates ||= dateSetter.test(property.name);
    const members = this.own.has(object.name) || node.computed ? undefined : this.hostObjects.get(object.name);
    if (members && !Object.hasOwn(members, property.name))
      this.refuse(node, `${object.name}.${property.name} is not supported`);

    const path = this.javaPath(node) ?? [];
    const end = path.findIndex((part) => /^\p{Lu}/u.test(part)) + 1;
    if (end === 0) return;
    const name = path.slice(0, end).join(".");
    const description = describeClass(name);
    const lacksMember = end < path.length && !Object.hasOwn(description ?? {}, path[end]);
    if (description && lacksMember && name.startsWith("org.pentaho."))
      this.refuse(node, `${name}.${path[end]} is not supported`);
    if (description) this.classes.add(name);
    if (!description || lacksMember) this.needJvm(node, name);
  }

  // A class may also have a name in small letters.
  checkCall(node) {
    const { callee } = node;
    const path = callee.type === "MemberExpression" ? (this.javaPath(callee) ?? []) : [];
    const imports = callee.name === "importPackage" && !this.own.has(callee.name);
    if (
      imports ||
      (path.length > (node.type === "NewExpression" ? 1 : 2) && !path.some((part) => /^\p{Lu}/u.test(part)))
    )
      this.needJvm(node, "");
  }

  needJvm(node, name) {
    if (!this.realClasses.has(name)) this.realClasses.set(name, placeIn(this.script.name, node.loc.start.line));
  }

  // The part of a program that rhino.js reads.
  globals() {
    const names = [...this.names];
    return { names: this.isDynamic ? null : names, jvmNames: this.realClasses.size > 0 ? names : null };
  }
}

return { Usage };
