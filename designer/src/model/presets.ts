const textFile = { separator: ",", enclosure: '"', header: "Y", encoding: "UTF-8" };
const beside = "${Internal.Entry.Current.Directory}/";

const script = (name: string, ...functions: string[]) => ({
  "attr/@name": name,
  attr: `//#CTL2\n${functions.join("\n\n")}`,
});
const copy = (heading: string): string => `function integer ${heading} {\n  $out.0.* = $in.0.*;\n  return ALL;\n}`;
const transform = script("transform", copy("transform()"));

/** What a new step starts with, where that is not what an absent tag means. */
export const presets: Record<string, Record<string, string> | undefined> = {
  CsvInput: { ...textFile, buffer_size: "50000" },
  TextFileInput: { ...textFile, format: "mixed", date_format_lenient: "N" },
  TextFileOutput: { ...textFile, "file/name": `${beside}output`, "file/extention": "csv", enclosure_fix_disabled: "N" },
  ExcelInput: { header: "Y", noempty: "Y", spreadsheet_type: "POI" },
  ExcelOutput: { header: "Y", "file/name": `${beside}output`, "file/extention": "xls" },
  TypeExitExcelWriterStep: {
    header: "Y",
    "file/name": `${beside}output`,
    "file/extention": "xlsx",
    "file/sheetname": "Sheet1",
  },
  RowGenerator: { limit: "10" },
  TableOutput: { commit: "1000", use_batch: "Y" },
  InsertUpdate: { commit: "100" },
  Update: { commit: "100" },
  Delete: { commit: "100" },
  MergeRows: { flag_field: "flag" },
  MergeJoin: { join_type: "INNER" },
  SortRows: { directory: "%%java.io.tmpdir%%", sort_size: "1000000" },
  Sequence: { valuename: "number", use_counter: "Y", start_at: "1", increment_by: "1", max_value: "999999999" },
  WriteToLog: { loglevel: "log_level_basic", displayHeader: "Y" },
  ScriptValueMod: {
    compatible: "N",
    "jsScripts/jsScript/jsScript_type": "0",
    "jsScripts/jsScript/jsScript_name": "Script 1",
  },
  TRANS: { specification_method: "filename", "parameters/pass_all_parameters": "Y", wait_until_finished: "Y" },
  JOB: { specification_method: "filename", "parameters/pass_all_parameters": "Y", wait_until_finished: "Y" },
  SHELL: { insertScript: "Y" },
  WRITE_TO_LOG: { loglevel: "Basic" },
  REFORMAT: transform,
  EXT_HASH_JOIN: transform,
  EXT_MERGE_JOIN: transform,
  LOOKUP_JOIN: transform,
  DBJOIN: transform,
  EXT_FILTER: script("filterExpression", "true"),
  NORMALIZER: script("normalize", "function integer count() {\n  return 1;\n}", copy("transform(integer index)")),
  DENORMALIZER: script("denormalize", "function integer append() {\n  return OK;\n}", copy("transform()")),
};
