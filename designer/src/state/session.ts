import { create } from "zustand";
import { call, type Kind, type Role, type StepType, tokenKey } from "../api";
import type { Types } from "../model/dialect";

export interface Account {
  name: string;
  role: Role;
  folder: string;
  spark: boolean;
}

export interface FileEntry {
  path: string;
  kind: Kind | "folder" | "file";
}

interface Session {
  /** Undefined until the server has answered. */
  account: Account | null | undefined;
  types: Record<Kind, StepType[]>;
  files: FileEntry[];
  notice: string;
}

export const useSession = create<Session>(() => ({
  account: undefined,
  types: { transformation: [], job: [], graph: [] },
  files: [],
  notice: "",
}));

export const roles: Role[] = ["viewer", "operator", "editor", "admin"];
export const useMay = (role: Role): boolean =>
  useSession(({ account }) => !!account && roles.indexOf(account.role) >= roles.indexOf(role));

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export function notify(notice: string): void {
  useSession.setState({ notice });
}

/** For work that nobody waits for: its failure is shown. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    notify(messageOf(error));
  });
}

const byId = new WeakMap<StepType[], Map<string, StepType>>();

export function typesOf(kind: Kind): Types {
  const list = useSession.getState().types[kind];
  const known = byId.get(list) ?? new Map(list.flatMap((type) => type.ids.map((id) => [id.toLowerCase(), type])));
  byId.set(list, known);
  return (id) => known.get(id.toLowerCase());
}

export const isDocument = ({ kind }: FileEntry): boolean => kind !== "folder" && kind !== "file";

export async function refreshFiles(): Promise<void> {
  useSession.setState({ files: await call<FileEntry[]>("GET", "files") });
}

export async function enter(credentials?: object): Promise<void> {
  if (credentials)
    localStorage.setItem(tokenKey, (await call<{ token: string }>("POST", "session", credentials)).token);
  const [account, types] = await Promise.all([
    call<Account>("GET", "session"),
    call<Session["types"]>("GET", "types"),
    refreshFiles(),
  ]);
  useSession.setState({ account, types, notice: "" });
}

export async function leave(): Promise<void> {
  await call("DELETE", "session");
  localStorage.removeItem(tokenKey);
  useSession.setState({ account: null });
}

addEventListener("signed-out", () => {
  useSession.setState({ account: null });
});
