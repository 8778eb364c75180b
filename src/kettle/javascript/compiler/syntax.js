// Parses Rhino's JavaScript: the standard's, with `for each`, XML literals and the operators of E4X that read XML.
const { Parser, tokTypes } = require("acorn");

class Problem extends Error {
  constructor(message, isUnsupported) {
    super(message);
    this.isUnsupported = isUnsupported;
  }
}

function placeIn(name, line) {
  return `line ${line} of ${name === "" ? "the script" : `script "${name}"`}`;
}

const attributeName = /@(?:\*|[\p{L}\p{N}_]+)/uy;
const unknownE4x = /^(?:@\[|::|default\s+xml\s)/u;
// The next piece of an XML literal. Braces hold an expression, except in these pieces.
const pieceOfContent = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<\/?|[^<{]+/y;
const pieceOfTag = /"[^"]*"|'[^']*'|\/?>|[^"'/>{]+/y;

class RhinoParser extends Parser {
  getTokenFromCode(code) {
    attributeName.lastIndex = this.pos;
    if (code !== 64 || !attributeName.test(this.input)) return super.getTokenFromCode(code);
    this.pos = attributeName.lastIndex;
    return this.finishToken(tokTypes.name, this.input.slice(this.start, this.pos));
  }

  parseExprAtom(...rest) {
    return this.type === tokTypes.relational && this.value === "<" ? this.parseXml() : super.parseExprAtom(...rest);
  }

  // `texts` stand round the `holes`. `maker` shows that the script uses XML.
  parseXml() {
    const node = Object.assign(this.startNode(), { texts: [""], holes: [], roles: [] });
    node.maker = Object.assign(this.startNode(), { type: "Identifier", name: "XML", end: node.start });
    let [at, depth, tag] = [this.start, 0, null];
    do {
      if (this.input[at] === "{") {
        const inner = new RhinoParser(this.options, this.input, at + 1);
        inner.nextToken();
        node.holes.push(inner.parseExpression());
        if (inner.type !== tokTypes.braceR) inner.unexpected();
        node.roles.push(tag === null ? "content" : /=\s*$/.test(node.texts.at(-1)) ? "value" : "name");
        node.texts.push("");
        at = inner.end;
        continue;
      }
      const pattern = Object.assign(tag === null ? pieceOfContent : pieceOfTag, { lastIndex: at });
      const [piece] = pattern.exec(this.input) ?? this.raise(node.start, "this XML does not end");
      node.texts.push(node.texts.pop() + piece);
      at += piece.length;
      if (tag !== null && piece.endsWith(">"))
        [depth, tag] = [depth + (piece === "/>" ? 0 : tag === "<" ? 1 : -1), null];
      else if (piece === "<" || piece === "</") tag = piece;
    } while (depth > 0 || tag !== null);
    this.curLine += this.input.slice(this.start, at).split("\n").length - 1;
    Object.assign(this, { pos: at, end: at, exprAllowed: false });
    this.next();
    return this.finishNode(node, "XmlLiteral");
  }

  parseForStatement(node) {
    const each = /\s+each\b/y;
    each.lastIndex = this.end;
    node.isEach = each.test(this.input);
    if (node.isEach) this.next();
    return super.parseForStatement(node);
  }

  parseSubscript(base, start, location, ...rest) {
    const operator = /\.\s*[.(*]/y;
    operator.lastIndex = this.start;
    if (this.type !== tokTypes.dot || !operator.test(this.input))
      return super.parseSubscript(base, start, location, ...rest);
    const node = Object.assign(this.startNodeAt(start, location), { object: base });
    this.next();
    if (this.type === tokTypes.parenL) {
      node.condition = this.parseParenExpression();
      return this.finishNode(node, "XmlFilter");
    }
    node.axis = this.eat(tokTypes.dot) ? "descendants" : "child";
    node.name = this.eat(tokTypes.star) ? "*" : this.parseIdent(true).name;
    return this.finishNode(node, "XmlStep");
  }
}

// A script is `{name, source}`, and gets its `tree`.
function parse(script) {
  const options = { ecmaVersion: 2020, locations: true, preserveParens: true, allowReserved: true };
  try {
    return { ...script, tree: RhinoParser.parse(script.source, options) };
  } catch (error) {
    if (error.loc === undefined) throw new Problem(`${placeIn(script.name, 1)}: ${error.message}`, false);
    const place = placeIn(script.name, error.loc.line);
    const rest = script.source.slice(error.pos);
    if (unknownE4x.test(rest)) throw new Problem(`${place}: E4X's namespaces are not supported`, true);
    const shown = rest === "" ? "the end" : JSON.stringify(rest.split(/[\r\n]/)[0].slice(0, 20));
    throw new Problem(`${place}: syntax error at ${shown}: ${error.message.replace(/ \(\d+:\d+\)$/, "")}`, false);
  }
}

// In the order of the text.
function childrenOf(node) {
  if (node.shorthand) return [node.value];
  const children = Object.values(node).flat();
  return children.filter((child) => typeof child?.type === "string").sort((a, b) => a.start - b.start);
}

function isFunction(node) {
  return node.type.includes("Function");
}

// Whether an identifier stands for a variable.
function isReference(node, parent) {
  if (node.type !== "Identifier" || node.name.startsWith("@") || parent.label === node) return false;
  return parent.computed || parent.shorthand || (parent.property !== node && parent.key !== node);
}

function withoutParentheses(node) {
  return node.type === "ParenthesizedExpression" ? withoutParentheses(node.expression) : node;
}

// The variables that a declaration's or a parameter's pattern binds.
function namesIn(pattern) {
  if (pattern.type === "Identifier") return [pattern.name];
  const part = { AssignmentPattern: pattern.left, Property: pattern.value }[pattern.type];
  return (part ? [part] : childrenOf(pattern)).flatMap(namesIn);
}

// The variables and functions that are declared in a body, but not within its functions.
function declaredIn(node) {
  return childrenOf(node).flatMap((child) => {
    if (child.type === "FunctionDeclaration") return [child.id.name];
    if (child.type === "VariableDeclarator") return namesIn(child.id);
    return isFunction(child) || child.type.endsWith("Expression") ? [] : declaredIn(child);
  });
}

// Whether an expression can never give an object other than null.
function isPrimitive(expression) {
  const node = withoutParentheses(expression);
  if (node.type === "Literal") return node.regex === undefined;
  return ["BinaryExpression", "UnaryExpression", "UpdateExpression"].includes(node.type) || node.name === "undefined";
}

return {
  Problem,
  childrenOf,
  declaredIn,
  isFunction,
  isPrimitive,
  isReference,
  namesIn,
  parse,
  placeIn,
  withoutParentheses,
};
