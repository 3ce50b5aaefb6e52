#include "importer/pack/pictures/clip_encoder.hpp"

namespace flipbook::core::importer {

Result<ClipFidelity> encode_clip(const ClipReader&, Quality, int, const Observer&,
                                 const ByteSink&) {
  return unsupported_error("clips cannot be packed yet");
}

}  // namespace flipbook::core::importer
