import { graphlib, layout } from "@dagrejs/dagre";
import type { StepType } from "../api";
import type { Dialect, Drawing, Note, Point, Step, Types } from "./dialect";
import { graph } from "./graph";
import { job } from "./job";
import { connectionKey, connectionOption, renameStepReferences, withDefaults, withValue } from "./options";
import { presets } from "./presets";
import { transformation } from "./transformation";
import { add, all, changeAll, type El, get, set, setMany } from "./xml";

export const dialects = [transformation, job, graph];
export const dialectOf = (root: El): Dialect =>
  root.name === "job" ? job : root.name === "Graph" ? graph : transformation;

const drawings = new WeakMap<El, Drawing>();

export function drawingOf(root: El): Drawing {
  const known = drawings.get(root);
  if (known) return known;
  const dialect = dialectOf(root);
  const { tags, scale } = dialect;
  const at = (el: El, x: string, y: string): Point => ({
    x: (Number(get(el, x)) || 0) * scale,
    y: (Number(get(el, y)) || 0) * scale,
  });
  let steps = dialect.steps(root).map((step): Step => ({ ...step, ...at(step.el, tags.x, tags.y) }));
  const ids = new Set(steps.map((step) => step.id));
  const hops = dialect.hops(root, steps).filter((hop) => ids.has(hop.from) && ids.has(hop.to));
  const notes = all(root, dialect.paths.notes).map((el, index): Note => ({
    id: `note\n${String(index)}`,
    text: get(el, tags.noteText),
    el,
    ...at(el, tags.noteX, tags.noteY),
  }));
  // A document that a program wrote may have no positions.
  if (steps.length > 1 && steps.every(({ x, y }) => x === steps[0]?.x && y === steps[0].y)) {
    const places = tidyPlaces({ steps, hops, notes });
    steps = steps.map((step) => ({ ...step, ...places.get(step.id) }));
  }
  const drawing = { steps, hops, notes };
  drawings.set(root, drawing);
  return drawing;
}

export function tidyPlaces({ steps, hops }: Drawing): Map<string, Point> {
  const model = new graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 56, ranksep: 90, marginx: 40, marginy: 60 });
  for (const step of steps) model.setNode(step.id, { width: 48, height: 64 });
  for (const hop of hops) model.setEdge(hop.from, hop.to, {});
  layout(model);
  return new Map(steps.map(({ id }) => [id, { x: model.node(id).x, y: model.node(id).y }]));
}

function placed(el: El, dialect: Dialect, { x, y }: Point, isNote = false): El {
  const { tags, scale } = dialect;
  return setMany(el, {
    [isNote ? tags.noteX : tags.x]: Math.round(x / scale),
    [isNote ? tags.noteY : tags.y]: Math.round(y / scale),
  });
}

/** Spoon cannot scroll to the left of 0 or above it, so the whole drawing shifts instead. */
export function move(root: El, wanted: ReadonlyMap<string, Point>): El {
  const dialect = dialectOf(root);
  const { steps, notes } = drawingOf(root);
  const [left, top] = [
    Math.min(0, ...[...wanted.values()].map(({ x }) => x)),
    Math.min(0, ...[...wanted.values()].map(({ y }) => y)),
  ];
  const shift = (from: El, path: string, items: (Step | Note)[]): El => {
    const places = new Map(items.map((item) => [item.el, wanted.get(item.id) ?? item]));
    return changeAll(from, path, (el) => {
      const place = places.get(el);
      return place ? placed(el, dialect, { x: place.x - left, y: place.y - top }, items === notes) : el;
    });
  };
  return shift(shift(root, dialect.paths.steps, steps), dialect.paths.notes, notes);
}

function withStep(root: El, el: El): [El, Step] {
  const changed = add(root, dialectOf(root).paths.steps, el);
  const step = drawingOf(changed).steps.find((one) => one.el === el);
  if (!step) throw new Error("The step is not drawn.");
  return [changed, step];
}

