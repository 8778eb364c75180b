#include "data/time/zone_names.hpp"

#include <algorithm>

namespace samovar {
namespace {

enum class Style {
  Standard,  // "Pacific Standard Time", "Pacific Daylight Time".
  Summer,    // "Brasilia Time", "Brasilia Summer Time".
  Unchanging,
};

struct Entry {
  std::string_view standard, summer, region;
  Style style;
  int minutes;
  std::string_view cities;  // Those for which the tz database has only a number.
};

constexpr Entry entries[] = {
    {"PST", "PDT", "Pacific", Style::Standard, -480},
    {"MST", "MDT", "Mountain", Style::Standard, -420},
    {"CST", "CDT", "Central", Style::Standard, -360},
    {"EST", "EDT", "Eastern", Style::Standard, -300},
    {"HST", "HDT", "Hawaii", Style::Standard, -600},
    {"AKST", "AKDT", "Alaska", Style::Standard, -540},
    {"AST", "ADT", "Atlantic", Style::Standard, -240},
    {"NST", "NDT", "Newfoundland", Style::Standard, -210},
    {"CET", "CEST", "Central European", Style::Summer, 60},
    {"GMT", "BST", "Greenwich Mean", Style::Unchanging, 0},
    {"WET", "WEST", "Western European", Style::Summer, 0},
    {"IST", "IDT", "Israel", Style::Standard, 120},
    {"JST", "JDT", "Japan", Style::Standard, 540},
    {"EET", "EEST", "Eastern European", Style::Summer, 120},
    {"CST", "CDT", "China", Style::Standard, 480},
    {"UTC", "UTC", "Coordinated Universal", Style::Unchanging, 0},
    {"IST", "IDT", "India", Style::Standard, 330},
    {"KST", "KDT", "Korea", Style::Standard, 540},
    {"MSK", "MSD", "Moscow", Style::Standard, 180, "Minsk"},
    {"MET", "MEST", "Middle Europe", Style::Summer, 60},
    {"AEST", "AEDT", "Australian Eastern", Style::Standard, 600},
    {"ACST", "ACDT", "Australian Central", Style::Standard, 570},
    {"AWST", "AWDT", "Australian Western", Style::Standard, 480},
    {"NZST", "NZDT", "New Zealand", Style::Standard, 720},
    {"SAST", "SAST", "South Africa", Style::Standard, 120},
    {"EAT", "EAST", "Eastern African", Style::Summer, 180},
    {"CAT", "CAST", "Central African", Style::Summer, 120},
    {"WAT", "WAST", "Western African", Style::Summer, 60},
    {"HKT", "HKST", "Hong Kong", Style::Summer, 480},
    {"PKT", "PKST", "Pakistan", Style::Summer, 300},
    {"PST", "PDT", "Philippines", Style::Standard, 480},
    {"WIB", "WIST", "West Indonesia", Style::Summer, 420},
    {"WITA", "CIST", "Central Indonesia", Style::Summer, 480},
    {"WIT", "EIST", "East Indonesia", Style::Summer, 540},
    {"BRT", "BRST", "Brasilia", Style::Summer, -180,
     "Sao_Paulo Bahia Belem Fortaleza Recife Maceio Araguaina East BET"},
    {"AMT", "AMST", "Amazon", Style::Summer, -240, "Manaus Cuiaba Campo_Grande Porto_Velho Boa_Vista West"},
    {"ART", "ARST", "Argentine", Style::Summer, -180, "Buenos_Aires Cordoba Mendoza AGT"},
    {"CLT", "CLST", "Chile", Style::Summer, -240, "Santiago Continental"},
    {"COT", "COST", "Colombia", Style::Summer, -300, "Bogota"},
    {"PET", "PEST", "Peru", Style::Summer, -300, "Lima"},
    {"ECT", "ECST", "Ecuador", Style::Summer, -300, "Guayaquil"},
    {"VET", "VEST", "Venezuela", Style::Summer, -240, "Caracas"},
    {"BOT", "BOST", "Bolivia", Style::Summer, -240, "La_Paz"},
    {"UYT", "UYST", "Uruguay", Style::Summer, -180, "Montevideo"},
    {"PYT", "PYST", "Paraguay", Style::Summer, -180, "Asuncion"},
    {"TRT", "TRST", "Turkey", Style::Summer, 180, "Istanbul Turkey"},
    {"AST", "ADT", "Arabia", Style::Standard, 180, "Riyadh Kuwait Qatar Bahrain Baghdad Aden"},
    {"IRST", "IRDT", "Iran", Style::Standard, 210, "Tehran Iran"},
    {"GST", "GDT", "Gulf", Style::Standard, 240, "Dubai Muscat"},
    {"NPT", "NPST", "Nepal", Style::Summer, 345, "Kathmandu Katmandu"},
    {"BDT", "BDST", "Bangladesh", Style::Summer, 360, "Dhaka BST"},
    {"ICT", "ICST", "Indochina", Style::Summer, 420, "Bangkok Ho_Chi_Minh Saigon Phnom_Penh Vientiane VST"},
    {"SGT", "SGST", "Singapore", Style::Summer, 480, "Singapore"},
    {"MYT", "MYST", "Malaysia", Style::Summer, 480, "Kuala_Lumpur Kuching"},
};

constexpr std::pair<std::string_view, std::string_view> german_abbreviations[] = {
    {"CET", "MEZ"}, {"CEST", "MESZ"}, {"EET", "OEZ"}, {"EEST", "OESZ"}, {"WET", "WEZ"}, {"WEST", "WESZ"}};

ZoneName name_of(const Entry& entry, bool summer, std::string_view language) {
  ZoneName name{std::string(summer ? entry.summer : entry.standard), std::string(entry.region), summer,
                (entry.minutes + (summer ? 60 : 0)) * 60'000};
  if (entry.style == Style::Standard) name.full += summer ? " Daylight" : " Standard";
  if (entry.style == Style::Summer && summer) name.full += " Summer";
  name.full = name.brief == "BST" ? "British Summer Time" : name.full + " Time";
  for (const auto& [english, german] : german_abbreviations) {
    if (language == "de" && name.brief == english) name.brief = german;
  }
  return name;
}

}  // namespace

ZoneName zone_name(const TimeZone& zone, bool summer, std::string_view language) {
  if (summer && zone.standard_offset() == 0 && zone.abbreviation(true) == "IST") {
    return {"IST", "Irish Summer Time", true, 3'600'000};
  }
  const std::string city = ' ' + zone.id().substr(zone.id().rfind('/') + 1) + ' ';
  const auto* entry = std::ranges::find_if(entries, [&](const Entry& candidate) {
    return candidate.minutes * 60'000 == zone.standard_offset() &&
           (candidate.standard == zone.abbreviation(false) ||
            (' ' + std::string(candidate.cities) + ' ').find(city) != std::string::npos);
  });
  if (entry != std::end(entries)) return name_of(*entry, summer, language);
  const int32_t offset = zone.standard_offset() + (summer ? 3'600'000 : 0);
  const std::string_view abbreviation = zone.abbreviation(summer);
  const std::string numeric = "GMT" + offset_text(offset, ":");
  const bool has_letters = !abbreviation.empty() && abbreviation.front() >= 'A';
  return {has_letters ? std::string(abbreviation) : numeric, numeric, summer, offset};
}

std::vector<ZoneName> known_zone_names(std::string_view language) {
  std::vector<ZoneName> names;
  for (const Entry& entry : entries) {
    for (const bool summer : {false, true}) names.push_back(name_of(entry, summer, language));
  }
  return names;
}

}  // namespace samovar
