// What keeps the symbols of one library's module from those of another's.
//
// Two modules may agree in name, signatures and flags, and differ in their code alone. Their
// headers must still name different symbols, yet no header may change with a kernel's body or with
// the folder that it is in. So a module's id holds its owner's name. With no owner, it holds a
// digest of the code as it was first generated, which later runs take from the header in place.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind::emit {

struct Naming {
  std::string outer_namespace; ///< Empty, or nested as in `a::b`.
  std::string owner;           ///< The library or program, if the user named it.
  std::string earlier_header;  ///< The text of the NAME.kb.h that is being replaced, if any.
};

/// Generated text holds its own digest, so these are written first and replaced at the end: one in
/// the id, and one in kb_module_extension. Users' text is escaped, and so never holds them.
inline constexpr std::string_view code_digest_placeholder = "\1\1\1\1\1\1\1\1";
inline constexpr std::string_view current_digest_placeholder = "\2\2\2\2\2\2\2\2";

/// Replaces each placeholder in place. The digest has a placeholder's length.
void fill_digest(std::string &text, std::string_view placeholder, std::string_view digest);

/// The code digest in `header`, if its symbols start as `tables` does. Otherwise empty.
std::string_view earlier_code_digest(std::string_view header, std::string_view tables);

} // namespace kernelbind::emit
