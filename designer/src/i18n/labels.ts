import { labelOf } from "../model/options";
import { t } from "./index";

/** Many options are called as their tags, which run words together. Longer words come before their starts. */
const words = (
  "add after authentication aware body boolean by cc char channel check clone codepage command comments compare condition " +
  "constraints content copy create data date defined delimiter destination direction directory dtd dynamic empty errors error " +
  "escape exclude exists exit fail fields field files file filter fire flag folders folder footer format from ftp header id " +
  "if ignore include intern input in is key level limit lines line local logext log loop mask max message min moved move msg " +
  "multivalued namespace names name new not no nr null number num only order output page paging parent per previous process " +
  "properties proxy put range read replace reset resolve result root rows row scale search seconds separator server set sftp " +
  "size socks source specific split step stream string sub success table target time token to triggers trim type updated url " +
  "use validation valid value variable vars var when wildcard writtent xml xpath xsd xsl zip batch base count subject clones"
).split(" ");
const spellings = new Map(
  Object.entries({
    nr: "number",
    num: "number",
    msg: "message",
    var: "variable",
    vars: "variables",
    resut: "result",
    writtent: "written",
    arg: "argument",
    args: "arguments",
    params: "parameters",
    err: "error",
    dirs: "folders",
    char: "character",
  }),
);

function parts(text: string): string[] | undefined {
  if (!text || words.includes(text)) return text ? [text] : [];
  for (const word of words) {
    const rest = text.startsWith(word) ? parts(text.slice(word.length)) : undefined;
    if (rest) return [word, ...rest];
  }
  return undefined;
}

/** The label of an option, in the user's language. */
export function optionLabel(name: string): string {
  const label = labelOf(name);
  if (t(label) !== label) return t(label);
  const all = label
    .toLowerCase()
    .split(" ")
    .flatMap((word) => parts(word) ?? [word]);
  return labelOf(all.map((word) => spellings.get(word) ?? word).join(" "));
}
