import { type Completion, completeFromList } from "@codemirror/autocomplete";
import { java } from "@codemirror/lang-java";
import { javascript } from "@codemirror/lang-javascript";
import { sql } from "@codemirror/lang-sql";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import { type ReactNode, useEffect, useRef } from "react";
import type { Language } from "../model/options";
import { type FormContext, useSurroundings } from "./context";

// CTL is close enough to Java for its colours.
const grammars: Record<Language, () => Extension> = {
  sql: () => sql({ upperCaseKeywords: true }),
  javascript,
  java,
  ctl: java,
  text: () => EditorView.lineWrapping,
};

const commonFunctions: Partial<Record<Language, string>> = {
  javascript:
    "ltrim rtrim trim lpad rpad upper lower initCap substr replace indexOf getDigitsOnly removeCRLF isEmpty isNum isDate " +
    "str2num num2str str2date date2str dateAdd dateDiff truncDate year month quarter week getDayNumber decode " +
    "getVariable setVariable writeToLog putRow trans_Status SKIP_TRANSFORMATION ERROR_TRANSFORMATION CONTINUE_TRANSFORMATION",
  ctl:
    "trim upperCase lowerCase substring left right replace split concat indexOf length isBlank isnull nvl iif matches " +
    "str2integer str2long str2double str2decimal str2date num2str date2str dateAdd dateDiff today round abs min max " +
    "append containsKey getKeys copyByName lookup sequence printLog raiseError function ALL OK SKIP STOP",
};

function completionsFor(language: Language, { fields, tables }: FormContext): Completion[] {
  const named = fields.flatMap(({ name, type }) =>
    (language === "ctl" ? [`$in.0.${name}`, `$out.0.${name}`] : [name]).map((label) => ({
      label,
      detail: type,
      type: "property",
    })),
  );
  const words = language === "sql" ? tables : (commonFunctions[language]?.split(" ") ?? []);
  return [...named, ...words.map((label) => ({ label, type: language === "sql" ? "class" : "function" }))];
}

export function CodeEditor({
  label,
  language,
  value,
  onChange,
}: {
  label: string;
  language: Language;
  value: string;
  onChange: (text: string) => void;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const context = useSurroundings();
  const latest = useRef({ value, onChange, context });
  useEffect(() => {
    latest.current = { value, onChange, context };
    const text = value.replace(/\r\n?/g, "\n");
    const shown = view.current?.state.doc;
    if (shown && shown.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: shown.length, insert: text }, userEvent: "outside" });
  });
  useEffect(() => {
    const complete: ReturnType<typeof completeFromList> = (place) =>
      completeFromList(completionsFor(language, latest.current.context))(place);
    const editor = new EditorView({
      doc: latest.current.value,
      extensions: [
        basicSetup,
        grammars[language](),
        syntaxHighlighting(classHighlighter),
        EditorState.languageData.of(() => [{ autocomplete: complete }]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (!docChanged || transactions.some((one) => one.isUserEvent("outside"))) return;
          latest.current.onChange(
            state.doc.sliceString(0, undefined, latest.current.value.includes("\r\n") ? "\r\n" : "\n"),
          );
        }),
      ],
    });
    box.current?.append(editor.dom);
    view.current = editor;
    return () => editor.destroy();
  }, [label, language]);
  return <div className="code" ref={box} />;
}
