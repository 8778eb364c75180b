import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";
import type { LogLine } from "../api";
import { t, timeText } from "../i18n";

interface Props {
  lines: LogLine[];
  /** What goes to the step that a line is about, if it is about one. */
  jumpOf?: (line: LogLine) => (() => void) | undefined;
}

export function LogView({ lines, jumpOf }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => box.current,
    estimateSize: () => 20,
    overscan: 20,
  });
  const height = list.getTotalSize();
  useEffect(() => {
    if (follows.current) box.current?.scrollTo({ top: height });
  }, [height]);
  return (
    <div
      className="log"
      role="log"
      tabIndex={0}
      ref={box}
      onScroll={({ currentTarget: view }) =>
        (follows.current = view.scrollTop + view.clientHeight > view.scrollHeight - 60)
      }
    >
      {lines.length === 0 && <p className="empty">{t("Nothing was logged.")}</p>}
      <div style={{ height }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const line = lines[index];
          if (!line) return null;
          const [[time, level, subject, text], jump] = [line, jumpOf?.(line)];
          return (
            <div key={index} className={level} data-index={index} ref={list.measureElement} style={{ top: start }}>
              <time title={timeText(time)}>{timeText(time).slice(-8)}</time>
              {jump ? (
                <button type="button" className="link" onClick={jump}>
                  {subject}
                </button>
              ) : (
                <b>{subject}</b>
              )}
              <span>{text}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
