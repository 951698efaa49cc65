#include "offline/targets/targets.hpp"

#include "support/strings.hpp"

namespace kernelbind::offline {

const TargetKind *find_target_kind(std::string_view name) {
  const auto *found = std::ranges::find(target_kinds, name, &TargetKind::name);
  return found == std::end(target_kinds) ? nullptr : *found;
}

std::vector<std::string_view> all_words(std::string_view TargetKind::*list) {
  std::vector<std::string_view> words;
  for (const TargetKind *kind : target_kinds)
    for (std::string_view rest = kind->*list; !rest.empty();)
      words.push_back(take_until(rest, ' '));
  return words;
}

} // namespace kernelbind::offline
