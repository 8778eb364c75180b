const { javaValueOf, plainValueOf } = require("java/objects");
const { JavaString } = require("java/string");

function textOf(value) {
  return `${javaValueOf(value)}`;
}

// What is stored for a value: the strings and numbers of a script become Java's.
function stored(value) {
  return value instanceof String || value instanceof Number
    ? javaValueOf(plainValueOf(value))
    : (javaValueOf(value) ?? null);
}

function keyOf(value) {
  return value?.time === undefined ? plainValueOf(value) : `date ${value.time}`;
}

function compareKeys(a, b) {
  return a.compareTo(b);
}

class Collection {
  isEmpty() {
    return this.size() === 0;
  }

  addAll(other) {
    for (const item of other.toArray()) this.add(item);
  }

  iterator() {
    const items = this.toArray();
    let next = 0;
    return {
      hasNext: () => next < items.length,
      next: () => items[next++],
      remove: () => this.remove(items[next - 1]),
    };
  }

  toString() {
    return `[${this.toArray().map(textOf).join(", ")}]`;
  }
}

class JavaList extends Collection {
  constructor(items) {
    super();
    this.items = [...items];
  }

  $require(index, size = this.items.length) {
    if (!(index >= 0 && index < size)) throw new Error(`a list of ${this.items.length} has no item ${index}`);
    return Math.trunc(index);
  }

  size() {
    return this.items.length;
  }

  get(index) {
    return this.items[this.$require(index)];
  }

  set(index, value) {
    return this.items.splice(this.$require(index), 1, stored(value))[0];
  }

  add(...given) {
    if (given.length === 1) this.items.push(stored(given[0]));
    else this.items.splice(this.$require(given[0], this.items.length + 1), 0, stored(given[1]));
    return true;
  }

  indexOf(value) {
    const key = keyOf(value);
    return this.items.findIndex((item) => keyOf(item) === key);
  }

  contains(value) {
    return this.indexOf(value) >= 0;
  }

  remove(given) {
    if (typeof given === "number") return this.items.splice(this.$require(given), 1)[0];
    return this.contains(given) && this.items.splice(this.indexOf(given), 1).length > 0;
  }

  clear() {
    this.items = [];
  }

  toArray() {
    return [...this.items];
  }
}

// The order in which a HashMap gives keys that are strings or integers.
function inHashOrder(entries) {
  let buckets = 16;
  while (entries.length > buckets * 0.75) buckets *= 2;
  const bucketOf = ({ key }) => {
    const hash = key instanceof JavaString ? key.hashCode() : key?.isFloating === false ? key.value | 0 : 0;
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  };
  return entries
    .map((entry) => [bucketOf(entry), entry])
    .sort((a, b) => a[0] - b[0])
    .map(([, entry]) => entry);
}

const orders = {
  Hash: inHashOrder,
  LinkedHash: (entries) => entries,
  Tree: (entries) => entries.sort((a, b) => compareKeys(a.key, b.key)),
};

class JavaMap {
  constructor(order) {
    this.order = order;
    this.entries = new Map();
  }

  $ordered() {
    return this.order([...this.entries.values()]);
  }

  size() {
    return this.entries.size;
  }

  isEmpty() {
    return this.entries.size === 0;
  }

  containsKey(key) {
    return this.entries.has(keyOf(key));
  }

  get(key) {
    return this.entries.get(keyOf(key))?.value ?? null;
  }

  getOrDefault(key, fallback) {
    return this.containsKey(key) ? this.get(key) : stored(fallback);
  }

  put(key, value) {
    const previous = this.get(key);
    this.entries.set(keyOf(key), { key: stored(key), value: stored(value) });
    return previous;
  }

  remove(key) {
    const previous = this.get(key);
    this.entries.delete(keyOf(key));
    return previous;
  }

  clear() {
    this.entries.clear();
  }

  keySet() {
    return new JavaList(this.$ordered().map(({ key }) => key));
  }

  values() {
    return new JavaList(this.$ordered().map(({ value }) => value));
  }

  entrySet() {
    return new JavaList(
      this.$ordered().map(({ key, value }) => ({
        getKey: () => key,
        getValue: () => value,
        toString: () => `${key}=${value}`,
      })),
    );
  }

  toString() {
    return `{${this.entrySet().items.join(", ")}}`;
  }
}

class JavaSet extends Collection {
  constructor(order) {
    super();
    this.map = new JavaMap(order);
  }

  size() {
    return this.map.size();
  }

  contains(value) {
    return this.map.containsKey(value);
  }

  add(value) {
    return this.map.put(value, true) === null;
  }

  remove(value) {
    return this.map.remove(value) !== null;
  }

  clear() {
    this.map.clear();
  }

  toArray() {
    return this.map.keySet().items;
  }
}

// A constructor takes another collection, or a capacity.
function filled(collection, given) {
  if (given instanceof Collection) collection.addAll(given);
  if (given instanceof JavaMap) for (const { key, value } of given.$ordered()) collection.put(key, value);
  return collection;
}

const listClass = { $type: JavaList, $new: (given) => filled(new JavaList([]), given) };
const classes = {
  "java.util.ArrayList": listClass,
  "java.util.LinkedList": listClass,
  "java.util.Vector": listClass,
  "java.util.Arrays": {
    asList: (...items) => new JavaList(items.flat().map(stored)),
    toString: (items) => new JavaString(`[${Array.from(items).join(", ")}]`),
  },
  "java.util.Collections": {
    sort: (list) => void list.items.sort(compareKeys),
    reverse: (list) => void list.items.reverse(),
  },
};
for (const [kind, order] of Object.entries(orders)) {
  classes[`java.util.${kind}Map`] = { $type: JavaMap, $new: (given) => filled(new JavaMap(order), given) };
  classes[`java.util.${kind}Set`] = { $type: JavaSet, $new: (given) => filled(new JavaSet(order), given) };
}

return { JavaList, classes };
