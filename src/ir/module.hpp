// What kernelbind knows about kernels, as plain data that outlives the parse:
//
//   kernel files --frontend::parse--> Program ... Module --emit::render--> NAME.kb.{h,hpp,c}
#pragma once

#include "ir/bounds.hpp"
#include "ir/network.hpp"
#include "ir/parameter_kind.hpp"
#include "ir/source_part.hpp"
#include "ir/type.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::ir {

enum class ImageKind {
  Image1D,
  Image1DArray,
  Image1DBuffer,
  Image2D,
  Image2DArray,
  Image2DDepth,
  Image2DArrayDepth,
  Image2DMsaa,
  Image2DArrayMsaa,
  Image2DMsaaDepth,
  Image2DArrayMsaaDepth,
  Image3D
};

/// The kind of memory object behind an image: depth and samples belong to its format.
constexpr ImageKind storage_kind(ImageKind kind) {
  using enum ImageKind;
  if (kind == Image2DDepth || kind == Image2DMsaa || kind == Image2DMsaaDepth)
    return Image2D;
  if (kind == Image2DArrayDepth || kind == Image2DArrayMsaa || kind == Image2DArrayMsaaDepth)
    return Image2DArray;
  return kind;
}

/// A set of two bits. Write does not promise that every element is written.
enum class Access { None = 0, Read = 1, Write = 2, ReadWrite = 3 };

constexpr Access operator|(Access a, Access b) {
  return static_cast<Access>(static_cast<int>(a) | static_cast<int>(b));
}

struct Parameter {
  std::string name; ///< Empty where the definition gives none.
  ParameterKind kind = ParameterKind::Value;
  /// The value, what a pointer points to, or a pipe's packet. Void for images and samplers.
  TypeId type = 0;
  ImageKind image = ImageKind::Image2D;
  /// The type as the user wrote it, for people: `global const real *`.
  std::string written_type;
  /// The whole type in the manner of Type::device_spelling, with the qualifiers that a
  /// redeclaration of the kernel must repeat: `__global const float *`, `__read_only image2d_t`.
  std::string device_spelling;
  /// What the qualifiers allow. None for values, samplers and local memory.
  Access declared_access = Access::None;
  /// What the kernel may do, from its body and the functions it calls. In doubt it says more.
  Access access = Access::None;
  /// A const buffer that is Read once all of Program::outside_functions are known to respect const.
  bool awaits_links = false;
  /// A buffer of numbers whose type a macro may choose, and so give another vector width.
  bool may_change_width = false;
  /// Intel FPGA: the most bytes that a local pointer may be given.
  std::optional<std::uint64_t> local_mem_size;
  /// Intel FPGA: the memory that the buffer should live in.
  std::string buffer_location;
};

using Extent = std::array<std::uint64_t, 3>;

/// What makes a kernel an entry of the registry, which kernelbind::builtins serves.
struct Builtin {
  std::string name; ///< The entry's name or alias, as it was asked for. It names the wrapper.
  std::string directives;
  std::vector<std::string> tuned; ///< The text of each tuned implementation, the best first.
  bool does_io = false;
  bool is_internal = false; ///< Only a network calls it, so it has no wrapper.
};

struct Kernel {
  std::string name;
  std::string doc; ///< The doc comment without its markers: valid UTF-8, lines joined by '\n'.
  Location location;
  std::vector<Parameter> parameters;

  std::optional<Extent> required_group_size;
  std::optional<Extent> max_group_size;         ///< max_work_group_size with three values.
  std::optional<std::uint64_t> max_group_items; ///< max_work_group_size with one value.
  std::optional<Extent> compute_units;
  bool single_work_item = false;
  bool forbids_offset = false;
  bool autorun = false; ///< Starts by itself, so it has no wrapper.
  bool uses_fp64 = false;
  /// A store through a const pointer was found. Without one, such a pointer is ReadWrite only for
  /// lack of proof.
  bool stores_through_const = false;
  std::uint64_t local_bytes = 0; ///< Of the local variables that its own body declares.
  /// The channels and program-scope pipes that it uses, itself or through functions.
  std::vector<std::string> channels_read;
  std::vector<std::string> channels_written;
  Bounds bounds;
  std::optional<Builtin> builtin;
  std::shared_ptr<const Network> network;
  bool is_generated = false; ///< From the source of a network's plan.

  /// Only a network calls it, so it has no wrapper.
  bool is_internal() const { return is_generated || (builtin && builtin->is_internal); }
};

