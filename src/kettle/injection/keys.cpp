#include "kettle/injection/keys.hpp"

#include <fmt/core.h>

#include <array>

#include "base/strings.hpp"

namespace samovar::kettle {
namespace {

// The words are `KEY=path`, or only `KEY` where the path is that in lower case. `[path]` says that the keys after it
// are of that list's items, and `[path]!` that they replace the list. `KEY<path` takes XML.
struct Keys {
  std::string_view types, words;
};

constexpr std::array keys = std::to_array<Keys>({
    {"CsvInput",
     "FILENAME FILENAME_FIELD ROW_NUM_FIELD=rownum_field INCLUDE_FILENAME DELIMITER=separator ENCLOSURE "
     "HEADER_PRESENT=header BUFFERSIZE=buffer_size LAZY_CONVERSION ADD_FILENAME_RESULT PARALLEL NEWLINE_POSSIBLE "
     "ENCODING "
     "[fields/field]! FIELD_NAME=name FIELD_TYPE=type FIELD_FORMAT=format FIELD_CURRENCY=currency "
     "FIELD_DECIMAL=decimal "
     "FIELD_GROUP=group FIELD_LENGTH=length FIELD_PRECISION=precision FIELD_TRIM_TYPE=trim_type"},
    {"TextFileInput ExcelInput",
     "[file/name] FILENAME= [file/filemask] FILEMASK= [file/exclude_filemask] EXCLUDE_FILEMASK= "
     "[file/file_required] FILE_REQUIRED= [file/include_subfolders] INCLUDE_SUBFOLDERS="},
    {"TextFileInput",
     "FILE_TYPE=file/type COMPRESSION_TYPE=file/compression SEPARATOR ENCLOSURE BREAK_IN_ENCLOSURE=enclosure_breaks "
     "ESCAPE_CHAR=escapechar HEADER_PRESENT=header NR_HEADER_LINES=nr_headerlines HAS_FOOTER=footer "
     "NR_FOOTER_LINES=nr_footerlines HAS_WRAPPED_LINES=line_wrapped NR_WRAPS HAS_PAGED_LAYOUT=layout_paged "
     "NR_LINES_PER_PAGE NR_DOC_HEADER_LINES=nr_lines_doc_header NO_EMPTY_LINES=noempty INCLUDE_FILENAME=include "
     "FILENAME_FIELD=include_field INCLUDE_ROW_NUMBER=rownum ROW_NUMBER_FIELD=rownum_field "
     "ROW_NUMBER_BY_FILE=rownumByFile FILE_FORMAT=format ENCODING ROW_LIMIT=limit DATE_FORMAT_LENIENT "
     "DATE_FORMAT_LOCALE "
     "LENGTH ERROR_COUNT_FIELD ERROR_FIELDS_FIELD ERROR_TEXT_FIELD ERROR_LINES_SKIPPED=error_line_skipped "
     "IGNORE_ERRORS=error_ignored FILE_ERROR_FIELD FILE_ERROR_MESSAGE_FIELD SKIP_BAD_FILES "
     "WARNING_FILES_TARGET_DIR=bad_line_files_destination_directory WARNING_FILES_EXTENTION=bad_line_files_extension "
     "ERROR_FILES_TARGET_DIR=error_line_files_destination_directory ERROR_FILES_EXTENTION=error_line_files_extension "
     "LINE_NR_FILES_TARGET_DIR=line_number_files_destination_directory "
     "LINE_NR_FILES_EXTENTION=line_number_files_extension "
     "FILE_SHORT_FILE_FIELDNAME=shortFileFieldName FILE_EXTENSION_FIELDNAME=extensionFieldName "
     "FILE_PATH_FIELDNAME=pathFieldName FILE_SIZE_FIELDNAME=sizeFieldName FILE_HIDDEN_FIELDNAME=hiddenFieldName "
     "FILE_LAST_MODIFICATION_FIELDNAME=lastModificationTimeFieldName FILE_URI_FIELDNAME=uriNameFieldName "
     "FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName ACCEPT_FILE_NAMES=accept_filenames ACCEPT_FILE_STEP=accept_stepname "
     "PASS_THROUGH_FIELDS=passing_through_fields ACCEPT_FILE_FIELD=accept_field "
     "ADD_FILES_TO_RESULT=add_to_result_filenames "
     "[fields/field] FIELD_NAME=name FIELD_POSITION=position FIELD_LENGTH=length FIELD_FORMAT=format "
     "FIELD_PRECISION=precision FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group FIELD_REPEAT=repeat "
     "FIELD_NULL_STRING=nullif FIELD_IF_NULL=ifnull FIELD_TYPE=type FIELD_TRIM_TYPE=trim_type "
     "[filters/filter] FILTER_POSITION FILTER_STRING FILTER_LAST_LINE=filter_is_last_line "
     "FILTER_POSITIVE=filter_is_positive"},
    {"ExcelInput",
     "SPREADSHEET_TYPE [sheets/sheet] SHEET_NAME=name SHEET_START_ROW=startrow SHEET_START_COL=startcol "
     "[fields/field] NAME TYPE LENGTH PRECISION FORMAT CURRENCY DECIMAL GROUP REPEAT TRIM_TYPE"},
    {"ParquetInput",
     "FILENAME=file/name IGNORE_EMPTY_FOLDER [fields/field] FIELD_PATH=path FIELD_NAME=name FIELD_TYPE=type "
     "PARQUET_TYPE"},
    {"ParquetOutput",
     "FILENAME EXTENSION COMPRESSION PARQUET_VERSION=parquetVersion ROW_GROUP_SIZE=rowGroupSize "
     "DATA_PAGE_SIZE=dataPageSize ENABLE_DICTIONARY=enableDictionary DICT_PAGE_SIZE=dictPageSize "
     "OVERRIDE_OUTPUT=overrideOutput INC_DATE_IN_FILENAME=dateInFilename INC_TIME_IN_FILENAME=timeInFilename "
     "DATE_FORMAT=dateTimeFormat [fields/field] FIELD_PATH=path FIELD_NAME=name FIELD_PARQUET_TYPE=type "
     "FIELD_TYPE=type "
     "FIELD_IF_NULL=default FIELD_NULL_STRING=nullable FIELD_DECIMAL_PRECISION=precision FIELD_DECIMAL_SCALE=scale"},
    {"TextFileOutput",
     "FILENAME=file/name EXTENSION=file/extention PASS_TO_SERVLET=file/servlet_output CREATE_PARENT_FOLDER SEPARATOR "
     "ENCLOSURE FORCE_ENCLOSURE=enclosure_forced DISABLE_ENCLOSURE_FIX=enclosure_fix_disabled HEADER FOOTER FORMAT "
     "COMPRESSION ENCODING SPLIT_EVERY=file/splitevery APPEND=file/append RIGHT_PAD_FIELDS=file/pad "
     "FAST_DATA_DUMP=file/fast_dump ADD_ENDING_LINE=endedLine FILENAME_IN_FIELD=fileNameInField "
     "FILENAME_FIELD=fileNameField "
     "ADD_TO_RESULT=file/add_to_result_filenames DO_NOT_CREATE_FILE_AT_STARTUP=file/do_not_open_new_file_init "
     "INC_STEPNR_IN_FILENAME=file/split INC_PARTNR_IN_FILENAME=file/haspartno INC_DATE_IN_FILENAME=file/add_date "
     "INC_TIME_IN_FILENAME=file/add_time SPECIFY_DATE_FORMAT=file/SpecifyFormat DATE_FORMAT=file/date_time_format "
     "[fields/field] OUTPUT_FIELDNAME=name OUTPUT_TYPE=type OUTPUT_FORMAT=format OUTPUT_LENGTH=length "
     "OUTPUT_PRECISION=precision OUTPUT_CURRENCY=currency OUTPUT_DECIMAL=decimal OUTPUT_GROUP=group OUTPUT_NULL=nullif "
     "OUTPUT_TRIM=trim_type"},
    {"ExcelOutput",
     "FILENAME=file/name EXTENSION=file/extention SHEET_NAME=file/sheetname HEADER_ENABLED=header "
     "FOOTER_ENABLED=footer "
     "APPEND ENCODING SPLIT_EVERY=file/splitevery STEP_NR_IN_FILENAME=file/split DATE_IN_FILENAME=file/add_date "
     "TIME_IN_FILENAME=file/add_time FILENAME_TO_RESULT=add_to_result_filenames PROTECT=file/protect_sheet "
     "PASSWORD=file/password TEMPLATE=template/enabled TEMPLATE_FILENAME=template/filename "
     "TEMPLATE_APPEND=template/append "
     "DONT_OPEN_NEW_FILE=file/do_not_open_newfile_init CREATE_PARENT_FOLDER=file/create_parent_folder "
     "DATE_FORMAT_SPECIFIED=file/SpecifyFormat DATE_FORMAT=file/date_time_format AUTOSIZE_COLUMNS=file/autosizecolums "
     "NULL_AS_BLANK=file/nullisblank [fields/field] NAME TYPE FORMAT"},
    {"TypeExitExcelWriterStep",
     "[fields/field]! NAME TYPE FORMAT STYLECELL FIELDTITLE=title TITLESTYLE=titleStyleCell FORMULA HYPERLINKFIELD "
     "CELLCOMMENT=commentField COMMENTAUTHOR=commentAuthorField"},
    {"SelectValues",
     "SELECT_UNSPECIFIED=fields/select_unspecified [fields/field] FIELD_NAME=name FIELD_RENAME=rename "
     "FIELD_LENGTH=length "
     "FIELD_PRECISION=precision [fields/remove] REMOVE_NAME=name [fields/meta] META_NAME=name META_RENAME=rename "
     "META_TYPE=type META_LENGTH=length META_PRECISION=precision META_CONVERSION_MASK=conversion_mask "
     "META_DATE_FORMAT_LENIENT=date_format_lenient META_DATE_FORMAT_LOCALE=date_format_locale "
     "META_DATE_FORMAT_TIMEZONE=date_format_timezone META_LENIENT_STRING_TO_NUMBER=lenient_string_to_number "
     "META_DECIMAL=decimal_symbol META_GROUPING=grouping_symbol META_CURRENCY=currency_symbol META_ENCODING=encoding "
     "META_STORAGE_TYPE=storage_type"},
    {"SortRows",
     "SORT_DIRECTORY=directory SORT_FILE_PREFIX=prefix SORT_SIZE_ROWS=sort_size FREE_MEMORY_TRESHOLD=free_memory "
     "ONLY_PASS_UNIQUE_ROWS=unique_rows COMPRESS_TEMP_FILES=compress [fields/field] NAME SORT_ASCENDING=ascending "
     "IGNORE_CASE=case_sensitive COLLATOR_ENABLED COLLATOR_STRENGTH PRESORTED"},
    {"SortedMerge", "[fields/field] FIELD_NAME=name ASCENDING"},
    {"FilterRows", "SEND_TRUE_STEP=send_true_to SEND_FALSE_STEP=send_false_to CONDITION<compare/condition"},
    {"JoinRows",
     "TEMP_DIR=directory TEMP_FILE_PREFIX=prefix MAX_CACHE_SIZE=cache_size MAIN_STEP=main CONDITION<compare/condition"},
    {"SwitchCase",
     "FIELD_NAME=fieldname VALUE_TYPE=case_value_type VALUE_FORMAT=case_value_format VALUE_DECIMAL=case_value_decimal "
     "VALUE_GROUP=case_value_group DEFAULT_TARGET_STEP_NAME=default_target_step CONTAINS=use_contains "
     "[cases/case] SWITCH_CASE_TARGET.CASE_VALUE=value SWITCH_CASE_TARGET.CASE_TARGET_STEP_NAME=target_step"},
    {"MergeJoin", "JOIN_TYPE [keys_1/key] KEY_FIELD1= [keys_2/key] KEY_FIELD2="},
    {"MergeRows", "FLAG_FIELD [keys/key] KEY_FIELDS= [values/value] VALUE_FIELDS="},
    {"StreamLookup",
     "PRESERVE_MEMORY SORTED_LIST INTEGER_PAIR [lookup/key] KEY_STREAM=name KEY_LOOKUP=field [lookup/value] "
     "RETRIEVE_VALUE=name RETRIEVE_VALUE_NAME=rename RETRIEVE_VALUE_DEFAULT=default RETRIEVE_DEFAULT_TYPE=type"},
    {"GroupBy",
     "PASS_ALL_ROWS=all_rows TEMP_DIRECTORY=directory TEMP_FILE_PREFIX=prefix GROUP_LINE_NUMBER_ENABLED=add_linenr "
     "GROUP_LINE_NUMBER_FIELDNAME=linenr_fieldname ALLWAYS_PASS_A_ROW=give_back_row "
     "[group/field]! GROUP_FIELDNAME=name [fields/field]! AGG_FIELDNAME=aggregate AGG_SUBJECT=subject AGG_TYPE=type "
     "AGG_VALUE=valuefield"},
    {"MemoryGroupBy",
     "ALWAYSGIVINGBACKONEROW=give_back_row [group/field] GROUPFIELD=name [fields/field] AGGREGATEFIELD=aggregate "
     "SUBJECTFIELD=subject AGGREGATETYPE=type VALUEFIELD"},
    {"Denormaliser",
     "[fields/field]! NAME=field_name KEY_VALUE TARGET_NAME TARGET_TYPE TARGET_LENGTH TARGET_PRECISION TARGET_FORMAT "
     "TARGET_CURRENCY=target_currency_symbol TARGET_DECIMAL=target_decimal_symbol TARGET_GROUP=target_grouping_symbol "
     "TARGET_AGGREGATION=target_aggregation_type"},
    {"Normaliser", "[fields/field] NAME VALUE NORMALISED=norm"},
    {"ValueMapper",
     "FIELDNAME=field_to_use TARGET_FIELDNAME=target_field NON_MATCH_DEFAULT [fields/field] SOURCE=source_value "
     "TARGET=target_value"},
    {"GetVariable",
     "[fields/field] FIELDNAME=name VARIABLE FIELDTYPE=type FIELDFORMAT=format FIELDLENGTH=length "
     "FIELDPRECISION=precision "
     "CURRENCY DECIMAL GROUP TRIMTYPE=trim_type"},
    {"SystemInfo", "[fields/field] FIELD_NAME=name FIELD_TYPE=type"},
    {"FieldSplitter",
     "FIELD_TO_SPLIT=splitfield DELIMITER ENCLOSURE [fields/field] NAME ID REMOVE_ID=idrem DATA_TYPE=type FORMAT "
     "GROUPING=group DECIMAL CURRENCY LENGTH PRECISION NULL_IF=nullif DEFAULT=ifnull TRIM_TYPE=trimtype"},
    {"IfNull",
     "SELECT_FIELDS=selectFields SELECT_VALUES_TYPE=selectValuesType REPLACE_ALL_BY_VALUE=replaceAllByValue "
     "REPLACE_ALL_MASK=replaceAllMask SET_EMPTY_STRING_ALL=setEmptyStringAll [fields/field] FIELD_NAME=name "
     "REPLACE_VALUE=value REPLACE_MASK=mask SET_EMPTY_STRING [valuetypes/valuetype] TYPE_NAME=name "
     "TYPE_REPLACE_VALUE=value TYPE_REPLACE_MASK=mask SET_TYPE_EMPTY_STRING"},
    {"NullIf", "[fields/field] FIELDNAME=name FIELDVALUE=value"},
    {"ReplaceString",
     "[fields/field] FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name USE_REGEX REPLACE_STRING "
     "REPLACE_BY=replace_by_string EMPTY_STRING=set_empty_string REPLACE_WITH_FIELD=replace_field_by_string "
     "REPLACE_WHOLE_WORD=whole_word CASE_SENSITIVE IS_UNICODE"},
    {"SetValueConstant",
     "USE_VARIABLE=usevar [fields/field] FIELD_NAME=name REPLACE_VALUE=value REPLACE_MASK=mask "
     "EMPTY_STRING=set_empty_string"},
    {"SetValueField", "[fields/field] FIELD_NAME=name REPLACE_BY_FIELD_VALUE=replaceby"},
    {"Janino",
     "[formula]! NEW_FIELDNAME=field_name JAVA_EXPRESSION=formula_string VALUE_TYPE LENGTH=value_length "
     "PRECISION=value_precision REPLACE_VALUE=replace_field"},
    {"ScriptValueMod",
     "COMPATIBILITY_MODE=compatible OPTIMIZATION_LEVEL=optimizationLevel [jsScripts/jsScript] "
     "SCRIPT_NAME=jsScript_name "
     "SCRIPT=jsScript_script [fields/field] FIELD_NAME=name FIELD_RENAME_TO=rename FIELD_TYPE=type FIELD_LENGTH=length "
     "FIELD_PRECISION=precision FIELD_REPLACE=replace"},
    {"TableInput ExecSQL InsertUpdate Update", "CONNECTIONNAME=connection"},
    {"TableInput",
     "SQL LIMIT EXECUTE_FOR_EACH_ROW=execute_each_row REPLACE_VARIABLES=variables_active "
     "LAZY_CONVERSION=lazy_conversion_active"},
    {"ExecSQL",
     "SQL EXECUTE_FOR_EACH_ROW=execute_each_row UPDATE_STATS_FIELD=update_field INSERT_STATS_FIELD=insert_field "
     "DELETE_STATS_FIELD=delete_field READ_STATS_FIELD=read_field EXECUTE_AS_SINGLE_STATEMENT=single_statement "
     "REPLACE_VARIABLES QUOTE_STRINGS=quoteString BIND_PARAMETERS=set_params [arguments/argument] PARAMETER_NAME=name"},
    {"TableOutput",
     "TARGET_SCHEMA=schema TARGET_TABLE=table COMMIT_SIZE=commit TRUNCATE_TABLE=truncate "
     "SPECIFY_DATABASE_FIELDS=specify_fields "
     "IGNORE_INSERT_ERRORS=ignore_errors USE_BATCH_UPDATE=use_batch TABLE_NAME_DEFINED_IN_FIELD=tablename_in_field "
     "TABLE_NAME_FIELD=tablename_field STORE_TABLE_NAME=tablename_in_table RETURN_AUTO_GENERATED_KEY=return_keys "
     "AUTO_GENERATED_KEY_FIELD=return_field [fields/field]! DATABASE_FIELDNAME=column_name "
     "STREAM_FIELDNAME=stream_name"},
    {"InsertUpdate Update",
     "SCHEMA_NAME=lookup/schema TABLE_NAME=lookup/table COMMIT_SIZE=commit [lookup/key] KEY_STREAM=name "
     "KEY_LOOKUP=field "
     "KEY_CONDITION=condition KEY_STREAM2=name2 [lookup/value] UPDATE_LOOKUP=name UPDATE_STREAM=rename"},
    {"InsertUpdate", "DO_NOT=update_bypassed [lookup/value] UPDATE_FLAG=update"},
    {"Update", "IGNORE_LOOKUP_FAILURE=error_ignored FLAG_FIELD=ignore_flag_field SKIP_LOOKUP BATCH_UPDATE=use_batch"},
    {"SynchronizeAfterMerge",
     "CONNECTION_NAME=connection SHEMA_NAME=lookup/schema TABLE_NAME=lookup/table COMMIT_SIZE=commit "
     "TABLE_NAME_IN_FIELD=tablename_in_field TABLE_NAME_FIELD=tablename_field OPERATION_ORDER_FIELD "
     "USE_BATCH_UPDATE=use_batch "
     "PERFORM_LOOKUP ORDER_INSERT ORDER_UPDATE ORDER_DELETE [lookup/key] STREAM_FIELD1=name TABLE_FIELD=field "
     "COMPARATOR=condition STREAM_FIELD2=name2 [lookup/value] UPDATE_TABLE_FIELD=name STREAM_FIELD=rename UPDATE"},
    {"DimensionLookup",
     "CONNECTION_NAME=connection TARGET_SCHEMA=schema TARGET_TABLE=table UPDATE_DIMENSION=update COMMIT_SIZE=commit "
     "STREAM_DATE_FIELD=fields/date/name DATE_RANGE_START_FIELD=fields/date/from DATE_RANGE_END_FIELD=fields/date/to "
     "TECHNICAL_KEY_FIELD=fields/return/name TECHNICAL_KEY_NEW_NAME=fields/return/rename "
     "VERSION_FIELD=fields/return/version "
     "TECHNICAL_KEY_CREATION=fields/return/creation_method TECHNICAL_KEY_SEQUENCE=sequence MIN_YEAR MAX_YEAR "
     "CACHE_SIZE "
     "PRELOAD_CACHE USE_ALTERNATIVE_START_DATE=use_start_date_alternative "
     "ALTERNATIVE_START_OPTION=start_date_alternative "
     "ALTERNATIVE_START_COLUMN=start_date_field_name [fields/key] KEY_STREAM_FIELDNAME=name "
     "KEY_DATABASE_FIELDNAME=lookup "
     "[fields/field] STREAM_FIELDNAME=name DATABASE_FIELDNAME=lookup UPDATE_TYPE=update TYPE_OF_RETURN_FIELD=update"},
});

std::optional<InjectionTarget> find_in(std::string_view words, std::string_view key) {
  InjectionTarget target;
  for (const std::string& word : split(words, " ")) {
    const size_t end = word.find_first_of("=<]");
    if (word.starts_with('[')) {
      target.list = word.substr(1, end - 1);
      target.replaces_list = word.ends_with('!');
    } else if (word.substr(0, end) == key) {
      target.path = end == std::string::npos ? fold_case(word) : word.substr(end + 1);
      target.is_markup = end != std::string::npos && word[end] == '<';
      return target;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<InjectionTarget> injection_target(std::string_view step_type, std::string_view key) {
  for (const auto& [types, words] : keys) {
    if (fmt::format(" {} ", types).find(fmt::format(" {} ", step_type)) == std::string::npos) continue;
    if (auto target = find_in(words, key)) return target;
  }
  return std::nullopt;
}

}  // namespace samovar::kettle
