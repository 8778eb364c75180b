import type { Dialect, Hop, HopKind, Step } from "./dialect";
import { renameStepReferences } from "./options";
import { add, all, changeAll, type El, get, isYes, make, same, set, setMany, uniqueName, yesNo } from "./xml";

const errorsPath = "step_error_handling/error";

/** What jobs have in common with transformations. */
export const kettle = {
  tags: { noteX: "xloc", noteY: "yloc", noteText: "note", name: "name", parameterValue: "default_value" },
  scale: 1.25,
  blankNote: make("notepad", { note: "", xloc: 0, yloc: 0, width: 160, heigth: 40 }),
};

export function renameInHops(root: El, path: string, old: string, name: string, tags = ["from", "to"]): El {
  return changeAll(root, path, (el) =>
    tags.reduce((hop, tag) => (same(get(hop, tag), old) ? set(hop, tag, name) : hop), el),
  );
}

export const errorHandling = (root: El, step: string): El | undefined =>
  all(root, errorsPath).find((el) => same(get(el, "source_step"), step));

function changeStep(root: El, name: string, change: (old: El) => El): El {
  return changeAll(root, "step", (el) => (same(get(el, "name"), name) ? change(el) : el));
}

function hops(root: El, steps: Step[]): Hop[] {
  const byName = new Map(steps.map((step) => [step.name.toLowerCase(), step]));
  const ends = all(root, "order/hop").flatMap((el) => {
    const [from, to] = ["from", "to"].map((tag) => byName.get(get(el, tag).toLowerCase()));
    const handling = from && errorHandling(root, from.name);
    const isError =
      !!to && !!handling && isYes(get(handling, "is_enabled")) && same(get(handling, "target_step"), to.name);
    return from && to
      ? [{ el, from, to, isError, isOff: get(el, "enabled") !== "" && !isYes(get(el, "enabled")) }]
      : [];
  });
  return ends.map(({ el, from, to, isError, isOff }) => {
    const kind = (): HopKind => {
      if (isError) return "error";
      if (same(get(from.el, "send_true_to"), to.name)) return "true";
      if (same(get(from.el, "send_false_to"), to.name)) return "false";
      if (
        from.type === "SwitchCase" ||
        ends.filter((end) => end.from === from && !end.isError && !end.isOff).length < 2
      )
        return "main";
      return get(from.el, "distribute") === "N" ? "copy" : "distribute";
    };
    return { id: `${from.id}\n${to.id}`, from: from.id, to: to.id, kind: kind(), isOff, el };
  });
}

function forgetHop(root: El, { from, to }: Hop): El {
  const kept = changeAll(root, errorsPath, (el) =>
    same(get(el, "source_step"), from) && same(get(el, "target_step"), to) ? null : el,
  );
  return changeStep(kept, from, (step) =>
    ["send_true_to", "send_false_to"].reduce((el, tag) => (same(get(el, tag), to) ? set(el, tag, "") : el), step),
  );
}

function setHopKind(root: El, hop: Hop, kind: HopKind): El {
  const plain = forgetHop(root, hop);
  if (kind === "true" || kind === "false")
    return changeStep(plain, hop.from, (el) => set(el, `send_${kind}_to`, hop.to));
  if (kind === "copy" || kind === "distribute")
    return changeStep(plain, hop.from, (el) => set(el, "distribute", yesNo(kind !== "copy")));
  if (kind !== "error") return plain;
  const old = errorHandling(plain, hop.from);
  const texts = { source_step: hop.from, target_step: hop.to, is_enabled: "Y" };
  if (old) return changeAll(plain, errorsPath, (el) => (el === old ? setMany(el, texts) : el));
  return add(
    plain,
    errorsPath,
    make("error", { ...texts, descriptions_valuename: "error", fields_valuename: "error_field" }),
  );
}

const isFilter = (step: Step): boolean => step.type === "FilterRows" || step.type === "JavaFilter";

export const transformation: Dialect = {
  ...kettle,
  kind: "transformation",
  extension: ".ktr",
  paths: {
    steps: "step",
    hops: "order/hop",
    notes: "notepads/notepad",
    parameters: "info/parameters/parameter",
    connections: "connection",
  },
  tags: { ...kettle.tags, x: "GUI/xloc", y: "GUI/yloc" },
  blank: (name) =>
    make("transformation", {
      info: {
        name,
        description: "",
        trans_type: "Normal",
        directory: "/",
        parameters: "",
        log: "",
        size_rowset: 10000,
        unique_connections: "N",
      },
      notepads: "",
      order: "",
      step_error_handling: "",
    }),
  steps: (root) =>
    all(root, "step")
      .filter((el) => get(el, "GUI/draw") !== "N")
      .map((el) => ({
        id: get(el, "name"),
        name: get(el, "name"),
        title: get(el, "name"),
        type: get(el, "type"),
        isOff: false,
        el,
      })),
  hops,
  newStep(type, title, others, model) {
    const blank = make("step", {
      name: "",
      type,
      description: "",
      distribute: "N",
      copies: 1,
      partitioning: { method: "none" },
      GUI: { xloc: 0, yloc: 0, draw: "Y" },
    });
    return set(
      model ?? blank,
      "name",
      uniqueName(
        title,
        others.map((step) => step.name),
      ),
    );
  },
  connect(root, from, to, model) {
    const el = make("hop", { from: from.name, to: to.name, enabled: yesNo(!model?.isOff) });
    const free = isFilter(from)
      ? (["true", "false"] as const).find((side) => !get(from.el, `send_${side}_to`))
      : undefined;
    const kind = model?.kind ?? free ?? "main";
    return setHopKind(add(root, "order/hop", el), { id: "", from: from.id, to: to.id, kind, isOff: false, el }, kind);
  },
  rename(root, step, title, types) {
    const linked = renameInHops(renameInHops(root, "order/hop", step.name, title), errorsPath, step.name, title, [
      "source_step",
      "target_step",
    ]);
    const referring = changeAll(linked, "step", (el) =>
      renameStepReferences(el, types(get(el, "type"))?.options ?? [], step.name, title),
    );
    return changeStep(referring, step.name, (el) => set(el, "name", title));
  },
  forgetHop,
  hopKinds(from, types) {
    const kinds: HopKind[] = isFilter(from)
      ? ["true", "false"]
      : from.type === "SwitchCase"
        ? ["main"]
        : ["copy", "distribute"];
    return types(from.type)?.rejects ? [...kinds, "error"] : kinds;
  },
  setHopKind,
};
