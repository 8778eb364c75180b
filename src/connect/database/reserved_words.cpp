#include "connect/database/reserved_words.hpp"

#include "base/strings.hpp"

namespace samovar::db {
namespace {

// Words that cannot be a bare name: nearly everywhere, and then in one product.
constexpr std::string_view reserved_everywhere =
    " add all alter and any as asc between by case check column constraint create cross current_date current_time"
    " current_timestamp current_user default delete desc distinct drop else end except exists false fetch for foreign"
    " from full grant group having in index inner insert intersect into is join key left like not null of on or order"
    " outer primary references right select set table then to true union unique update user using values when where"
    " with ";

std::string_view reserved_in(Product product) {
  switch (product) {
    case Product::PostgreSql:
    case Product::Redshift:
      // Also the key words of standard SQL that the server would take bare, as Kettle quotes them and so keeps their
      // case.
      return " a abort abs absolute access action ada admin after aggregate alias allocate also always analyse"
             " analyze are array asensitive assertion assignment asymmetric at atomic attribute attributes"
             " authorization avg backward before begin bernoulli bigint binary bit bit_length bitvar blob boolean"
             " both breadth c cache call called cardinality cascade cascaded cast catalog catalog_name ceil ceiling"
             " chain char char_length character character_length character_set_catalog character_set_name"
             " character_set_schema characteristics characters checked checkpoint class class_origin clob close"
             " cluster coalesce cobol collate collation collation_catalog collation_name collation_schema collect"
             " column_name command_function command_function_code comment commit committed completion concurrently"
             " condition condition_number connect connection connection_name constraint_catalog constraint_name"
             " constraint_schema constraints constructor contains continue conversion convert copy corr corresponding"
             " count covar_pop covar_samp createdb createrole createuser csv cube cume_dist current current_catalog"
             " current_default_transform_group current_path current_role current_schema"
             " current_transform_group_for_type cursor cursor_name cycle data database date datetime_interval_code"
             " datetime_interval_precision day deallocate dec decimal declare defaults deferrable deferred defined"
             " definer degree delimiter delimiters dense_rank depth deref derived describe descriptor destroy"
             " destructor deterministic diagnostics dictionary disable disconnect dispatch do domain double dynamic"
             " dynamic_function dynamic_function_code each element enable encoding encrypted equals escape every"
             " exception exclude excluding exclusive exec execute existing exp explain external extract filter final"
             " first float floor following force fortran forward found free freeze function fusion g general"
             " generated get global go goto granted greatest grouping handler header hierarchy hold host hour"
             " identity ignore ilike immediate immutable implementation implicit including increment indicator infix"
             " inherit inherits initialize initially inout input insensitive instance instantiable instead int"
             " integer intersection interval invoker isnull isolation iterate k key_member key_type lancompiler"
             " language large last lateral leading least length less level limit listen ln load local localtime"
             " localtimestamp location locator lock login lower m map match matched max maxvalue member merge"
             " message_length message_octet_length message_text method min minute minvalue mod mode modifies modify"
             " module month more move multiset mumps name names national natural nchar nclob nesting new next no"
             " nocreatedb nocreaterole nocreateuser noinherit nologin none normalize normalized nosuperuser nothing"
             " notify notnull nowait nullable nullif nulls number numeric object octet_length octets off offset oids"
             " old only open operation operator option options ordering ordinality others out output over overlaps"
             " overlay overriding owner pad parameter parameter_mode parameter_name parameter_ordinal_position"
             " parameter_specific_catalog parameter_specific_name parameter_specific_schema parameters partial"
             " partition pascal password path percent_rank percentile_cont percentile_disc placing pli position"
             " postfix power preceding precision prefix preorder prepare prepared preserve prior privileges"
             " procedural procedure public quote range rank read reads real recheck recursive ref referencing"
             " regr_avgx regr_avgy regr_count regr_intercept regr_slope regr_sxx regr_sxy regr_syy reindex relative"
             " release rename repeatable replace reset restart restrict result return returned_cardinality"
             " returned_length returned_octet_length returned_sqlstate returning returns revoke role rollback rollup"
             " routine routine_catalog routine_name routine_schema row row_count row_number rows rule savepoint scale"
             " schema schema_name scope scope_catalog scope_name scope_schema scroll search second section security"
             " self sensitive sequence serializable server_name session session_user setof sets share show similar"
             " simple size smallint some source space specific specific_name specifictype sql sqlcode sqlerror"
             " sqlexception sqlstate sqlwarning sqrt stable start state statement static statistics stddev_pop"
             " stddev_samp stdin stdout storage strict structure style subclass_origin sublist submultiset substring"
             " sum superuser symmetric sysid system system_user table_name tablesample tablespace temp template"
             " temporary terminate than ties time timestamp timezone_hour timezone_minute toast top_level_count"
             " trailing transaction transaction_active transactions_committed transactions_rolled_back transform"
             " transforms translate translation treat trigger trigger_catalog trigger_name trigger_schema trim"
             " truncate trusted type uescape unbounded uncommitted under unencrypted unknown unlisten unnamed unnest"
             " until upper usage user_defined_type_catalog user_defined_type_code user_defined_type_name"
             " user_defined_type_schema vacuum valid validator value var_pop var_samp varchar variable variadic"
             " varying verbose view volatile whenever width_bucket window within without work write year zone ";
    case Product::MySql:
      return " before binary both call change char character condition continue convert cursor database databases dec"
             " decimal declare describe div double dual each empty exit explain float force function generated get"
             " groups if ignore int integer interval keys kill lag lead leading leave limit lines load lock long loop"
             " match mod natural numeric offset option out over partition precision procedure range rank read real"
             " release rename repeat replace require return revoke row rows schema schemas separator show signal sql"
             " system trigger usage use varchar virtual while window write ";
    case Product::Sqlite:
      return " autoincrement collate commit deferrable escape isnull limit nothing notnull returning transaction ";
    case Product::SqlServer:
      return " backup begin break browse bulk close commit compute contains continue convert current cursor database"
             " declare deny disk double dump exec execute exit external file function goto identity if kill load merge"
             " national off open option over percent pivot plan print proc procedure public read restore return revert"
             " rowcount rule save schema statistics top tran transaction trigger truncate use view while ";
    case Product::Oracle:
      return " access audit char cluster comment connect current date decimal exclusive file float immediate increment"
             " initial integer level lock long minus mode modify number offline online option prior public raw rename"
             " resource row rowid rownum rows session share size start synonym sysdate trigger uid validate varchar"
             " view ";
    default:
      return " comment date function interval limit partition range row rows time timestamp ";
  }
}

}  // namespace

bool is_reserved(Product product, std::string_view name) {
  const std::string word = " " + fold_case(name) + " ";
  return reserved_everywhere.find(word) != std::string::npos || reserved_in(product).find(word) != std::string::npos;
}

}  // namespace samovar::db
