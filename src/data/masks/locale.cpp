#include "data/masks/locale.hpp"

#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/strings.hpp"

namespace samovar {
namespace {

// A row applies to each of the languages and locales that it lists.
template <class Value>
struct Row {
  std::string_view locales;
  Value value;
};

bool lists(std::string_view list, const std::string& word) {
  return (' ' + std::string(list) + ' ').find(' ' + word + ' ') != std::string::npos;
}

template <class Value, size_t Count>
Value look_up(const Row<Value> (&rows)[Count], const LocaleId& locale, Value otherwise) {
  for (const std::string& key : {locale.language + '_' + locale.country, locale.language}) {
    for (const auto& row : rows) {
      if (lists(row.locales, key)) return row.value;
    }
  }
  return otherwise;
}

using Pair = std::pair<std::string_view, std::string_view>;

constexpr Row<Pair> decimal_and_group[] = {
    {"ca da de el es hr in is it mk nl pt ro sl sq sr tr vi fr_BE", {",", "."}},
    {"be bg cs et fi fr hu lt lv no pl ru sk sv uk", {",", "\u00A0"}},
    {"de_CH fr_CH it_CH", {".", "'"}},
    {"es_CR es_DO es_GT es_HN es_MX es_NI es_PA es_PE es_PR es_SV es_US", {".", ","}},
};

// By country.
constexpr Row<Pair> currencies[] = {
    {"AT BE CY DE EE ES FI FR GR HR IE IT LT LU LV ME MT NL PT SI SK", {"€", "EUR"}},
    {"US EC PR", {"$", "USD"}},
    {"GB", {"£", "GBP"}},
    {"CH", {"SFr.", "CHF"}},
    {"BR", {"R$", "BRL"}},
    {"JP", {"￥", "JPY"}},
    {"CN", {"￥", "CNY"}},
    {"KR", {"￦", "KRW"}},
    {"TW", {"NT$", "TWD"}},
    {"HK", {"HK$", "HKD"}},
    {"RU", {"руб.", "RUB"}},
    {"PL", {"zł", "PLN"}},
    {"CZ", {"Kč", "CZK"}},
    {"AU", {"$", "AUD"}},
    {"CA", {"$", "CAD"}},
    {"NZ", {"$", "NZD"}},
    {"SG", {"$", "SGD"}},
    {"MX", {"$", "MXN"}},
    {"AR", {"$", "ARS"}},
    {"CO", {"$", "COP"}},
    {"CL", {"Ch$", "CLP"}},
    {"PE", {"S/.", "PEN"}},
    {"IN", {"Rs.", "INR"}},
    {"ZA", {"R", "ZAR"}},
    {"DK", {"kr", "DKK"}},
    {"NO", {"kr", "NOK"}},
    {"SE", {"kr", "SEK"}},
    {"HU", {"Ft", "HUF"}},
    {"RO", {"LEI", "RON"}},
    {"TR", {"TL", "TRY"}},
    {"UA", {"грн.", "UAH"}},
    {"ID", {"Rp", "IDR"}},
    {"TH", {"฿", "THB"}},
    {"VN", {"đ", "VND"}},
};

constexpr Row<WeekRules> weeks[] = {
    {"ca cs da de el et fi fr hu is it lt lv nl no pl sk sv en_GB en_IE es_ES pt_PT", iso_weeks},
    {"es hr pt ro ru sl sr tr uk el_CY in_ID ms_MY", {2, 1}},
    {"es_US fr_CA pt_BR", {1, 1}},
    {"mt en_MT", {1, 4}},
    {"ar", {7, 1}},
};

constexpr Row<std::string_view> date_masks[] = {
    {"de ru bg ro sr", "dd.MM.yyyy"},
    {"cs sk sl fi be is mk", "d.M.yyyy"},
    {"fr el uk th", "d MMM yyyy"},
    {"es en_GB en_IE", "dd-MMM-yyyy"},
    {"it nl en_CA", "d-MMM-yyyy"},
    {"pt", "d/MMM/yyyy"},
    {"pt_BR en_AU ca ar iw", "dd/MM/yyyy"},
    {"pl lt sq fr_CA", "yyyy-MM-dd"},
    {"ja", "yyyy/MM/dd"},
    {"zh", "yyyy-M-d"},
    {"zh_TW", "yyyy/M/d"},
    {"ko", "yyyy. M. d"},
    {"da vi", "dd-MM-yyyy"},
    {"hu", "yyyy.MM.dd."},
    {"no tr", "dd.MMM.yyyy"},
    {"sv", "yyyy-MMM-dd"},
};

constexpr Row<std::string_view> time_masks[] = {
    {"de fr pl pt_BR en_GB en_IE da no ro sv tr", "HH:mm:ss"},
    {"cs es ja nl pt ru sk zh hu fi uk", "H:mm:ss"},
    {"it", "H.mm.ss"},
    {"ko", "a h:mm:ss"},
    {"zh_TW", "a hh:mm:ss"},
};

// Empty brief names are the full ones; empty names for months alone are the usual ones.
struct NameLists {
  Pair months, weekdays;
  std::string_view eras;
  std::string_view day_halves = "AM|PM";
  Pair months_alone;
};

constexpr NameLists english = {
    {"January|February|March|April|May|June|July|August|September|October|November|December",
     "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"},
    {"Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday", "Sun|Mon|Tue|Wed|Thu|Fri|Sat"},
    "BC|AD"};

constexpr Row<NameLists> name_lists[] = {
    {"de",
     {{"Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
       "Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez"},
      {"Sonntag|Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag", "So|Mo|Di|Mi|Do|Fr|Sa"},
      "v. Chr.|n. Chr."}},
    {"fr",
     {{"janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
       "janv.|févr.|mars|avr.|mai|juin|juil.|août|sept.|oct.|nov.|déc."},
      {"dimanche|lundi|mardi|mercredi|jeudi|vendredi|samedi", "dim.|lun.|mar.|mer.|jeu.|ven.|sam."},
      "BC|ap. J.-C."}},
    {"es",
     {{"enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
       "ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic"},
      {"domingo|lunes|martes|miércoles|jueves|viernes|sábado", "dom|lun|mar|mié|jue|vie|sáb"},
      "antes de Cristo|anno Dómini"}},
    {"it",
     {{"gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
       "gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic"},
      {"domenica|lunedì|martedì|mercoledì|giovedì|venerdì|sabato", "dom|lun|mar|mer|gio|ven|sab"},
      "BC|dopo Cristo",
      "AM|PM",
      {"Gennaio|Febbraio|Marzo|Aprile|Maggio|Giugno|Luglio|Agosto|Settembre|Ottobre|Novembre|Dicembre", ""}}},
    {"pt",
     {{"Janeiro|Fevereiro|Março|Abril|Maio|Junho|Julho|Agosto|Setembro|Outubro|Novembro|Dezembro",
       "jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez"},
      {"Domingo|Segunda-feira|Terça-feira|Quarta-feira|Quinta-feira|Sexta-feira|Sábado", "Dom|Seg|Ter|Qua|Qui|Sex|Sáb"},
      "a.C.|d.C."}},
    {"nl",
     {{"januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december",
       "jan|feb|mrt|apr|mei|jun|jul|aug|sep|okt|nov|dec"},
      {"zondag|maandag|dinsdag|woensdag|donderdag|vrijdag|zaterdag", "zo|ma|di|wo|do|vr|za"},
      "v. Chr.|n. Chr."}},
    {"ru",
     {{"января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
       "янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек"},
      {"воскресенье|понедельник|вторник|среда|четверг|пятница|суббота", "Вс|Пн|Вт|Ср|Чт|Пт|Сб"},
      "до н.э.|н.э.",
      "AM|PM",
      {"Январь|Февраль|Март|Апрель|Май|Июнь|Июль|Август|Сентябрь|Октябрь|Ноябрь|Декабрь",
       "Янв.|Февр.|Март|Апр.|Май|Июнь|Июль|Авг.|Сент.|Окт.|Нояб.|Дек."}}},
    {"pl",
     {{"stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia",
       "sty|lut|mar|kwi|maj|cze|lip|sie|wrz|paź|lis|gru"},
      {"niedziela|poniedziałek|wtorek|środa|czwartek|piątek|sobota", "N|Pn|Wt|Śr|Cz|Pt|So"},
      "p.n.e.|n.e.",
      "AM|PM",
      {"styczeń|luty|marzec|kwiecień|maj|czerwiec|lipiec|sierpień|wrzesień|październik|listopad|grudzień", ""}}},
    {"cs",
     {{"ledna|února|března|dubna|května|června|července|srpna|září|října|listopadu|prosince",
       "Led|Úno|Bře|Dub|Kvě|Čer|Čvc|Srp|Zář|Říj|Lis|Pro"},
      {"Neděle|Pondělí|Úterý|Středa|Čtvrtek|Pátek|Sobota", "Ne|Po|Út|St|Čt|Pá|So"},
      "př.Kr.|po Kr.",
      "dop.|odp.",
      {"leden|únor|březen|duben|květen|červen|červenec|srpen|září|říjen|listopad|prosinec",
       "I|II|III|IV|V|VI|VII|VIII|IX|X|XI|XII"}}},
    {"zh",
     {{"一月|二月|三月|四月|五月|六月|七月|八月|九月|十月|十一月|十二月", ""},
      {"星期日|星期一|星期二|星期三|星期四|星期五|星期六", ""},
      "公元前|公元",
      "上午|下午"}},
    {"ja",
     {{"1月|2月|3月|4月|5月|6月|7月|8月|9月|10月|11月|12月", "1|2|3|4|5|6|7|8|9|10|11|12"},
      {"日曜日|月曜日|火曜日|水曜日|木曜日|金曜日|土曜日", "日|月|火|水|木|金|土"},
      "紀元前|西暦",
      "午前|午後"}},
    {"ko",
     {{"1월|2월|3월|4월|5월|6월|7월|8월|9월|10월|11월|12월", ""},
      {"일요일|월요일|화요일|수요일|목요일|금요일|토요일", "일|월|화|수|목|금|토"},
      "기원전|서기",
      "오전|오후"}},
};

constexpr std::string_view other_java_languages =
    "ar be bg ca da el et fi ga hi hr hu in is iw lt lv mk ms mt no ro sk sl sq sr sv th tr uk vi";

Names names_of(Pair lists, const Names& otherwise = {}) {
  Names names = otherwise;
  if (!lists.first.empty()) names.full = split(lists.first, "|");
  if (!lists.second.empty()) names.brief = split(lists.second, "|");
  if (names.brief.empty()) names.brief = names.full;
  return names;
}

void take_names_from_icu(const LocaleId& locale, DateNames& names) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(icu::Locale(locale.language.c_str(), locale.country.c_str()), status);
  if (U_FAILURE(status) != 0) return;
  const auto take = [](std::vector<std::string>& target, const icu::UnicodeString* source) {
    for (std::string& name : target) {
      name.clear();
      (source++)->toUTF8String(name);
    }
  };
  int32_t count = 0;
  take(names.months.full, symbols.getMonths(count));
  take(names.months.brief, symbols.getShortMonths(count));
  take(names.months_alone.full, symbols.getMonths(count, Symbols::STANDALONE, Symbols::WIDE));
  take(names.months_alone.brief, symbols.getMonths(count, Symbols::STANDALONE, Symbols::ABBREVIATED));
  take(names.weekdays.full, symbols.getWeekdays(count) + 1);
  take(names.weekdays.brief, symbols.getShortWeekdays(count) + 1);
  // Java 8 abbreviates these languages without a full stop.
  if (!lists("da fi no ro sk sl sv", locale.language)) return;
  for (Names* kind : {&names.months, &names.months_alone, &names.weekdays}) {
    for (std::string& name : kind->brief) std::erase(name, '.');
  }
}

}  // namespace

