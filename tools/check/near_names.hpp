// Names that may be slips for one another.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core {

// Finds the names that differ from another only in letter case, or by one letter of any script:
// one that is added, missing, wrong or swapped with its neighbour. A lone letter is like no other.
class NearNames {
 public:
  void add(const std::string& name);
  std::vector<std::string> near_to(const std::string& name) const;  // in order, and without itself

 private:
  std::multimap<std::string, std::string> by_remnant_;  // what is left of each without one letter
};

// Whether two names that are near look like members of a series: key1 and key2, doorA and doorB.
bool are_in_series(std::string_view one, std::string_view other);

}  // namespace flipbook::core
