/** An element of a document. It is never changed: each edit makes a new tree that shares the rest. */
export interface El {
  readonly name: string;
  readonly text?: string;
  readonly attributes?: Readonly<Record<string, string>>;
  readonly children?: readonly El[];
}

/** Texts, attributes (with @ before them) and further elements, by their tags. */
export interface Shape {
  [tag: string]: string | number | Shape | Shape[];
}

/** Kettle ignores case in the names of tags and steps. */
export const same = (a: string, b: string): boolean => a === b || a.toLowerCase() === b.toLowerCase();
export const isYes = (text: string): boolean => /^\s*(y|yes|true|1)\s*$/i.test(text);
export const yesNo = (flag: boolean): string => (flag ? "Y" : "N");

function parts(path: string): [parent: string, last: string] {
  const slash = path.lastIndexOf("/");
  return [slash < 0 ? "." : path.slice(0, slash), path.slice(slash + 1)];
}

/** A path is tags with slashes between them, or "." for the element itself. */
export function all(el: El, path: string): El[] {
  if (path === ".") return [el];
  const [parent, last] = parts(path);
  return all(el, parent).flatMap((outer) => outer.children?.filter((child) => same(child.name, last)) ?? []);
}

/** The text at a path, or with @name an attribute. */
export function get(el: El, path: string): string {
  const [parent, last] = parts(path);
  if (last.startsWith("@")) return all(el, parent)[0]?.attributes?.[last.slice(1)] ?? "";
  return all(el, path).find((found) => found.text)?.text ?? "";
}

/** Changes the first element at a path, and makes it if there is none. */
export function update(el: El, path: string, change: (old: El) => El): El {
  if (path === ".") return change(el);
  const [parent, last] = parts(path);
  return update(el, parent, (outer) => {
    const children = outer.children ?? [];
    const old = children.find((child) => same(child.name, last));
    return {
      ...outer,
      children: old
        ? children.map((child) => (child === old ? change(old) : child))
        : [...children, change({ name: last })],
    };
  });
}

/** An empty attribute is removed. */
export function set(el: El, path: string, text: string): El {
  if (get(el, path) === text) return el;
  const [parent, last] = parts(path);
  if (!last.startsWith("@")) return update(el, path, (old) => ({ ...old, text }));
  return update(el, parent, (old) => {
    const attributes = Object.entries({ ...old.attributes, [last.slice(1)]: text });
    return { ...old, attributes: Object.fromEntries(attributes.filter(([name]) => text || name !== last.slice(1))) };
  });
}

export function setMany(el: El, texts: Record<string, string | number>): El {
  return Object.entries(texts).reduce((result, [path, text]) => set(result, path, String(text)), el);
}

/** Puts `items` in the places of the children that `isOld` picks, and any more of them after the last. */
export function replaceChildren(el: El, isOld: (child: El) => boolean, items: readonly El[]): El {
  const children = el.children ?? [];
  const last = children.findLastIndex(isOld);
  let next = 0;
  const kept = children.flatMap((child, index) =>
    index === last ? items.slice(next) : isOld(child) ? items.slice(next, ++next) : [child],
  );
  return { ...el, children: last < 0 ? [...children, ...items] : kept };
}

export function setAll(el: El, path: string, items: readonly El[]): El {
  const [parent, last] = parts(path);
  return update(el, parent, (outer) => replaceChildren(outer, (child) => same(child.name, last), items));
}

export function add(el: El, path: string, ...items: El[]): El {
  const [parent, last] = parts(path);
  return items.length === 0 ? el : update(el, parent, (outer) => setAll(outer, last, [...all(outer, last), ...items]));
}

/** Changes every element at a path. Null removes one. */
export function changeAll(el: El, path: string, change: (old: El) => El | null): El {
  const [first = "", ...rest] = path.split("/");
  const old = el.children ?? [];
  const children = old.flatMap((child) => {
    if (!same(child.name, first)) return [child];
    return (rest.length > 0 ? changeAll(child, rest.join("/"), change) : change(child)) ?? [];
  });
  return children.length === old.length && children.every((child, i) => child === old[i]) ? el : { ...el, children };
}

export function make(name: string, shape: Shape): El {
  const attributes: Record<string, string> = {};
  const children: El[] = [];
  for (const [tag, value] of Object.entries(shape)) {
    if (typeof value === "object") children.push(...[value].flat().map((item) => make(tag, item)));
    else if (tag.startsWith("@")) attributes[tag.slice(1)] = String(value);
    else children.push({ name: tag, text: String(value) });
  }
  return { name, attributes, children };
}

export function uniqueName(wanted: string, taken: readonly string[], gap = " "): string {
  let name = wanted;
  for (let number = 2; taken.some((other) => same(other, name)); number++) name = `${wanted}${gap}${String(number)}`;
  return name;
}
