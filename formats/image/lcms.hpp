// Owners of LittleCMS's objects.
#pragma once

#include <memory>
#include <new>
#include <type_traits>

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

namespace flipbook::core {

template <auto Free>
struct LcmsFree {
  void operator()(auto* object) const { Free(object); }
};

using LcmsContext = std::unique_ptr<std::remove_pointer_t<cmsContext>, LcmsFree<cmsDeleteContext>>;
using LcmsCurve = std::unique_ptr<cmsToneCurve, LcmsFree<cmsFreeToneCurve>>;
using LcmsProfile = std::unique_ptr<void, LcmsFree<cmsCloseProfile>>;
using LcmsTransform = std::unique_ptr<void, LcmsFree<cmsDeleteTransform>>;

// A null context would be the global one, with a game's own plug-ins and logging.
inline LcmsContext make_lcms_context() {
  LcmsContext context(cmsCreateContext(nullptr, nullptr));
  if (!context) throw std::bad_alloc();
  return context;
}

}  // namespace flipbook::core
