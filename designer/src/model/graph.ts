import { blankMetadata } from "./declarations";
import type { Dialect, Hop } from "./dialect";
import { add, all, changeAll, type El, get, make, replaceChildren, set, setMany, uniqueName } from "./xml";

function endOf(edge: El, attribute: string): [node: string, port: number] {
  const text = get(edge, attribute);
  const colon = text.lastIndexOf(":");
  return [text.slice(0, colon), Number(text.slice(colon + 1))];
}

function hops(root: El): Hop[] {
  return all(root, "Phase/Edge").map((el) => {
    const [[from, fromPort], [to, toPort]] = [endOf(el, "@fromNode"), endOf(el, "@toNode")];
    return { id: `edge\n${get(el, "@id")}`, from, to, kind: "main", isOff: false, ports: [fromPort, toPort], el };
  });
}

function freePort(used: (number | undefined)[]): number {
  let port = 0;
  while (used.includes(port)) port++;
  return port;
}

export const phaseOf = (root: El, node: El): string =>
  get(all(root, "Phase").find((phase) => phase.children?.includes(node)) ?? root, "@number");

/** Moves a node, with the edges that leave it, into the phase of that number. */
export function setPhase(root: El, node: El, number: string): El {
  const moved = [
    node,
    ...hops(root)
      .filter((hop) => hop.from === get(node, "@id"))
      .map((hop) => hop.el),
  ];
  const isIt = (phase: El): boolean => get(phase, "@number") === number;
  const ready = all(root, "Phase").some(isIt) ? root : add(root, "Phase", make("Phase", { "@number": number }));
  return changeAll(ready, "Phase", (phase) => {
    const rest = replaceChildren(phase, (child) => moved.includes(child), []);
    if (isIt(phase)) return { ...rest, children: [...(rest.children ?? []), ...moved] };
    return rest.children?.length ? rest : null;
  });
}

export const metadataOf = (root: El, id: string): El | undefined =>
  all(root, "Global/Metadata").find((el) => get(el, "@id") === id);

/** Adds delimited metadata, and returns its id too. */
export function addMetadata(root: El, fields: El[], separator = ","): [El, string] {
  const metadata = blankMetadata(root, fields, separator);
  return [add(root, "Global/Metadata", metadata), get(metadata, "@id")];
}

export const graph: Dialect = {
  kind: "graph",
  extension: ".grf",
  paths: {
    steps: "Phase/Node",
    hops: "Phase/Edge",
    notes: "Global/Note",
    parameters: "Global/Property",
    connections: "Global/Connection",
  },
  tags: { x: "@guiX", y: "@guiY", noteX: "@x", noteY: "@y", noteText: "attr", name: "@name", parameterValue: "@value" },
  scale: 1,
  blank: (name) =>
    make("Graph", {
      "@id": String(Date.now()),
      "@name": name,
      "@guiVersion": "4.0.8",
      Global: {},
      Phase: { "@number": 0 },
    }),
  blankNote: make("Note", { "@x": 0, "@y": 0, "@width": 160, "@height": 60, attr: { "@name": "text" } }),
  steps: (root) =>
    all(root, "Phase/Node").map((el) => {
      const id = get(el, "@id");
      return {
        id,
        name: id,
        title: get(el, "@guiName") || id,
        type: get(el, "@type"),
        isOff: ["disabled", "false", "never", "passThrough"].includes(get(el, "@enabled")),
        el,
      };
    }),
  hops,
  newStep: (type, title, others, model) =>
    setMany(model ?? { name: "Node" }, {
      "@id": uniqueName(
        type,
        others.map((step) => step.id),
        "_",
      ),
      "@type": type,
      "@guiName": uniqueName(
        title,
        others.map((step) => step.title),
      ),
    }),
  connect(root, from, to, model) {
    const edges = hops(root);
    const [fromPort, toPort] = model?.ports ?? [
      freePort(edges.filter((hop) => hop.from === from.id).map((hop) => hop.ports?.[0])),
      freePort(edges.filter((hop) => hop.to === to.id).map((hop) => hop.ports?.[1])),
    ];
    // Most components pass on the records that they get. A reader starts with the newest metadata that no edge has.
    const before = model ?? edges.find((hop) => hop.to === from.id);
    const unused = all(root, "Global/Metadata").findLast(
      (el) => !edges.some((hop) => get(hop.el, "@metadata") === get(el, "@id")),
    );
    const edge = setMany(
      { name: "Edge" },
      {
        "@id": uniqueName(
          "Edge",
          edges.map((hop) => get(hop.el, "@id")),
          "",
        ),
        "@fromNode": `${from.id}:${String(fromPort)}`,
        "@toNode": `${to.id}:${String(toPort)}`,
        "@metadata": before ? get(before.el, "@metadata") : unused ? get(unused, "@id") : "",
      },
    );
    return changeAll(root, "Phase", (phase) =>
      all(phase, "Node").some((el) => get(el, "@id") === from.id) ? add(phase, "Edge", edge) : phase,
    );
  },
  rename: (root, step, title) =>
    changeAll(root, "Phase/Node", (el) => (el === step.el ? set(el, "@guiName", title) : el)),
  forgetHop: (root) => root,
  hopKinds: () => [],
  setHopKind: (root) => root,
};
