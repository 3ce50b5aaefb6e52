#include "tools/render/page_text.hpp"

#include <variant>

#include <fmt/format.h>

#include "formats/base/json.hpp"
#include "tools/common/markup.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view page_pattern = R"html(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
  html {{ height: 100%; background: #000; color: #f6f4ef; font: 17px/1.5 system-ui, sans-serif; }}
  body {{ height: 100%; margin: 0; display: flex; align-items: center; justify-content: center; }}
  flipbook-player {{ width: 100%; height: 100%; }}
  flipbook-player:not(:defined) {{ display: none; }}
  .notice {{ max-width: 30em; padding: 24px; }}
  code {{ color: #ffc861; }}
</style>
</head>
<body>
<flipbook-player {attributes} controls autoplay></flipbook-player>
<noscript><p class="notice">This page needs JavaScript.</p></noscript>
<p class="notice" id="local" hidden>A browser does not play this page from a disk. Upload its whole
  folder to any web host. Or, to try it here, run <code>python3&nbsp;-m&nbsp;http.server</code> in
  that folder, and open the page under <code>http://localhost:8000/</code>.</p>
<p class="notice" id="missing" hidden>The player did not load. Reload the page. If it is yours, see
  that <code>flipbook.js</code> and all else in its folder was uploaded with it.</p>
<script>
  function explain() {{
    document.querySelector("flipbook-player").remove();
    document.getElementById(location.protocol === "file:" ? "local" : "missing").hidden = false;
  }}
</script>
<script type="module" src="flipbook.js" onerror="explain()"></script>
</body>
</html>
)html";

// A file's name as a relative address.
std::string percent_encoded(std::string_view name) {
  std::string address;
  for (const char letter : name) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                          (letter >= '0' && letter <= '9') || letter == '-' || letter == '_' ||
                          letter == '.';
    address += is_plain ? std::string(1, letter)
                        : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return address;
}

std::string flags_as_json(const Flags& flags) {
  Json object;
  for (const auto& [name, value] : flags)
    object.set(name, std::visit([](const auto& held) { return Json(held); }, value));
  return format_json_line(object);
}

}  // namespace

std::string page_text(const Page& page) {
  std::string attributes = fmt::format(R"(pack="{}" scene="{}")", percent_encoded(page.pack),
                                       escape_markup(page.target));
  if (!page.language.empty())
    attributes += fmt::format(R"( lang="{}")", escape_markup(page.language));
  if (!page.flags.empty())
    attributes += fmt::format(R"( flags="{}")", escape_markup(flags_as_json(page.flags)));
  if (page.auto_advance)
    attributes += fmt::format(R"( auto-advance="{}")", to_seconds(*page.auto_advance));
  if (page.reduced_flashing) attributes += " reduced-flashing";
  return fmt::format(page_pattern, fmt::arg("title", escape_markup(page.title)),
                     fmt::arg("attributes", attributes));
}

}  // namespace flipbook::core
