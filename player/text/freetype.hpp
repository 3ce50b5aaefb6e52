// Owners of FreeType's handles. A library and its faces belong to one thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <freetype/freetype.h>

namespace flipbook::core {

struct FreeTypeCloser {
  void operator()(FT_Library library) const { FT_Done_FreeType(library); }
  void operator()(FT_Face face) const { FT_Done_Face(face); }
};
using FreeTypeLibrary = std::unique_ptr<FT_LibraryRec_, FreeTypeCloser>;
using FreeTypeFace = std::unique_ptr<FT_FaceRec_, FreeTypeCloser>;

inline FreeTypeLibrary open_freetype() {
  FT_Library library = nullptr;
  FT_Init_FreeType(&library);
  return FreeTypeLibrary(library);
}

// Null when `file` is not a font. It must outlive the face.
inline FreeTypeFace open_face(FT_Library library, std::span<const std::uint8_t> file) {
  FT_Face face = nullptr;
  FT_New_Memory_Face(library, file.data(), static_cast<FT_Long>(file.size()), 0, &face);
  return FreeTypeFace(face);
}

}  // namespace flipbook::core
