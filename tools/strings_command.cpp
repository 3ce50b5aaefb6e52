#include <fmt/core.h>

#include "formats/write/save.hpp"
#include "player/engine/project_files.hpp"
#include "tools/locate.hpp"
#include "tools/project_commands.hpp"
#include "tools/translation/texts.hpp"

namespace flipbook::core {

int strings_command(const PlayArguments& arguments, Console& console) {
  const auto located = locate_target("", arguments.project);
  if (!located) return console.fail(located.error());
  if (const Status editable = refuse_pack(located->root, "strings"); !editable)
    return console.fail(editable.error());
  const DiskSource files(located->root);
  if (!is_project_folder(located->root)) {
    return console.fail({ErrorCode::not_found, located->root.string(), "",
                         "there is no project here; name one with --project"});
  }
  std::vector<std::string> languages = arguments.names;
  if (!arguments.run.language.empty()) languages.push_back(arguments.run.language);
  if (languages.empty()) languages = list_stems(files, "strings", ".json");
  if (languages.empty())
    return console.fail(usage_error("name a language, as in: sceneplay strings de"));

  Json::Array results;
  for (const std::string& language : languages) {
    const auto has = [&](const char* folder) {
      return bool(files.size(fmt::format("{}/{}.json", folder, language)));
    };
    if (!has("strings") && (has("scenes") || has("cutscenes"))) {
      return console.fail(usage_error(
          fmt::format("\"{}\" is a target, but strings covers the whole project; name a "
                      "language, as in: sceneplay strings de",
                      language)));
    }
    const auto update = update_strings(files, language);
    const Status saved =
        update ? save_file(located->root / update->file, update->content) : update.error();
    if (!saved) return console.fail(saved.error());
    for (const Error& warning : update->warnings) console.warn(warning);
    results.emplace_back(Json::Object{
        {"file", update->file}, {"added", update->added}, {"untranslated", update->untranslated}});
    if (!arguments.json)
      console.print(fmt::format("{}: {} added, {} to translate", update->file, update->added,
                                update->untranslated));
  }
  if (arguments.json) console.print(format_json_line(results));
  return 0;
}

}  // namespace flipbook::core
