import * as icon from "lucide-react";
import { labelOf } from "./options";

export const categories = [
  "Input",
  "Output",
  "Database",
  "Transform",
  "Flow",
  "Join",
  "Group",
  "Script",
  "Files",
  "Network",
  "Job",
  "Check",
  "Other",
] as const;
export type Category = (typeof categories)[number];

export interface Look {
  title: string;
  category: Category;
  icon: icon.LucideIcon;
}

/** By category and icon: a type's id, and its title where that is not the id in words. The common ones come first. */
const table: [Category, icon.LucideIcon, string][] = [
  [
    "Input",
    icon.FileText,
    "CsvInput:CSV input,TextFileInput,FixedInput:Fixed-width input,DATA_READER,DELIMITED_DATA_READER,FIXLEN_DATA_READER:Fixed-length data reader,MULTI_LEVEL_READER,LoadFileInput:Load file content,PropertyInput,ParallelGzipCsvInput:Gzip CSV input",
  ],
  [
    "Input",
    icon.FileSpreadsheet,
    "ExcelInput,XLS_READER:XLS reader,SPREADSHEET_READER,XBaseInput:dBase input,DBF_DATA_READER:DBF reader",
  ],
  ["Input", icon.Braces, "JsonInput,YamlInput:YAML input,JSON_READER,JSON_EXTRACT"],
  [
    "Input",
    icon.CodeXml,
    "getXMLData:Get XML data,XMLInputStream:XML stream input,XML_EXTRACT,XML_XPATH_READER:XPath reader,XML_READER",
  ],
  ["Input", icon.Grid3x3, "DataGrid,RowGenerator:Generate rows,DATA_GENERATOR,Injector"],
  ["Input", icon.Dices, "RandomValue,RandomCCNumberGenerator:Random card number"],
  ["Input", icon.Info, "SystemInfo,StepMetastructure:Stream structure,StepsMetrics:Step metrics"],
  ["Input", icon.Box, "CubeInput,CLOVER_READER,ParquetInput"],
  [
    "Output",
    icon.FileOutput,
    "TextFileOutput,DATA_WRITER,DELIMITED_DATA_WRITER,FIXLEN_DATA_WRITER:Fixed-length data writer,STRUCTURE_WRITER,TEXT_TABLE_WRITER,PropertyOutput,SQLFileOutput:SQL file output",
  ],
  [
    "Output",
    icon.FileSpreadsheet,
    "TypeExitExcelWriterStep:Excel writer,ExcelOutput,XLS_WRITER:XLS writer,SPREADSHEET_WRITER",
  ],
  ["Output", icon.Braces, "JsonOutput,JSON_WRITER"],
  ["Output", icon.CodeXml, "XMLOutput:XML output,XML_WRITER,EXT_XML_WRITER"],
  ["Output", icon.Box, "CubeOutput,CLOVER_WRITER,ParquetOutput"],
  ["Output", icon.Trash2, "TRASH"],
  ["Database", icon.Database, "TableInput,DB_INPUT_TABLE:Table input,DynamicSQLRow:Dynamic SQL row,GetTableNames"],
  [
    "Database",
    icon.DatabaseZap,
    "TableOutput,DB_OUTPUT_TABLE:Table output,PGBulkLoader:PostgreSQL bulk loader,MySQLBulkLoader:MySQL bulk loader,OraBulkLoader:Oracle bulk loader",
  ],
  [
    "Database",
    icon.RefreshCw,
    "InsertUpdate:Insert or update,Update,SynchronizeAfterMerge,DimensionLookup,CombinationLookup",
  ],
  ["Database", icon.Eraser, "Delete,TRUNCATE_TABLES"],
  [
    "Database",
    icon.Search,
    "DBLookup:Database lookup,DBJoin:Database join,DBJOIN:Database join,TableExists,ColumnExists,TableCompare,TABLE_EXISTS,COLUMNS_EXIST,EVAL_TABLE_CONTENT:Evaluate table content,CHECK_DB_CONNECTIONS:Check connections,WAIT_FOR_SQL",
  ],
  [
    "Database",
    icon.Terminal,
    "ExecSQL:Execute SQL,SQL:Execute SQL,DB_EXECUTE:Execute SQL,ExecSQLRow:Execute SQL from rows,DBProc:Call procedure",
  ],
  ["Transform", icon.Columns3, "SelectValues,REFORMAT"],
  ["Transform", icon.ArrowDownAZ, "SortRows,EXT_SORT:Sort,SORT:Sort in memory,FAST_SORT"],
  ["Transform", icon.Calculator, "Calculator,NumberRange"],
  ["Transform", icon.Pin, "Constant:Add constants,SetValueConstant:Set to a constant,SetValueField:Set to a field"],
  ["Transform", icon.ListOrdered, "Sequence:Add sequence,FieldsChangeSequence:Number within groups"],
  ["Transform", icon.Replace, "ValueMapper,ReplaceString:Replace in string,IfNull:If null,NullIf"],
  ["Transform", icon.Type, "StringOperations,ConcatFields:Concatenate fields,KEY_GEN:Key generator"],
  ["Transform", icon.Scissors, "StringCut,FieldSplitter:Split field,SplitFieldToRows3:Split field to rows"],
  ["Transform", icon.Regex, "RegexEval:Regular expression"],
  [
    "Transform",
    icon.Fingerprint,
    "Unique:Unique rows,UniqueRowsByHashSet:Unique rows by hash,DEDUP:Unique rows,CheckSum:Checksum",
  ],
  ["Transform", icon.Rows3, "Normaliser,Denormaliser,Flattener,NORMALIZER,DENORMALIZER,ClosureGenerator"],
  ["Transform", icon.CodeXml, "AddXML:Add XML,XMLJoin:XML join,XSLT:XSLT,TypeExitEdi2XmlStep:EDIFACT to XML"],
  ["Transform", icon.KeyRound, "SymmetricCryptoTrans:Encrypt or decrypt,SecretKeyGenerator"],
  ["Flow", icon.Filter, "FilterRows,EXT_FILTER:Filter,FILTER:Simple filter,JavaFilter,SampleRows,ReservoirSampling"],
  ["Flow", icon.Split, "SwitchCase:Switch or case,PARTITION"],
  ["Flow", icon.Circle, "Dummy"],
  ["Flow", icon.Copy, "CloneRow,SIMPLE_COPY"],
  ["Flow", icon.ListPlus, "Append:Append streams,PrioritizeStreams,CONCATENATE,SIMPLE_GATHER"],
  ["Flow", icon.Hourglass, "Delay,DELAY:Wait,PACEMAKER,BlockingStep,BlockUntilStepsFinish"],
  ["Flow", icon.Flag, "DetectLastRow,DetectEmptyStream"],
  ["Job", icon.Play, "SPECIAL:Start"],
  [
    "Job",
    icon.Workflow,
    "TRANS:Transformation,TransExecutor:Run transformation,Mapping,SimpleMapping,MappingInput,MappingOutput,SingleThreader,MetaInject:Metadata injection,RUN_GRAPH",
  ],
  ["Job", icon.Network, "JOB,JobExecutor:Run job"],
  ["Job", icon.CircleCheck, "SUCCESS"],
  ["Job", icon.OctagonX, "ABORT,Abort"],
  ["Job", icon.ScrollText, "WRITE_TO_LOG,WriteToLog,MSGBOX_INFO:Message"],
  ["Job", icon.Variable, "GetVariable:Get variables,SetVariable:Set variables,SET_VARIABLES"],
  ["Job", icon.ArrowRightLeft, "RowsToResult,RowsFromResult,FilesToResult,FilesFromResult"],
  [
    "Join",
    icon.Merge,
    "MergeJoin,MultiwayMergeJoin,SortedMerge,JoinRows:Cartesian join,MERGE,EXT_MERGE_JOIN:Merge join,EXT_HASH_JOIN:Hash join,APROX_MERGE_JOIN:Approximate join",
  ],
  ["Join", icon.Search, "StreamLookup,FuzzyMatch,LOOKUP_JOIN,LOOKUP_TABLE_READER_WRITER:Lookup table"],
  ["Join", icon.GitCompare, "MergeRows:Merge rows (diff),DATA_INTERSECTION"],
  ["Group", icon.Sigma, "MemoryGroupBy,GroupBy,AGGREGATE,ROLLUP,AnalyticQuery,UnivariateStats:Statistics"],
  [
    "Script",
    icon.Code,
    "ScriptValueMod:JavaScript,EVAL:JavaScript,Janino:Java expression,UserDefinedJavaClass:Java class",
  ],
  ["Script", icon.SquareFunction, "Formula"],
  ["Script", icon.Terminal, "SHELL,ExecProcess:Run command,SYS_EXECUTE:Run command"],
  ["Check", icon.Scale, "SIMPLE_EVAL:Simple evaluation"],
];

