#include "tools/translation/exchange/gettext.hpp"

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>
#include <type_traits>

#include <fmt/format.h>
#include <gettext-po.h>

#include "player/platform/files.hpp"
#include "system/files.hpp"
#include "system/scratch_file.hpp"

namespace flipbook::core {
namespace {

template <class Handle>
using PoOwner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

// One call of the library. Its parser is global and its handlers get no pointer of ours, so calls
// take turns, and the handlers find theirs in `current_`.
class GettextCall {
 public:
  // `work` is given the handlers. It may own nothing, since a fatal error jumps out of it.
  template <class Work>
  static Status make(const Work& work) {
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    GettextCall call;
    current_ = &call;
    call.run(work);
    current_ = nullptr;
    return call.status_;
  }

 private:
  template <class Work>
  void run(const Work& work) {
    static constexpr po_xerror_handler handlers{on_error, on_clash};
    if (setjmp(escape_) == 0) work(&handlers);
  }

  void note(std::size_t line, std::string_view text) {
    if (!status_) return;                             // the rest follow from the first
    if (text == "end-of-line within string") --line;  // it has already counted that end
    if (text.ends_with(" within string") && text.starts_with("end-of-"))
      text = "a quote is not closed";
    else if (text == "invalid control sequence")
      text = R"(a backslash starts no escape that PO has; write \\ for the sign itself)";
    else if (text == "duplicate message definition")
      text = "an earlier entry has the same msgctxt and msgid";
    else if (text == "syntax error")
      text =
          R"(this is not PO here; write a quote within a text as \", and end each line with one)";
    const bool has_line = line != 0 && line != SIZE_MAX;
    status_ =
        Error{.place = has_line ? fmt::format("line {}", line) : "", .message = std::string(text)};
  }

  static void on_error(int severity, po_message_t, const char* file, std::size_t line, std::size_t,
                       int, const char* text) {
    if (severity != PO_SEVERITY_WARNING) current_->note(file != nullptr ? line : 0, text);
    if (severity == PO_SEVERITY_FATAL_ERROR) std::longjmp(current_->escape_, 1);
  }

  static void on_clash(int severity, po_message_t message, const char* file, std::size_t line,
                       std::size_t column, int is_long, const char* text, po_message_t, const char*,
                       std::size_t, std::size_t, int, const char*) {
    on_error(severity, message, file, line, column, is_long, text);
  }

  static inline GettextCall* current_ = nullptr;
  Status status_;
  std::jmp_buf escape_;
};

Error scratch_failure(std::error_code cause) {
  return system_failure("", "use the temporary folder", cause);
}

PoEntry entry_of(po_message_t message) {
  PoEntry entry{.source = po_message_msgid(message),
                .translation = po_message_msgstr(message),
                .is_fuzzy = po_message_is_fuzzy(message) != 0,
                .is_obsolete = po_message_is_obsolete(message) != 0,
                .has_plural = po_message_msgid_plural(message) != nullptr};
  if (const char* context = po_message_msgctxt(message)) entry.context = context;
  if (const char* old_source = po_message_prev_msgid(message)) entry.old_source = old_source;
  return entry;
}

po_message_t message_of(const PoEntry& entry) {
  po_message_t message = po_message_create();
  if (entry.context) po_message_set_msgctxt(message, entry.context->c_str());
  po_message_set_msgid(message, entry.source.c_str());
  po_message_set_msgstr(message, entry.translation.c_str());
  po_message_set_fuzzy(message, entry.is_fuzzy ? 1 : 0);
  if (!entry.old_source.empty()) po_message_set_prev_msgid(message, entry.old_source.c_str());
  const std::string comments = fmt::format("{}", fmt::join(entry.comments, "\n"));
  po_message_set_extracted_comments(message, comments.c_str());
  for (const std::string& reference : entry.references)
    po_message_add_filepos(message, reference.c_str(), SIZE_MAX);
  return message;
}

Result<std::vector<PoEntry>> entries_in(const ScratchFile& scratch) {
  const std::string name = library_path(scratch.path());
  PoOwner<po_file_t> file(nullptr, po_file_free);
  const Status status = GettextCall::make(
      [&](po_xerror_handler_t handlers) { file.reset(po_file_read(name.c_str(), handlers)); });
  if (!status) return status.error();
  if (!file) return scratch_failure(last_system_error());

  std::vector<PoEntry> entries;
  for (const char* const* domain = po_file_domains(file.get()); *domain != nullptr; ++domain) {
    const PoOwner<po_message_iterator_t> walk(po_message_iterator(file.get(), *domain),
                                              po_message_iterator_free);
    while (po_message_t message = po_next_message(walk.get())) entries.push_back(entry_of(message));
  }
  return entries;
}

bool says_the_same(const PoEntry& a, const PoEntry& b) {
  return a.context == b.context && a.source == b.source && a.translation == b.translation;
}

}  // namespace

Result<std::vector<PoEntry>> parse_po(std::string_view text) {
  std::error_code failure;
  const ScratchFile scratch(failure);
  if (failure) return scratch_failure(failure);
  OpenFile stream = create_file(scratch.path(), IfPresent::empty_it, failure);
  if (!stream) return scratch_failure(failure);
  if (std::fwrite(text.data(), 1, text.size(), stream.get()) != text.size() ||
      std::fclose(stream.release()) != 0)
    return scratch_failure(last_system_error());

  return entries_in(scratch);
}

Result<std::string> print_po(std::span<const PoEntry> entries) {
  const PoOwner<po_file_t> file(po_file_create(), po_file_free);
  const PoOwner<po_message_iterator_t> end(po_message_iterator(file.get(), nullptr),
                                           po_message_iterator_free);
  for (const PoEntry& entry : entries) po_message_insert(end.get(), message_of(entry));

  std::error_code failure;
  const ScratchFile scratch(failure);
  if (failure) return scratch_failure(failure);
  const std::string name = library_path(scratch.path());
  const Status status = GettextCall::make(
      [&](po_xerror_handler_t handlers) { po_file_write(file.get(), name.c_str(), handlers); });
  if (!status) return Error{.code = ErrorCode::io, .message = status.error().message};
  // Debian's build says nothing when a write fails.
  const auto back = entries_in(scratch);
  if (!back || !std::ranges::equal(*back, entries, says_the_same)) {
    return Error{.code = ErrorCode::io,
                 .message = "the PO file was not written whole; is the temporary folder full?"};
  }

  const std::uintmax_t size = fs::file_size(scratch.path(), failure);
  if (failure) return scratch_failure(failure);
  const InputFile written(scratch.path(), failure);
  if (failure) return scratch_failure(failure);
  std::string text(size, '\0');
  if (written.read(0, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()}) != size)
    return scratch_failure(std::make_error_code(std::errc::io_error));
  return text;
}

}  // namespace flipbook::core
