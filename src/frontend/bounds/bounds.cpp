#include "frontend/bounds/bounds.hpp"

#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>

namespace kernelbind::frontend {
namespace {

/// Turns what the evaluator found into one kernel's IR.
class BoundsCollector {
public:
  BoundsCollector(Evaluator &evaluator, ir::Kernel &kernel,
                  llvm::function_ref<ir::Location(clang::SourceLocation)> cite)
      : terms_(evaluator.terms()), kernel_(kernel), formulas_(kernel.bounds.formulas), cite_(cite) {
    formulas_.arrays = evaluator.arrays();
    // Writes come first, as only so many accesses are kept.
    for (const bool is_write : {true, false})
      for (const FoundAccess &access : evaluator.accesses())
        if (access.is_write == is_write) {
          choices_ = 0;
          add_choices(access, access.buffer, access.guard);
        }
  }

private:
  static constexpr std::size_t most_accesses = 128, most_terms = 2048, most_choices = 16;

  void add_choices(const FoundAccess &access, TermId buffer, TermId guard) {
    const auto [op, type, operands] = terms_[buffer];
    if (op == Op::buffer && guard != Terms::no) {
      add(access, operands[0], guard);
    } else if (op == Op::select && ++choices_ <= most_choices) {
      add_choices(access, operands[1], terms_.both(guard, operands[0]));
      add_choices(access, operands[2], terms_.both(guard, terms_.negation(operands[0])));
    }
  }

  void add(const FoundAccess &access, std::uint32_t target, TermId guard) {
    const std::size_t parameters = kernel_.parameters.size();
    const bool is_local =
        target >= parameters || kernel_.parameters[target].kind == ir::ParameterKind::Local;
    TermId offset = access.offset;
    if (const auto fixed = terms_.value_of(offset);
        fixed && target >= parameters && *fixed >= 0 &&
        *fixed + access.bytes <= formulas_.arrays[target - parameters].bytes)
      return;
    // Local addresses have 32 bits on many devices.
    if (is_local)
      offset = terms_.convert({32, true, true}, offset);
    if (!seen_.insert({2 * target + access.is_write, offset, guard, access.bytes}).second)
      return;
    if (!terms_.may_hold(guard))
      return add_gap(access, target, terms_.obstacle_in(guard).value_or(Obstacle::Undefined));
    if (formulas_.accesses.size() >= most_accesses || formulas_.terms.size() >= most_terms)
      return add_gap(access, target, Obstacle::Size);
    if (terms_[offset].op == Op::unknown) {
      add_gap(access, target, *terms_.obstacle_in(offset));
      if (is_local)
        return;
    }
    ir::Location location = cite_(access.location);
    const TermId own_offset = copy(offset);
    formulas_.accesses.push_back({target, own_offset, copy(guard),
                                  static_cast<std::uint32_t>(access.bytes), access.is_write,
                                  location.line, std::move(location.file)});
  }

  void add_gap(const FoundAccess &access, std::uint32_t target, Obstacle obstacle) {
    std::vector<ir::Gap> &gaps = kernel_.bounds.gaps;
    if (llvm::none_of(gaps, [&](const ir::Gap &gap) {
          return gap.target == target && gap.is_write == access.is_write &&
                 gap.obstacle == obstacle;
        }))
      gaps.push_back({target, access.is_write, obstacle, cite_(access.location)});
  }

  TermId copy(TermId id) {
    if (const auto found = copies_.find(id); found != copies_.end())
      return found->second;
    bounds::Term term = terms_[id];
    for (unsigned i = 0; i < arity(term.op); ++i)
      term.operands[i] = copy(term.operands[i]);
    if (term.op == Op::counter)
      term.operands[0] = counters_++;
    formulas_.terms.push_back(term);
    return copies_[id] = static_cast<TermId>(formulas_.terms.size() - 1);
  }

  Terms &terms_;
  ir::Kernel &kernel_;
  bounds::Formulas &formulas_;
  llvm::function_ref<ir::Location(clang::SourceLocation)> cite_;
  llvm::SmallDenseMap<TermId, TermId, 32> copies_;
  llvm::SmallDenseSet<std::tuple<std::uint32_t, TermId, TermId, std::int64_t>, 8> seen_;
  std::uint32_t counters_ = 0;
  std::size_t choices_ = 0;
};

/// For each use of a buffer that the analysis of access allows for, and of which nothing was found.
void explain_the_rest(ir::Kernel &kernel, Obstacle obstacle,
                      const clang::FunctionDecl *followed = nullptr) {
  const std::size_t count = kernel.parameters.size();
  llvm::SmallVector<ir::Access, 32> found(count);
  const auto note = [&](const auto &all) {
    for (const auto &each : all)
      if (each.target < count)
        found[each.target] =
            found[each.target] | (each.is_write ? ir::Access::Write : ir::Access::Read);
  };
  note(kernel.bounds.formulas.accesses);
  note(kernel.bounds.gaps);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (followed && !followed->getParamDecl(i)->isReferenced())
      continue;
    const ir::Parameter &parameter = kernel.parameters[i];
    const bool is_written = parameter.access >= ir::Access::Write;
    const bool is_missing = found[i] < (is_written ? ir::Access::Write : parameter.access);
    if (parameter.kind == ir::ParameterKind::Local
            ? found[i] == ir::Access::None && obstacle != Obstacle::Pointer
            : is_missing && (parameter.kind == ir::ParameterKind::Global ||
                             parameter.kind == ir::ParameterKind::Constant))
      kernel.bounds.gaps.push_back(
          {i, is_written || parameter.kind == ir::ParameterKind::Local, obstacle, kernel.location});
  }
}

} // namespace

ir::Program with_bounds(ir::Program program, const ParsedFile &parsed,
                        const Declarations &declarations, const Flattened &flattened,
                        const Flags &flags, bool has_other_builds) {
  clang::ASTContext &context = parsed.context;
  if (program.language != ir::Language::C || context.getTypeSize(context.getSizeType()) != 64) {
    for (ir::Kernel &kernel : program.kernels)
      explain_the_rest(kernel, Obstacle::Language);
    return program;
  }
  const Variation variation(flattened, program.source, flags, has_other_builds, context);
  Evaluator evaluator(parsed, variation);
  for (std::size_t i = 0; i < program.kernels.size(); ++i) {
    ir::Kernel &kernel = program.kernels[i];
    const std::optional<Obstacle> obstacle = evaluator.run(*declarations.kernels[i]);
    const auto cite = [&](clang::SourceLocation location) {
      ir::Location cited = parsed.locator.cite(location, flattened);
      return cited.line != 0 ? cited : kernel.location;
    };
    if (!obstacle)
      BoundsCollector(evaluator, kernel, cite);
    explain_the_rest(kernel, obstacle.value_or(Obstacle::Pointer),
                     obstacle ? nullptr : declarations.kernels[i]);
  }
  return program;
}

} // namespace kernelbind::frontend
