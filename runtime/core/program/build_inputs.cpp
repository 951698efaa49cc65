#include "core/program/build_inputs.hpp"

#include "core/binary/forms.hpp"
#include "core/device/exit.hpp"
#include "core/program/cached_programs.hpp"
#include "core/program/choice.hpp"
#include "core/program/source_build.hpp"
#include "core/trace/trace.hpp"

namespace kernelbind {
namespace {

std::string join(const char *const *pieces) {
  std::string text;
  for (const char *piece : strings_of(pieces))
    text += piece;
  return text;
}

Program load_or_build(const Recipe &recipe, cl_context context, const DeviceFacts &device,
                      cl_command_queue waiting) {
  trace::Span span("build", recipe.name, waiting);
  span.note("device", device.name);
  const auto build = [&] {
    span.note("from", "source");
    return build_from_source(recipe, context, device);
  };
  if (!is_cacheable(recipe))
    return build();

  const cache::Key key = program_key(recipe, device);
  std::optional<Program> program = load_program(key, recipe, context, device);
  if (!program) {
    const cache::KeyLock lock(key);
    program = load_program(key, recipe, context, device);
    if (!program) {
      Program built = build();
      store_program(key, built, device, lock.has_waiters());
      return built;
    }
  }
  span.note("from", "cache");
  return std::move(*program);
}

} // namespace

std::string describe(const kb_program &program) {
  return *program.variant ? concat(program.file, " (", program.variant, ')') : program.file;
}

Recipe::Recipe(const kb_program &program, const Options &run_time_options,
               const DeviceFacts &device)
    : name(describe(program)) {
  if (program.extension)
    forms = std::make_shared<binary::Forms>(program, run_time_options, device);
  const Options options = Options::generated_for(program).followed_by(run_time_options);
  source = options.prologue() + join(program.source);
  // NVIDIA's compiler takes another vendor's attribute for an error.
  if (program.dialect != KB_DIALECT_STANDARD)
    source.insert(
        0, "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wunknown-attributes\"\n#endif\n");
  flags = options.flags();
  for (const kb_check &check : std::span(program.checks, program.check_count))
    checks.push_back(join(check.text));
}

Program obtain_program(const Recipe &recipe, cl_context context, const DeviceFacts &device,
                       cl_command_queue waiting) {
  const auto from_source = [&] { return load_or_build(recipe, context, device, waiting); };
  Program program = recipe.forms
                        ? binary::choose_form(recipe, context, device, waiting, from_source)
                        : from_source();
  protect_exit();
  return program;
}

} // namespace kernelbind
