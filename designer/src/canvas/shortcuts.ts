import { useEffect } from "react";
import { dialectOf, drawingOf, excerpt, paste, remove } from "../model/drawing";
import type { El } from "../model/xml";
import { edit, redo, save, select, tabAt, undo } from "../state/documents";
import { attempt, typesOf } from "../state/session";
import { connect } from "./actions";

const clipboardMark = "samovar-steps:";

const isInText = ({ target }: Event): boolean =>
  target instanceof Element && !!target.closest("input, textarea, select, [contenteditable], dialog");

export function removeSelection(path: string): void {
  edit(path, (root) => remove(root, tabAt(path)?.selection ?? []));
  select(path, []);
}

function pasteSteps(path: string, source: El): void {
  const root = tabAt(path)?.root;
  if (root?.name !== source.name) return;
  const [changed, ids] = paste(root, source, typesOf(dialectOf(root).kind));
  edit(path, () => changed);
  select(path, ids);
}

/** docs/designer.md lists them. */
export function useShortcuts(path: string, mayEdit: boolean, run: () => void): void {
  useEffect(() => {
    const abort = new AbortController();
    const on = <K extends keyof WindowEventMap>(name: K, listener: (event: WindowEventMap[K]) => void): void => {
      addEventListener(name, listener, { signal: abort.signal });
    };
    on("keydown", (event) => {
      const tab = tabAt(path);
      if (!tab || event.isComposing || document.querySelector("dialog[open]")) return;
      const { steps, notes } = drawingOf(tab.root);
      const anywhere = { "Mod+s": () => attempt(save(path)), "Mod+enter": run, f9: run };
      const onCanvas = {
        "Mod+z": () => undo(path),
        "Mod+Shift+z": () => redo(path),
        "Mod+y": () => redo(path),
        "Mod+a": () =>
          select(
            path,
            [...steps, ...notes].map(({ id }) => id),
          ),
        "Mod+d": () => pasteSteps(path, excerpt(tab.root, tab.selection)),
        delete: () => removeSelection(path),
        backspace: () => removeSelection(path),
        h: () => connect(path, tab.selection[0] ?? "", tab.selection[1] ?? ""),
        "/": () => document.getElementById("step-search")?.focus(),
      };
      const actions: Record<string, (() => void) | undefined> = {
        ...anywhere,
        ...(mayEdit && !isInText(event) && onCanvas),
      };
      const action =
        actions[
          (event.ctrlKey || event.metaKey ? (event.shiftKey ? "Mod+Shift+" : "Mod+") : "") + event.key.toLowerCase()
        ];
      if (action) event.preventDefault();
      action?.();
    });
    const copy = (event: ClipboardEvent): void => {
      const tab = tabAt(path);
      if (!tab?.selection.length || isInText(event) || getSelection()?.toString()) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", clipboardMark + JSON.stringify(excerpt(tab.root, tab.selection)));
      if (event.type === "cut" && mayEdit) removeSelection(path);
    };
    on("copy", copy);
    on("cut", copy);
    on("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain");
      if (mayEdit && !isInText(event) && text?.startsWith(clipboardMark))
        pasteSteps(path, JSON.parse(text.slice(clipboardMark.length)) as El);
    });
    return () => abort.abort();
  }, [path, mayEdit, run]);
}
