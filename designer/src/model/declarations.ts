import type { Option } from "../api";
import { t } from "../i18n";
import { all, type El, get, make, type Shape, uniqueName } from "./xml";

/** What a graph declares for its nodes to use by id. */
export type Declared = "Metadata" | "LookupTable" | "Sequence";

const option = (name: string, doc: string, more: Partial<Option> = {}): Option => ({
  name,
  doc,
  kind: "text",
  tags: [name],
  ...more,
});
const required = { required: true } as const;

/** The attributes of each type of lookup table and of sequence. */
export function declaredTypes(tag: Declared): Record<string, Option[]> {
  const numbers = [
    option("start", t("The first value."), { kind: "integer" }),
    option("step", t("What is added for each next one."), { kind: "integer", default: "1" }),
  ];
  if (tag === "Sequence")
    return {
      PRIMITIVE_SEQUENCE: numbers,
      SIMPLE_SEQUENCE: [
        ...numbers,
        option("fileURL", t("File that keeps the next value from run to run."), { kind: "path", ...required }),
        option("cached", t("How many values are reserved at a time."), { kind: "integer", default: "1" }),
      ],
    };
  const metadata = option("metadata", t("The fields of its records."), required);
  const source = [
    option("fileURL", t("File with its records."), { kind: "path" }),
    option("charset", t("Its encoding."), { default: "ISO-8859-1" }),
    option("data", t("The records themselves instead, as they would stand in that file.")),
  ];
  const fields = { kind: "field", ...required } as const;
  return {
    simpleLookup: [
      metadata,
      option("key", t("Fields to search by, between semicolons."), fields),
      option("keyDuplicates", t("Finds every record with the key, not just the last."), { kind: "flag" }),
      ...source,
    ],
    rangeLookup: [
      metadata,
      option("startFields", t("Fields where the intervals start, between semicolons."), fields),
      option("endFields", t("Fields where they end."), fields),
      option("startInclude", t("true or false for each interval, between semicolons."), { default: "true" }),
      option("endInclude", t("true or false for each interval, between semicolons."), { default: "false" }),
      ...source,
    ],
    dbLookup: [
      metadata,
      option("dbConnection", t("Id of the database connection."), required),
      option("sqlQuery", t("A query with a ? for each part of the key."), required),
    ],
  };
}

/** The attribute that names a file with all the others. */
export const fileAttribute: Record<Declared, string> = {
  Metadata: "@fileURL",
  LookupTable: "@lookupConfig",
  Sequence: "@seqConfig",
};

export const declarations = (root: El, tag: Declared): El[] => all(root, `Global/${tag}`);

export const nameOf = (el: El): string => get(el, "@name") || get(el, "Record/@name") || get(el, "@id");

/** Ids and names, for a list to choose from. */
export const choicesOf = (root: El, tag: Declared): (readonly [string, string])[] =>
  declarations(root, tag).map((el) => [get(el, "@id"), nameOf(el)]);

export const blankField = make("Field", { "@name": "field", "@type": "string" });

export function blankMetadata(root: El, fields: El[], separator = ","): El {
  const id = freeId(root, "Metadata");
  const layout = { "@name": id, "@type": "delimited", "@fieldDelimiter": separator, "@recordDelimiter": "\\n" };
  return { name: "Metadata", attributes: { id }, children: [{ ...make("Record", layout), children: fields }] };
}

function freeId(root: El, tag: Declared): string {
  const taken = declarations(root, tag).map((el) => get(el, "@id"));
  return uniqueName(tag, taken, "");
}

export function blankDeclaration(root: El, tag: Declared): El {
  if (tag === "Metadata") return blankMetadata(root, [blankField]);
  const id = freeId(root, tag);
  const own: Shape =
    tag === "Sequence"
      ? { "@start": 1 }
      : { "@metadata": choicesOf(root, "Metadata").at(-1)?.[0] ?? "", "@charset": "UTF-8" };
  return make(tag, { "@id": id, "@name": id, "@type": Object.keys(declaredTypes(tag))[0] ?? "", ...own });
}
