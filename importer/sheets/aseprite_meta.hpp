// What Aseprite lists under "meta". With several source files, each list runs through them in
// order, and counts frames from 0 in each.
#pragma once

#include "importer/sheets/builder.hpp"

namespace flipbook::core::importer {

struct AsepriteTag {
  std::string name;
  int from = 0;
  int to = 0;
  bool reversed = false;
  bool returns = false;  // ping-pong
  int passes = 0;        // 0 for a loop

  int length() const { return to - from + 1; }
};

struct AsepriteLayer {
  std::string name;
  bool is_group = false;
  BlendMode blend = nullptr;   // its opacity is in the exported pixels already
  std::map<int, int> z_index;  // by frame, where it is not 0
};

struct AsepriteSlice {
  std::string name;
  std::map<int, Vec2> pivots;  // on the sprite, each from that frame on
};

struct AsepriteMeta {
  bool signed_by_aseprite = false;
  bool tags_skip_empty_frames = false;  // where those are left out of the sheet
  std::vector<AsepriteTag> tags;
  std::vector<AsepriteLayer> layers;  // from the bottom up
  std::vector<AsepriteSlice> slices;  // that have a pivot

  int last_tagged() const;  // -1 without tags
  // For each tag, how often the list has started again by then. One file's tags are sorted by their
  // first frame, so this tells the files apart. Two that share it are `nested`, or else in two
  // files.
  std::vector<std::size_t> tag_groups(bool nested = true) const;
  bool tags_are_of_one_file() const { return tags.empty() || tag_groups().back() == 0; }
};

bool names_aseprite(const Json& meta);
AsepriteMeta read_aseprite_meta(const Json& meta, SheetBuilder& builder);

}  // namespace flipbook::core::importer