enum class Dialect { Standard, Intel, Xilinx, Ti };
/// In the order of Dialect. Each has a constant in abi.h: `ti` has KB_DIALECT_TI.
inline constexpr std::array dialect_names{"standard", "intel", "xilinx", "ti"};

enum class Language { C, Cpp };

/// A device binary that a program carries, or searches for.
struct Binary {
  std::string file;                              ///< The file's name, without folders.
  std::shared_ptr<const std::string> bytes = {}; ///< Null if it is not embedded.
  bool is_recorded = false;                      ///< Made by kernelbind.
  bool is_object = false;                        ///< Functions to link. Always embedded.
  /// If the file is searched for, its record must have these digests. An empty one allows any.
  std::string linked_digest = {}, flags_digest = {};
};

/// A file that is compiled by itself, with the program's options, and then linked in.
struct LinkedSource {
  std::string file;
  std::string source; ///< As Program::source.
  Language language = Language::C;
  std::vector<SourcePart> source_parts = {};
};

/// Flags for the devices that match a selector.
struct DeviceOptions {
  std::string selector;
  std::vector<std::string> options; ///< Each whole, as in Program::options, but -U may be there.
};

/// A macro, constant or enumerator that the host gets too.
struct Export {
  std::string name;
  Scalar type = Scalar::Int; ///< Never Bool or Half.
  /// An integer as in Enumerator. A `double` holds any `float` exactly.
  std::variant<std::int64_t, double> value;
};

/// One source file under one set of macros: what becomes a cl_program.
struct Program {
  std::string file;    ///< The file's name, without folders.
  std::string variant; ///< Empty without --variant.
  /// The variant's own macros, as `T=float`. They are among the options too.
  std::vector<std::string> variant_macros;
  Dialect dialect = Dialect::Standard;
  Language language = Language::C;
  /// The text for the driver: includes are in place, with #line directives, and macros are not
  /// expanded.
  std::string source;
  /// By where they begin. Text may be put ahead of the source, but no other change keeps them true.
  std::vector<SourcePart> source_parts;
  /// The flags that the driver must see again, each whole: `-DT=unsigned int`, `-cl-std=CL2.0`.
  std::vector<std::string> options;
  /// They follow `options` on the devices that they are for.
  std::vector<DeviceOptions> device_options;
  /// Macros that each build must be given. The parse saw samples of them, which are not kept.
  std::set<std::string> required_macros;
  /// Macros that chose the file of an #include, and so cannot be changed at run time.
  std::vector<std::string> fixed_macros;
  /// The user's macros that are still defined at the end of the source.
  std::vector<std::string> final_macros;
  /// For an entry of the registry or a plan, the names that it declares outside functions.
  std::set<std::string> outer_names;
  /// For programs that were joined into this one, the source digest of each.
  std::vector<std::string> member_digests;
  /// Every file that was read, as a path that opens from the working folder.
  std::vector<std::string> dependencies;
  /// Each type comes after the types that it is made of.
  std::vector<Type> types;
  std::vector<Alias> aliases;
  std::vector<Kernel> kernels;
  /// Numbers for the headers, such as the sizes of a network's tensors. Each fits an `int`.
  std::vector<Enumerator> sizes;
  std::vector<Export> exports;

  /// The names and types of the functions that the kernels call and the source does not define.
  std::set<std::string> outside_functions;
  /// In a file without kernels, the same for each function that never writes to what is const.
  std::set<std::string> const_safe_functions;
  std::vector<LinkedSource> linked_sources;
  std::vector<Binary> binaries;
  /// Whether the module holds the source, for a device that has no binary.
  bool embeds_source = true;
  /// C++ as OpenCL C, which the module holds in place of the source. Its macros are expanded.
  std::string printed_source;
  bool is_library = false; ///< A driver is to link it into a library, for --link.
  /// False if only plans for CPUs or GPUs call it, so that no bitstream needs it.
  bool is_for_fpgas = true;

  /// Under --checked, the program that launches use in place of this one. Its source has the
  /// checks, and each kernel that has them has hidden parameters after its own.
  std::shared_ptr<Program> checked_form;
  /// In such a program, the lines and names that its reports give by index.
  std::vector<std::string> report_labels;

  bool has_cpp() const {
    return language == Language::Cpp ||
           std::ranges::count(linked_sources, Language::Cpp, &LinkedSource::language) != 0;
  }
};

struct Module {
  std::string name; ///< As given or as the file's stem; not yet an identifier.
  std::vector<Program> programs;
};

} // namespace kernelbind::ir
