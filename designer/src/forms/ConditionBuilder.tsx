import { Brackets, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Option } from "../api";
import { t } from "../i18n";
import { kettleType } from "../model/reading";
import { all, type El, get, isYes, make, same, set, setAll, setMany, yesNo } from "../model/xml";
import { Button, IconButton, Select, TextInput } from "../shell/controls";
import { useSurroundings } from "./context";

const partsPath = "conditions/condition";
const blank = (): El => make("condition", { negated: "N", leftvalue: "", function: "=", rightvalue: "" });
const grouped = (parts: El[]): El => setAll(make("condition", { negated: "N" }), partsPath, parts);
const linked = (el: El): El => set(el, "operator", "AND");

interface Props {
  el: El;
  options: readonly Option[];
  onChange: (el: El) => void;
}

const wordsOf = (options: readonly Option[], tag: string): string[] =>
  options.find(({ tags }) => tags[0] === tag)?.choices?.map(([word]) => word) ?? [];

/** `[name]` on the right is another field. Anything else is a value of the left field's type. */
function Comparison({ el, options, onChange }: Props): ReactNode {
  const { fields } = useSurroundings();
  const test = get(el, "function");
  const right = get(el, "rightvalue") ? `[${get(el, "rightvalue")}]` : get(el, "value/text");
  const withRight = (from: El, text: string): El => {
    const other = fields.find(({ name }) => `[${name}]` === text);
    if (other) return set(setAll(from, "value", []), "rightvalue", other.name);
    const left = fields.find(({ name }) => same(name, get(from, "leftvalue")));
    const type = /REGEXP|LIST|CONTAINS|WITH|LIKE/.test(get(from, "function"))
      ? "String"
      : kettleType(left?.type ?? "string");
    const mask =
      get(from, "value/type") === type ? get(from, "value/mask") : /Date|Timestamp/.test(type) ? "yyyy-MM-dd" : "";
    return setAll(set(from, "rightvalue", ""), "value", [
      make("value", { name: "constant", type, text, length: -1, precision: -1, isnull: yesNo(text === ""), mask }),
    ]);
  };
  return (
    <>
      <TextInput
        aria-label={t("Field")}
        placeholder={t("Field")}
        suggestions={fields.map(({ name }) => name)}
        value={get(el, "leftvalue")}
        onChange={(text) => onChange(withRight(set(el, "leftvalue", text), right))}
      />
      <Select
        aria-label={t("Comparison")}
        choices={wordsOf(options, "function")}
        value={test || "="}
        onChange={(word) => onChange(withRight(set(el, "function", word), right))}
      />
      {!/NULL|TRUE/.test(test) && (
        <TextInput
          aria-label={t("Value")}
          placeholder={get(el, "value/mask") || t("Value or [field]")}
          suggestions={fields.map(({ name }) => `[${name}]`)}
          value={right}
          onChange={(text) => onChange(withRight(el, text))}
        />
      )}
    </>
  );
}

function Negation({ el, onChange }: Omit<Props, "options">): ReactNode {
  const isNegated = isYes(get(el, "negated"));
  return (
    <Button className="toggle" aria-pressed={isNegated} onClick={() => onChange(set(el, "negated", yesNo(!isNegated)))}>
      {t("NOT")}
    </Button>
  );
}

export function ConditionBuilder({ el, options, onChange }: Props): ReactNode {
  const isGroup = all(el, partsPath).length > 0;
  const parts = isGroup ? all(el, partsPath) : [el];
  const change = (changed: El[]): void => {
    const [only = blank()] = changed;
    if (changed.length === 0 || (!isGroup && changed.length === 1))
      onChange(set(only, "operator", get(el, "operator")));
    else
      onChange(isGroup ? setAll(el, partsPath, changed) : setMany(grouped(changed), { operator: get(el, "operator") }));
  };
  return (
    <div className="condition">
      {parts.map((part, index) => {
        const inner = { el: part, options, onChange: (changed: El): void => change(parts.with(index, changed)) };
        return (
          <div key={index} className="part">
            {index > 0 && (
              <Select
                className="link"
                aria-label={t("Link")}
                choices={wordsOf(options, "operator").filter((word) => word !== "-")}
                value={get(part, "operator")}
                onChange={(word) => inner.onChange(set(part, "operator", word))}
              />
            )}
            <div>
              <Negation {...inner} />
              {all(part, partsPath).length > 0 ? <ConditionBuilder {...inner} /> : <Comparison {...inner} />}
              <IconButton icon={X} label={t("Remove")} onClick={() => change(parts.toSpliced(index, 1))} />
            </div>
          </div>
        );
      })}
      <div className="buttons">
        <Button className="quiet" icon={Plus} onClick={() => change([...parts, linked(blank())])}>
          {t("Condition")}
        </Button>
        <Button className="quiet" icon={Brackets} onClick={() => change([...parts, linked(grouped([blank()]))])}>
          {t("Brackets")}
        </Button>
        {isGroup && <Negation el={el} onChange={onChange} />}
      </div>
    </div>
  );
}
