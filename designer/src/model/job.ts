import type { Dialect, Hop, HopKind } from "./dialect";
import { kettle, renameInHops } from "./transformation";
import { add, all, changeAll, type El, get, isYes, make, setMany, uniqueName, yesNo } from "./xml";

/** Copies of one entry share its name, and differ in their number. */
const idOf = (name: string, number: string): string => `${name}\t${number || "0"}`;
const isStart = (el: El): boolean => isYes(get(el, "start"));
const kindTexts = (kind: HopKind): Record<string, string> => ({
  evaluation: yesNo(kind !== "failure"),
  unconditional: yesNo(kind === "always"),
});
const entry = (name: string, type: string): El =>
  make("entry", { name, description: "", type, parallel: "N", draw: "Y", nr: 0, xloc: 60, yloc: 120 });

export const job: Dialect = {
  ...kettle,
  kind: "job",
  extension: ".kjb",
  paths: {
    steps: "entries/entry",
    hops: "hops/hop",
    notes: "notepads/notepad",
    parameters: "parameters/parameter",
    connections: "connection",
  },
  tags: { ...kettle.tags, x: "xloc", y: "yloc" },
  blank(name) {
    const start = setMany(entry("Start", "SPECIAL"), { start: "Y", dummy: "N", repeat: "N", schedulerType: 0 });
    return add(
      make("job", { name, description: "", directory: "/", parameters: "", entries: "", hops: "", notepads: "" }),
      "entries/entry",
      start,
    );
  },
  steps: (root) =>
    all(root, "entries/entry")
      .filter((el) => get(el, "draw") !== "N")
      .map((el) => ({
        id: idOf(get(el, "name"), get(el, "nr")),
        name: get(el, "name"),
        title: get(el, "name"),
        type: get(el, "type"),
        isOff: false,
        el,
      })),
  hops: (root) =>
    all(root, "hops/hop").map((el): Hop => {
      const [from, to] = [idOf(get(el, "from"), get(el, "from_nr")), idOf(get(el, "to"), get(el, "to_nr"))];
      const kind = isYes(get(el, "unconditional")) ? "always" : get(el, "evaluation") === "N" ? "failure" : "success";
      return { id: `${from}\n${to}`, from, to, kind, isOff: get(el, "enabled") === "N", el };
    }),
  newStep(type, title, others, model) {
    const el = setMany(model ?? entry("", type), {
      name: uniqueName(
        title,
        others.map((step) => step.name),
      ),
      nr: 0,
    });
    const hasStart = others.some((step) => isStart(step.el));
    return type === "SPECIAL" ? setMany(el, { start: yesNo(!hasStart), dummy: yesNo(hasStart) }) : el;
  },
  connect(root, from, to, model) {
    const hasSuccess = job.hops(root, []).some((hop) => hop.from === from.id && hop.kind === "success");
    const kind = model?.kind ?? (from.type === "SPECIAL" ? "always" : hasSuccess ? "failure" : "success");
    const ends = { from: from.name, to: to.name, from_nr: get(from.el, "nr") || 0, to_nr: get(to.el, "nr") || 0 };
    return add(root, "hops/hop", make("hop", { ...ends, enabled: yesNo(!model?.isOff), ...kindTexts(kind) }));
  },
  rename: (root, step, title) =>
    renameInHops(renameInHops(root, "hops/hop", step.name, title), "entries/entry", step.name, title, ["name"]),
  forgetHop: (root) => root,
  hopKinds: (from) => (isStart(from.el) ? ["always"] : ["success", "failure", "always"]),
  setHopKind: (root, hop, kind) =>
    changeAll(root, "hops/hop", (el) => (el === hop.el ? setMany(el, kindTexts(kind)) : el)),
};