export function addStep(root: El, type: StepType, title: string, place: Point): [El, Step] {
  const dialect = dialectOf(root);
  const el = setMany(dialect.newStep(type.ids[0], title, drawingOf(root).steps), presets[type.ids[0]] ?? {});
  // Clover's own default is Latin-1.
  const charset = JSON.stringify(type.options).includes('"charset"') ? "UTF-8" : "";
  const blank = dialect === graph ? set(el, "@charset", charset) : withDefaults(el, type.options);
  const [link, connections] = [connectionOption(type.options), all(root, dialect.paths.connections)];
  const complete =
    link && connections[0] && connections.length === 1 ? withValue(blank, link, connectionKey(connections[0])) : blank;
  return withStep(root, placed(complete, dialect, place));
}

export function addNote(root: El, text: string, place: Point): El {
  const dialect = dialectOf(root);
  const blank = dialect === graph ? set(dialect.blankNote, "@id", `Note${String(Date.now())}`) : dialect.blankNote;
  return add(root, dialect.paths.notes, placed(set(blank, dialect.tags.noteText, text), dialect, place, true));
}

/** Puts another element in the place of a step, hop, note or the like. Null removes it. */
export const replace = (root: El, path: string, old: El, el: El | null): El =>
  changeAll(root, path, (one) => (one === old ? el : one));

export function remove(root: El, ids: readonly string[]): El {
  const dialect = dialectOf(root);
  const { steps, hops, notes } = drawingOf(root);
  const lostHops = hops.filter((hop) => [hop.id, hop.from, hop.to].some((id) => ids.includes(id)));
  const lost = new Set(
    [...lostHops, ...[...steps, ...notes].filter((item) => ids.includes(item.id))].map((item) => item.el),
  );
  const { paths } = dialect;
  const rest = [paths.steps, paths.hops, paths.notes].reduce(
    (el, path) => changeAll(el, path, (one) => (lost.has(one) ? null : one)),
    root,
  );
  return lostHops.reduce((el, hop) => dialect.forgetHop(el, hop), rest);
}

/** Whether a hop may join them. Only a job may have a loop, and only a graph two hops between one pair. */
export function canConnect(root: El, from: string, to: string): boolean {
  const { kind } = dialectOf(root);
  const { hops } = drawingOf(root);
  if (from === to || (kind !== "graph" && hops.some((hop) => hop.from === from && hop.to === to))) return false;
  const reached = new Set([to]);
  for (const id of reached) for (const hop of hops) if (hop.from === id) reached.add(hop.to);
  return kind === "job" || !reached.has(from);
}

/** A document with only those steps and notes, and the hops between them. */
export function excerpt(root: El, ids: readonly string[]): El {
  const { steps, notes } = drawingOf(root);
  return remove(
    root,
    [...steps, ...notes].map((item) => item.id).filter((id) => !ids.includes(id)),
  );
}

/** Adds all of an excerpt, and the connections and metadata that `root` lacks. Returns the ids of the new steps. */
export function paste(root: El, source: El, types: Types): [El, string[]] {
  const dialect = dialectOf(root);
  const { steps, hops, notes } = drawingOf(source);
  const beside = ({ x, y }: Point): Point => ({ x: x + 40, y: y + 100 });
  const copies = new Map<string, Step>();
  let result = notes.reduce((el, note) => addNote(el, note.text, beside(note)), root);
  for (const step of steps) {
    const [changed, copy] = withStep(
      result,
      placed(dialect.newStep(step.type, step.title, drawingOf(result).steps, step.el), dialect, beside(step)),
    );
    result = changed;
    copies.set(step.id, copy);
  }
  const fresh = new Set([...copies.values()].map((copy) => copy.el));
  result = changeAll(result, dialect.paths.steps, (el) => {
    const options = fresh.has(el) ? (types(get(el, "type"))?.options ?? []) : [];
    return steps.reduce(
      (one, step) => renameStepReferences(one, options, step.name, copies.get(step.id)?.name ?? ""),
      el,
    );
  });
  for (const hop of hops) {
    const [from, to] = [copies.get(hop.from), copies.get(hop.to)];
    if (from && to) result = dialect.connect(result, from, to, hop);
  }
  const used = JSON.stringify([...steps, ...hops].map((item) => item.el));
  const key = (el: El): string => get(el, dialect === graph ? "@id" : "name");
  for (const path of [dialect.paths.connections, "Global/Metadata"]) {
    const own = all(result, path).map(key);
    result = add(
      result,
      path,
      ...all(source, path).filter((el) => !own.includes(key(el)) && used.includes(JSON.stringify(key(el)))),
    );
  }
  return [result, [...copies.values()].map((copy) => copy.id)];
}
