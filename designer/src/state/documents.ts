import { create } from "zustand";
import { address, ApiError, call, type Draft, type Parameters } from "../api";
import { t } from "../i18n";
import type { El } from "../model/xml";
import { confirmed } from "../shell/questions";
import { attempt, notify, refreshFiles } from "./session";

export interface Tab extends Draft {
  /** As on disk; null for changes that were restored after a reload. */
  saved: El | null;
  version: string;
  /** The root after the last edit that changes what runs, which moving a step does not. */
  meaning: El;
  past: El[];
  future: El[];
  selection: string[];
  run?: number;
}

interface Stored {
  active: string;
  tabs: { path: string; version: string; root?: El }[];
}

export const useDocuments = create<{ tabs: Tab[]; active: string }>(() => ({ tabs: [], active: "" }));

export const isDirty = (tab: Tab): boolean => tab.root !== tab.saved;
export const tabAt = (path: string): Tab | undefined => useDocuments.getState().tabs.find((tab) => tab.path === path);
export const draftOf = ({ path, meaning, parameters }: Tab): Draft => ({ path, root: meaning, parameters });

function change(path: string, how: (tab: Tab) => Partial<Tab>): void {
  useDocuments.setState(({ tabs }) => ({
    tabs: tabs.map((tab) => (tab.path === path ? { ...tab, ...how(tab) } : tab)),
  }));
}

const load = (path: string): Promise<{ root: El; version: string }> => call("GET", address("document", { path }));
const newTab = (path: string, root: El, version: string): Tab => ({
  path,
  root,
  saved: root,
  meaning: root,
  version,
  past: [],
  future: [],
  selection: [],
  parameters: {},
});

export async function open(path: string): Promise<void> {
  const loaded = tabAt(path) ? undefined : await load(path);
  useDocuments.setState(({ tabs }) => ({
    active: path,
    tabs: loaded && !tabAt(path) ? [...tabs, newTab(path, loaded.root, loaded.version)] : tabs,
  }));
  location.hash = "";
}

export async function createDocument(path: string, root: El): Promise<void> {
  await call("PUT", "document", { path, root });
  await Promise.all([open(path), refreshFiles()]);
}

/** False if the user keeps it. */
export async function close(path: string): Promise<boolean> {
  const tab = tabAt(path);
  if (tab && isDirty(tab) && !(await confirmed(t("Close {0} and lose its changes?", path), t("Close without saving"))))
    return false;
  useDocuments.setState(({ tabs, active }) => {
    const rest = tabs.filter((other) => other.path !== path);
    return { tabs: rest, active: active === path ? (rest.at(-1)?.path ?? "") : active };
  });
  return true;
}

let lastEdit = { group: "", time: 0 };

/** Edits of one group that follow each other closely, as in typing, are undone together. */
export function edit(path: string, how: (root: El) => El, { group = "", isCosmetic = false } = {}): void {
  const mostSteps = 200;
  change(path, (tab) => {
    const root = how(tab.root);
    if (root === tab.root) return {};
    const continues = group !== "" && group === lastEdit.group && Date.now() - lastEdit.time < 1000;
    lastEdit = { group, time: Date.now() };
    return {
      root,
      meaning: isCosmetic ? tab.meaning : root,
      past: continues ? tab.past : [...tab.past.slice(-mostSteps), tab.root],
      future: [],
    };
  });
}

function travel(path: string, from: "past" | "future", to: "past" | "future"): void {
  lastEdit = { group: "", time: 0 };
  change(path, (tab) => {
    const root = tab[from].at(-1);
    return root ? { root, meaning: root, [from]: tab[from].slice(0, -1), [to]: [...tab[to], tab.root] } : {};
  });
}

export function undo(path: string): void {
  travel(path, "past", "future");
}

export function redo(path: string): void {
  travel(path, "future", "past");
}

export function select(path: string, selection: string[]): void {
  change(path, () => ({ selection }));
}

export function noteRun(path: string, run: number, parameters: Parameters): void {
  change(path, () => ({ run, parameters }));
}

/** False if the user would rather keep a change that somebody else made. */
export async function save(path: string): Promise<boolean> {
  const tab = tabAt(path);
  if (!tab || !isDirty(tab)) return true;
  const write = async (version: string): Promise<boolean> => {
    const reply = await call<{ version: string }>("PUT", "document", { path, root: tab.root, version });
    change(path, () => ({ saved: tab.root, version: reply.version }));
    return true;
  };
  try {
    return await write(tab.version);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 409) throw error;
    if (
      !(await confirmed(
        t("{0} has changed on disk since you opened it. Replace that change with yours?", path),
        t("Replace"),
      ))
    )
      return false;
    return write((await load(path).catch(() => ({ version: "" }))).version);
  }
}

/** Takes up changes on disk, unless there are changes here too. */
export async function refresh(path: string): Promise<void> {
  const { root, version } = await load(path);
  change(path, (tab) => (isDirty(tab) || tab.version === version ? {} : newTab(path, root, version)));
}

/** Opens the tabs of last time with their unsaved changes, and keeps them from now on. Returns how to stop that. */
export function keepTabs(folder: string): () => void {
  const key = `samovar.tabs.${folder}`;
  const stored = JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? '{"tabs":[]}') as Stored;
  const restore = async (): Promise<void> => {
    const loaded = await Promise.allSettled(
      stored.tabs.map(async ({ path, root, version }) =>
        root
          ? { ...newTab(path, root, version), saved: null }
          : load(path).then((file) => newTab(path, file.root, file.version)),
      ),
    );
    const tabs = loaded.flatMap((result) =>
      result.status === "fulfilled" && !tabAt(result.value.path) ? [result.value] : [],
    );
    useDocuments.setState((now) => ({
      tabs: [...tabs, ...now.tabs],
      active:
        now.active || (tabAt(stored.active) ?? tabs.find((tab) => tab.path === stored.active) ?? tabs[0])?.path || "",
    }));
    isRestored = true;
  };
  let isRestored = false;
  const store = (): void => {
    if (!isRestored) return;
    const { tabs, active } = useDocuments.getState();
    const text = JSON.stringify({
      active,
      tabs: tabs.map((tab) => ({ path: tab.path, version: tab.version, root: isDirty(tab) ? tab.root : undefined })),
    });
    try {
      // The first is this browser tab's own. The second outlives it.
      for (const storage of [sessionStorage, localStorage]) storage.setItem(key, text);
    } catch {
      notify(t("The browser has no room for unsaved changes. Save them before you leave."));
    }
  };
  attempt(restore());
  let timer = 0;
  const unsubscribe = useDocuments.subscribe(() => {
    clearTimeout(timer);
    timer = window.setTimeout(store, 1000);
  });
  addEventListener("pagehide", store);
  return () => {
    unsubscribe();
    removeEventListener("pagehide", store);
  };
}