LocaleId::LocaleId(std::string_view text) {
  std::string* part = &language;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) {
      *part += static_cast<char>(part == &language ? std::tolower(c) : std::toupper(c));
    } else if (std::exchange(part, &country) == &country) {
      break;
    }
  }
}

NumberSymbols number_symbols(const LocaleId& locale) {
  const auto [decimal, group] = look_up(decimal_and_group, locale, {".", ","});
  const auto* row =
      std::ranges::find_if(currencies, [&](const auto& row) { return lists(row.locales, locale.country); });
  const auto [currency, code] = row == std::end(currencies) ? Pair("¤", "XXX") : row->value;
  return {std::string(decimal), std::string(group), std::string(currency), std::string(code)};
}

WeekRules week_rules(const LocaleId& locale) { return look_up(weeks, locale, {}); }

DateNames date_names(const LocaleId& locale) {
  const NameLists source = look_up(name_lists, locale, english);
  DateNames names{.months = names_of(source.months),
                  .weekdays = names_of(source.weekdays),
                  .day_halves = names_of({source.day_halves, ""}),
                  .eras = names_of({source.eras, ""})};
  if (locale.language == "de" && locale.country == "AT") {
    names.months.full[0] = "Jänner";
    names.months.brief[0] = "Jän";
  }
  names.months_alone = names_of(source.months_alone, names.months);
  if (locale.language == "zh" && (locale.country == "TW" || locale.country == "HK")) {
    names.months_alone.brief = date_names(LocaleId("ja")).months.full;
    names.eras = names_of({"西元前|西元", ""});
  }
  names.day_halves.first_value = names.eras.first_value = 0;
  if (lists(other_java_languages, locale.language)) take_names_from_icu(locale, names);
  return names;
}

std::string_view medium_date_mask(const LocaleId& locale) { return look_up(date_masks, locale, {"MMM d, yyyy"}); }

std::string_view medium_time_mask(const LocaleId& locale) { return look_up(time_masks, locale, {"h:mm:ss a"}); }

}  // namespace samovar
