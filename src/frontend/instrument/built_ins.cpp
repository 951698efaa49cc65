#include "frontend/instrument/built_ins.hpp"

#include "frontend/dialects/built_ins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace kernelbind::frontend::instrument {
namespace {

/// In `body` the arguments are kb_0 and so on, and the first `held` are evaluated once ahead of it.
/// Pointer N has kb_site_N and kb_of_N. `{call}` is the call.
BuiltInCheck built_in_macro(const BuiltInCall &call, std::string_view family,
                            std::vector<BuiltInCheck::Pointer> pointers, unsigned held,
                            const std::string &body) {
  std::vector<std::string> given, passed;
  std::string holding, extras;
  for (unsigned index = 0; index < call.arguments; ++index) {
    given.push_back(fmt::format("kb_given_{}", index));
    passed.push_back(index < held ? fmt::format("kb_{}", index) : given.back());
    if (index < held)
      holding += fmt::format("KB_TYPE({0}) kb_{1} = {0}; ", given.back(), index);
  }
  for (const BuiltInCheck::Pointer &pointer : pointers)
    extras += fmt::format(", kb_site_{0}, kb_of_{0}", pointer.argument);
  const std::string name =
      fmt::format("KB_{}_{}{}", family, call.arguments, call.returns_value ? "" : "_VOID");
  const std::string text = fmt::format(
      fmt::runtime(body), fmt::arg("call", fmt::format("kb_f({})", fmt::join(passed, ", "))));
  // The second macro gives the third a chance to take the list of arguments apart.
  return {std::move(pointers), name,
          fmt::format("#define {0}_LIST({1}) {1}\n"
                      "#define {0}(kb_f, kb_list{2}) {0}_APPLY((kb_f, {0}_LIST kb_list{2}))\n"
                      "#define {0}_APPLY(kb_all) {0}_BODY kb_all\n"
                      "#define {0}_BODY(kb_f, {1}{2}) ({{ {3}{4} }})\n",
                      name, fmt::join(given, ", "), extras, holding, text)};
}

/// The call if `condition` holds, and otherwise zero.
std::string call_if(const BuiltInCall &call, const std::string &condition) {
  if (!call.returns_value)
    return "if (" + condition + ") {call};";
  return "KB_TYPE({call}) kb_v[1] = {{}}; if (" + condition + ") kb_v[0] = {call}; kb_v[0];";
}

/// vload4(offset, p) and vstore4(data, offset, p), and their forms for halves.
BuiltInCheck vector_access(const BuiltInCall &call, bool stores) {
  const bool is_aligned = call.name.starts_with(stores ? "vstorea" : "vloada");
  const std::string_view data = stores ? "kb_0" : "kb_v[0]";
  const std::string lanes = call.has_vector ? fmt::format("KB_LANES({})", data) : "1";
  const std::string step = is_aligned ? fmt::format("vec_step({})", data) : lanes;
  const unsigned pointer = call.arguments - 1;
  return built_in_macro(
      call,
      fmt::format("{}{}{}", stores ? "STORE" : "LOAD", call.has_vector ? "_VECTOR" : "",
                  is_aligned ? "_ALIGNED" : ""),
      {{pointer, stores}}, call.arguments,
      call_if(call,
              fmt::format("KB_RUN(kb_site_{0}, kb_of_{0}, kb_{0}, (kb_size)kb_{1} * {2}, {3})",
                          pointer, pointer - 1, step, lanes)));
}

/// Each of the pointers is to one element.
BuiltInCheck element_access(const BuiltInCall &call, std::string_view family,
                            const std::vector<BuiltInCheck::Pointer> &pointers) {
  std::vector<std::string> conditions;
  for (const BuiltInCheck::Pointer &pointer : pointers)
    conditions.push_back(
        fmt::format("KB_RUN(kb_site_{0}, kb_of_{0}, kb_{0}, 0, 1)", pointer.argument));
  return built_in_macro(call, family, pointers, call.arguments,
                        call_if(call, fmt::format("{}", fmt::join(conditions, " && "))));
}

/// All of a group's work-items must make the call, so a bad one copies no elements. The event is
/// not held, since only a constant zero converts to one.
BuiltInCheck group_copy(const BuiltInCall &call) {
  const char *stride = call.arguments == 5 ? "kb_3" : "1";
  return built_in_macro(
      call, call.fills_local ? "COPY_IN" : "COPY_OUT", {{0, true}, {1, false}}, call.arguments - 1,
      fmt::format("if (!KB_STRIDED(kb_site_1, kb_of_1, kb_1, kb_2, {}) || "
                  "!KB_STRIDED(kb_site_0, kb_of_0, kb_0, kb_2, {})) "
                  "kb_2 = 0; {{call}};",
                  call.fills_local ? stride : "1", call.fills_local ? "1" : stride));
}

} // namespace

std::optional<BuiltInCheck> check_for(const BuiltInCall &call) {
  const llvm::StringRef name = call.name;
  if (name.starts_with("vload") && call.arguments == 2)
    return vector_access(call, false);
  if (name.starts_with("vstore") && call.arguments == 3)
    return vector_access(call, true);
  if (name.starts_with("atomic_compare_exchange"))
    return element_access(call, "EXCHANGE", {{0, true}, {1, true}});
  if (name.starts_with("atomic_") || name.starts_with("atom_"))
    return element_access(call, "ATOMIC", {{0, !name.starts_with("atomic_load")}});
  if (has_second_result(name))
    return element_access(call, "RESULT", {{call.arguments - 1, true}});
  if (name == "async_work_group_copy" || name == "async_work_group_strided_copy")
    return group_copy(call);
  return std::nullopt;
}

bool ignores_pointers(std::string_view name) {
  return llvm::is_contained<std::string_view>({"prefetch", "get_fence", "to_global", "to_local",
                                               "to_private", "__to_global", "__to_local",
                                               "__to_private", "printf"},
                                              name);
}

} // namespace kernelbind::frontend::instrument
