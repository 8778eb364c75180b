import {
  ChevronDown,
  ChevronRight,
  File,
  FolderPlus,
  type LucideIcon,
  Network,
  Pencil,
  Plus,
  Share2,
  Trash2,
  Workflow,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { address, call } from "../api";
import { t } from "../i18n";
import type { Dialect } from "../model/dialect";
import { dialects } from "../model/drawing";
import { baseName, folderOf, joinPath, stemOf } from "../model/paths";
import { close, createDocument, open, useDocuments } from "../state/documents";
import { attempt, type FileEntry, isDocument, refreshFiles, useMay, useSession } from "../state/session";
import { Button, IconButton, TextInput } from "./controls";
import { askText, confirmed } from "./questions";

export const fileType = "application/x-samovar-file";
export const fileIcons: Record<FileEntry["kind"], LucideIcon> = {
  transformation: Workflow,
  job: Network,
  graph: Share2,
  file: File,
  folder: ChevronRight,
};
const newLabel = ({ kind }: Dialect): string =>
  ({ transformation: t("New transformation"), job: t("New job"), graph: t("New Clover graph") })[kind];

export function NewDocumentButtons({ onChoose }: { onChoose?: () => void }): ReactNode {
  const ask = (dialect: Dialect): void => {
    onChoose?.();
    askText({
      title: newLabel(dialect),
      label: t("Name"),
      button: t("Create"),
      initial: joinPath(folderOf(useDocuments.getState().active), ""),
      take(name) {
        const path = name.toLowerCase().endsWith(dialect.extension) ? name : name + dialect.extension;
        return createDocument(path, dialect.blank(stemOf(path)));
      },
    });
  };
  return dialects.map((dialect) => (
    <Button key={dialect.kind} icon={fileIcons[dialect.kind]} onClick={() => ask(dialect)}>
      {newLabel(dialect)}
    </Button>
  ));
}

async function closeBelow(path: string): Promise<boolean> {
  for (const tab of useDocuments.getState().tabs) {
    if ((tab.path === path || tab.path.startsWith(`${path}/`)) && !(await close(tab.path))) return false;
  }
  return true;
}

async function rename(path: string): Promise<void> {
  if (await closeBelow(path))
    askText({
      title: t("Rename"),
      label: t("Name"),
      button: t("Rename"),
      initial: path,
      take: (to) => call("POST", "files/move", { path, to }).then(refreshFiles),
    });
}

async function discard(path: string): Promise<void> {
  if (!(await confirmed(t("Move {0} to the folder .trash?", path), t("Delete"))) || !(await closeBelow(path))) return;
  await call("DELETE", address("files", { path })).then(refreshFiles);
}

const collator = new Intl.Collator(undefined, { numeric: true });

export function FileTree(): ReactNode {
  const mostMatches = 300;
  const files = useSession((state) => state.files);
  const active = useDocuments((state) => state.active);
  const mayEdit = useMay("editor");
  const [search, setSearch] = useState("");
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [hasMenu, setMenu] = useState(false);
  const isOpen = (path: string): boolean => toggled[path] ?? active.startsWith(`${path}/`);
  const below = (folder: string): FileEntry[] =>
    files
      .filter(({ path }) => folderOf(path) === folder)
      .sort((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder") || collator.compare(a.path, b.path))
      .flatMap((file) => (file.kind === "folder" && isOpen(file.path) ? [file, ...below(file.path)] : [file]));
  const shown = search
    ? files
        .filter(({ path, kind }) => kind !== "folder" && path.toLowerCase().includes(search.toLowerCase()))
        .slice(0, mostMatches)
    : below("");
  const addFolder = (): void => {
    setMenu(false);
    askText({
      title: t("New folder"),
      label: t("Name"),
      button: t("Create"),
      take: (path) => call("POST", "folders", { path }).then(refreshFiles),
    });
  };
  return (
    <section className="files" aria-label={t("Files")}>
      <header>
        <TextInput
          type="search"
          placeholder={t("Search files")}
          aria-label={t("Search files")}
          value={search}
          onChange={setSearch}
        />
        {mayEdit && (
          <IconButton icon={Plus} label={t("New")} aria-expanded={hasMenu} onClick={() => setMenu(!hasMenu)} />
        )}
      </header>
      {hasMenu && (
        <div className="menu">
          <NewDocumentButtons onChoose={() => setMenu(false)} />
          <Button icon={FolderPlus} onClick={addFolder}>
            {t("New folder")}
          </Button>
        </div>
      )}
      <ul>
        {shown.map((file) => {
          const { path, kind } = file;
          const Icon = kind === "folder" && isOpen(path) ? ChevronDown : fileIcons[kind];
          return (
            <li
              key={path}
              className={kind}
              aria-current={path === active}
              style={{ paddingLeft: search ? 0 : 14 * (path.split("/").length - 1) }}
            >
              <button
                type="button"
                title={path}
                aria-expanded={kind === "folder" ? isOpen(path) : undefined}
                draggable={kind !== "folder"}
                onDragStart={(event) => event.dataTransfer.setData(fileType, path)}
                onClick={() => {
                  if (isDocument(file)) attempt(open(path));
                  else setToggled({ ...toggled, [path]: !isOpen(path) });
                }}
              >
                <Icon size={15} />
                <span>{search ? path : baseName(path)}</span>
              </button>
              {mayEdit && <IconButton icon={Pencil} label={t("Rename")} onClick={() => attempt(rename(path))} />}
              {mayEdit && <IconButton icon={Trash2} label={t("Delete")} onClick={() => attempt(discard(path))} />}
            </li>
          );
        })}
      </ul>
      {shown.length === 0 && <p className="empty">{t("No files.")}</p>}
    </section>
  );
}
