import { ReactFlowProvider } from "@xyflow/react";
import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Editor } from "../canvas/Editor";
import { Palette } from "../canvas/Palette";
import { t } from "../i18n";
import { dialectOf } from "../model/drawing";
import { baseName } from "../model/paths";
import { close, isDirty, open, refresh, useDocuments } from "../state/documents";
import { attempt, refreshFiles, useMay } from "../state/session";
import { IconButton, Splitter } from "./controls";
import { fileIcons, FileTree, NewDocumentButtons } from "./FileTree";

export function Workbench(): ReactNode {
  const { tabs, active } = useDocuments();
  const mayEdit = useMay("editor");
  const tab = tabs.find(({ path }) => path === active);
  useEffect(() => {
    // A file that has gone stays open, so that it can be saved again.
    const look = (): void => void Promise.allSettled([refreshFiles(), active && refresh(active)]);
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [active]);
  return (
    <div className="workbench">
      <aside className="side">
        <FileTree />
        {tab && mayEdit && <Palette kind={dialectOf(tab.root).kind} />}
      </aside>
      <Splitter name="side-width" edge="left" />
      <main>
        <div className="documents">
          {tabs.map((one) => {
            const Icon = fileIcons[dialectOf(one.root).kind];
            return (
              <div key={one.path} aria-current={one === tab} className={isDirty(one) ? "dirty" : undefined}>
                <button type="button" title={one.path} onClick={() => attempt(open(one.path))}>
                  <Icon size={14} />
                  {baseName(one.path)}
                </button>
                <IconButton
                  icon={X}
                  label={t("Close {0}", baseName(one.path))}
                  onClick={() => attempt(close(one.path))}
                />
              </div>
            );
          })}
        </div>
        {tab ? (
          <ReactFlowProvider key={tab.path}>
            <Editor tab={tab} />
          </ReactFlowProvider>
        ) : (
          <div className="welcome">
            <img src="logo.svg" alt="" width={56} />
            <h1>{t("Open a document, or start a new one")}</h1>
            <p>{t("A transformation moves rows. A job runs transformations and other work in order.")}</p>
            {mayEdit && (
              <div className="buttons">
                <NewDocumentButtons />
              </div>
            )}
          </div>
        )}
      </main>
    </div>
  );
}