/** For all other types, by the words in their ids. */
const rules: [RegExp, Category, icon.LucideIcon][] = [
  [/valid|check/i, "Check", icon.ShieldCheck],
  [/mail|pop/i, "Network", icon.Mail],
  [/ftp|ssh/i, "Network", icon.CloudUpload],
  [/http|rest|web|ping|telnet|ldap|jms|syslog/i, "Network", icon.Globe],
  [/sql|oracle|db2|informix|table/i, "Database", icon.Database],
  [/zip/i, "Files", icon.FileArchive],
  [/folder/i, "Files", icon.Folder],
  [/file|dos_unix/i, "Files", icon.Files],
  [/join/i, "Join", icon.Merge],
  [/input|reader/i, "Input", icon.FileText],
  [/output|writer/i, "Output", icon.FileOutput],
  [/xml/i, "Check", icon.CodeXml],
];

const inWords = (id: string): string =>
  labelOf(id).replace(/\b(s?ftps?|ssh|ldap|jms|dtd|db2?|pgp)\b/gi, (word) => word.toUpperCase());

const known = new Map(
  table.flatMap(([category, picture, items]) =>
    items.split(",").map((item): [string, Look] => {
      const [id = "", title = inWords(id)] = item.split(":");
      return [id, { title, category, icon: picture }];
    }),
  ),
);
const order = [...known.keys()];

export const rankOf = (id: string): number => (known.has(id) ? order.indexOf(id) : order.length);

export function lookOf(id: string): Look {
  const [, category = "Other", picture = icon.Puzzle] = rules.find(([words]) => words.test(id)) ?? [];
  return known.get(id) ?? { title: inWords(id), category, icon: picture };
}
