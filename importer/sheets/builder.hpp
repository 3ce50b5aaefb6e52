// A sheet while it is being read.
#pragma once

#include <map>
#include <span>

#include "formats/base/json.hpp"
#include "importer/sheets/sheet.hpp"

namespace flipbook::core::importer {

// Keeps the first fault and carries on with a harmless value, so that reading stays linear.
class SheetBuilder {
 public:
  explicit SheetBuilder(const fs::path& named) : file(named) { sheet.files = {named}; }

  void fail(std::string place, std::string message, ErrorCode code = ErrorCode::invalid);
  void warn(std::string message);
  void note(const std::string& message);

  // Each takes nothing where the file has no number. `pixels` rounds.
  int whole(std::optional<double> number, const std::string& place, int low, int high);
  int pixels(std::optional<double> number, const std::string& place, int low = 0);
  double coordinate(std::optional<double> number, const std::string& place);

  // Finds the picture that `file` calls `stated`. Only the `sole` picture of a file may go by that
  // file's name instead.
  void add_page(const std::string& stated, const std::string& place, bool sole = true);
  // The first is the whole sheet, whatever its name. Returns the name, which gets a number if it is
  // taken. One without frames makes no clip but takes its name, so that the others keep theirs.
  std::string add_sequence(std::string name, std::vector<std::size_t> frames,
                           bool ignore_case = false);
  // Counts frames that are about to be made, and fails once they are too many.
  bool admit_frames(std::int64_t count, const std::string& place);

  Sheet sheet;
  fs::path file;  // that is being read
  std::optional<Error> fault;
  std::vector<Error> warnings;
  std::vector<std::string> notes;

 private:
  std::map<std::string, int> names_;  // with the last number that each was given
  std::int64_t admitted_ = 0;
};

// One for each way to describe a sheet. They start from `builder.file`, and open no picture.
void read_json_sheet(SheetBuilder& builder);
void read_xml_sheet(SheetBuilder& builder);

std::optional<double> number_of(const Json& json);  // other programs may quote one

// `"a", "b", "c" and 4 more`, for a message.
std::string some_of(std::span<const std::string> names);

}  // namespace flipbook::core::importer
