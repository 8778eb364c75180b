// The part of E4X that reads XML, and its literals. An XML value and an XMLList are both a list of nodes here. A node is an element
// `{name, attributes, children}`, an attribute `{name, text}` or a text `{text}`.
const refuse = (what) => host.refuse(`${what} is not supported for XML in a script`);

function parse(text) {
  const events = host.xmlEvents(`<all>${text.replace(/^\ufeff?\s*<\?xml\s[^>]*>/, "")}</all>`);
  let open = { children: [] };
  for (let i = 0; i < events.length; i++) {
    const [kind, rest] = [events[i][0], events[i].slice(1)];
    if (kind === "<") {
      open.children.push({ name: rest, attributes: [], children: [], parent: open });
      open = open.children.at(-1);
    } else if (kind === "@") {
      open.attributes.push({ name: rest, text: events[++i], parent: open });
    } else if (kind === ">") {
      for (const child of open.children) child.text &&= child.text.trim();
      open.children = open.children.filter((child) => child.text !== "");
      open = open.parent;
    } else if (open.children.at(-1)?.text === undefined) {
      open.children.push({ text: rest, parent: open });
    } else {
      open.children.at(-1).text += rest;
    }
  }
  return open.children[0].children.map((node) => Object.assign(node, { parent: undefined }));
}

function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function markupOf({ name, text, attributes, children }, indent = "") {
  if (text !== undefined) return indent + escaped(text).replaceAll(">", "&gt;");
  const start = `${indent}<${name}${attributes.map((item) => ` ${item.name}="${escaped(item.text).replaceAll('"', "&quot;")}"`).join("")}`;
  if (children.length === 0) return `${start}/>`;
  if (children.length === 1 && children[0].text !== undefined) return `${start}>${markupOf(children[0])}</${name}>`;
  return [`${start}>`, ...children.map((child) => markupOf(child, `${indent}  `)), `${indent}</${name}>`].join("\n");
}

function isSimple(nodes) {
  return (nodes.length === 1 ? (nodes[0].children ?? []) : nodes).every((node) => node.text !== undefined);
}

function textOf(nodes) {
  if (!isSimple(nodes)) return nodes.map((node) => markupOf(node)).join("\n");
  return nodes.map((node) => node.text ?? textOf(node.children)).join("");
}

// By a name, "*", "@name" or "@*".
function select(nodes, name) {
  const wanted = name.replace("@", "");
  const candidates = nodes.flatMap((node) => (name.startsWith("@") ? node.attributes : node.children) ?? []);
  return candidates.filter((node) => wanted === "*" || node.name === wanted);
}

function descendants(nodes, name) {
  return nodes.flatMap((node) => {
    const own = new Set(select([node], name));
    if (name.startsWith("@")) return [...own, ...descendants(node.children ?? [], name)];
    return (node.children ?? []).flatMap((child) => [
      ...(own.has(child) ? [child] : []),
      ...descendants([child], name),
    ]);
  });
}

// Within a filter, a name is a child of the item if it has one.
function scopeOf(node) {
  const has = (_, name) =>
    typeof name === "string" && (select([node], name).length > 0 || !(name in globalThis || name.startsWith("$")));
  return new Proxy({}, { has, get: (_, name) => (typeof name === "string" ? listOf([node])[name] : undefined) });
}

const methods = {
  __proto__: null,
  $filter: (nodes, test) => listOf(nodes.filter((node) => test(listOf([node]), scopeOf(node)))),
  attribute: (nodes, name) => listOf(select(nodes, `@${name}`)),
  attributes: (nodes) => listOf(select(nodes, "@*")),
  child: (nodes, name) =>
    listOf(typeof name === "number" ? select(nodes, "*").slice(name, name + 1) : select(nodes, `${name}`)),
  children: (nodes) => listOf(select(nodes, "*")),
  descendants: (nodes, name = "*") => listOf(descendants(nodes, `${name}`)),
  elements: (nodes, name = "*") => listOf(select(nodes, `${name}`).filter((node) => node.children)),
  hasComplexContent: (nodes) => !isSimple(nodes),
  hasOwnProperty: (nodes, name) => select(nodes, `${name}`).length > 0,
  hasSimpleContent: isSimple,
  length: (nodes) => nodes.length,
  localName: (nodes) => nodes[0].name?.split(":").pop() ?? null,
  name: (nodes) => nodes[0].name ?? null,
  parent: (nodes) => nodes[0]?.parent && listOf([nodes[0].parent]),
  text: (nodes) => listOf(select(nodes, "*").filter((node) => !node.children)),
  toArray: (nodes) => nodes.map((node) => listOf([node])),
  toString: textOf,
  toXMLString: (nodes) => nodes.map((node) => markupOf(node)).join("\n"),
  valueOf: textOf,
};

// `xml.name` is a list of children and `xml.name()` a method, so a list that has a method's name can be called.
function listOf(nodes, method) {
  const get = (_, key) => {
    if (key === Symbol.toPrimitive) return () => textOf(nodes);
    if (key === "$isXml") return true;
    if (typeof key !== "string" || key === "$as") return undefined;
    if (/^\d+$/.test(key)) return nodes[key] && listOf([nodes[key]]);
    return listOf(select(nodes, key), methods[key] && ((...given) => methods[key](nodes, ...given)));
  };
  const change = () => refuse("making a change");
  const indexes = {
    ownKeys: () => Object.keys(nodes),
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  };
  return new Proxy(method ?? {}, { get, set: change, deleteProperty: change, ...indexes });
}

function XML(given = "") {
  return given?.$isXml ? given : listOf(parse(`${given ?? ""}`));
}

const spellings = {
  content: (value) => (value?.$isXml ? value.toXMLString() : markupOf({ text: `${value}` })),
  value: (value) => `"${escaped(`${value}`).replace(/["\t\n\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`,
  name: (value) => escaped(`${value}`),
};

XML.$literal = (texts, roles, values) => {
  const markup = texts.map((text, i) => text + (i < roles.length ? spellings[roles[i]](values[i]) : "")).join("");
  return XML(markup.replace(/^<>([^]*)<\/>$/, "$1"));
};

return { XML, XMLList: XML };
