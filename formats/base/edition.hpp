// The engine of the npm package is only ever given a pack, by the page. It leaves out the disk, ZIP
// archives, the formats that packing converts, and what only the writers and schemas need.
#pragma once

#include <string>
#include <utility>

#include "formats/base/error.hpp"

namespace flipbook::core {

#ifdef FLIPBOOK_ONLY_PACKS
inline constexpr bool plays_only_packs = true;
#else
inline constexpr bool plays_only_packs = false;
#endif

inline Error not_as_packed(std::string path = {}) {
  return {ErrorCode::unsupported, std::move(path), "",
          "packing would have converted this file; make the pack with sceneimport pack"};
}

}  // namespace flipbook::core
