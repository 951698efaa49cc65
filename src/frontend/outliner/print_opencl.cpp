#include "frontend/outliner/print_opencl.hpp"

#include "printer/print.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace kernelbind::outliner {
namespace {

class KeepModule : public clang::EmitLLVMOnlyAction {
public:
  KeepModule(llvm::LLVMContext &context, std::unique_ptr<llvm::Module> &module)
      : EmitLLVMOnlyAction(&context), module_(module) {}

private:
  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    module_ = takeModule();
  }

  std::unique_ptr<llvm::Module> &module_;
};

llvm::StringRef argument_info(const llvm::Argument &argument, const char *subject) {
  const llvm::MDNode &list = *argument.getParent()->getMetadata(subject);
  return llvm::cast<llvm::MDString>(list.getOperand(argument.getArgNo()))->getString();
}

/// Empty where the printer can tell it from the IR.
std::string declared_type(const llvm::Argument &argument) {
  const llvm::StringRef type = argument_info(argument, "kernel_arg_base_type");
  if (llvm::Regex("^image[123]d[a-z_]*_t$").match(type))
    return fmt::format("{} {}", argument_info(argument, "kernel_arg_access_qual").str(),
                       type.str());
  if (type == "sampler_t")
    return type.str();
  std::string numbers;
  if (llvm::SmallVector<llvm::StringRef> parts;
      llvm::Regex("^(u?(char|short|int|long)|half|float|double)( "
                  "__attribute__..ext_vector_type.([0-9]+)...)?\\*?$")
          .match(type, &parts))
    numbers = (parts[1] + parts[4]).str();
  if (!type.ends_with("*"))
    return numbers;
  // A driver may align local memory by the pointer's type, and a vector may alias anything.
  if (const std::uint64_t bytes =
          std::min<std::uint64_t>(argument.getParamAlign().valueOrOne().value(), 128);
      numbers.empty())
    numbers = bytes == 1    ? "uchar"
              : bytes <= 16 ? fmt::format("uchar{}", bytes)
                            : fmt::format("ulong{}", bytes / 8);
  const unsigned space = argument.getType()->getPointerAddressSpace();
  const llvm::StringRef qualifiers = argument_info(argument, "kernel_arg_type_qual");
  return fmt::format("{} {}{} *{}",
                     space == 1   ? "global"
                     : space == 2 ? "constant"
                                  : "local",
                     space != 2 && qualifiers.contains("const") ? "const " : "", numbers,
                     qualifiers.contains("restrict") ? "restrict" : "");
}

printer::Kernel describe_kernel(llvm::Function &function) {
  printer::Kernel kernel{&function, function.getName().str(), {}, "", false};
  for (const llvm::Argument &argument : function.args()) {
    const std::string name = argument.getName().str();
    kernel.parameters.push_back({name.empty() || printer::is_reserved(name)
                                     ? fmt::format("argument{}", argument.getArgNo())
                                     : name,
                                 declared_type(argument)});
  }
  for (const char *attribute :
       {"reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size"})
    if (const llvm::MDNode *list = function.getMetadata(attribute)) {
      std::vector<std::uint64_t> sizes;
      for (const llvm::MDOperand &size : list->operands())
        sizes.push_back(llvm::mdconst::extract<llvm::ConstantInt>(size)->getZExtValue());
      kernel.attributes +=
          fmt::format("{}__attribute__(({}({})))", kernel.attributes.empty() ? "" : " ", attribute,
                      fmt::join(sizes, ", "));
    }
  return kernel;
}

} // namespace

sycl::Printed print_opencl(const std::string &path, const std::vector<std::string> &flags) {
  std::vector<std::string> words{"--target=spir64",
                                 "-xclcpp",
                                 "-resource-dir",
                                 KERNELBIND_CLANG_RESOURCES,
                                 "-O2",
                                 "-gline-tables-only",
                                 "-fdebug-compilation-dir=.",
                                 "-fno-discard-value-names",
                                 "-Xclang",
                                 "-disable-llvm-passes",
                                 "-Xclang",
                                 "-disable-lifetime-markers"};
  words.insert(words.end(), flags.begin(), flags.end());
  words.emplace_back("-w");
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  const auto source = llvm::MemoryBuffer::getFile(path);
  if (!source ||
      !clang::tooling::runToolOnCodeWithArgs(std::make_unique<KeepModule>(context, module),
                                             (*source)->getBuffer(), words, "program.clcpp") ||
      !module)
    return {"", "Clang cannot compile it by itself\n"};

  std::vector<printer::Kernel> kernels;
  for (llvm::Function &function : *module)
    if (!function.isDeclaration() && function.hasMetadata("kernel_arg_base_type") &&
        !function.hasLocalLinkage() &&
        function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL &&
        !function.getName().starts_with("_GLOBAL__")) {
      for (const llvm::Argument &argument : function.args())
        if (argument_info(argument, "kernel_arg_type_qual") == "pipe" ||
            argument_info(argument, "kernel_arg_base_type") == "queue_t")
          return {"",
                  fmt::format("kernel '{}' takes a pipe or a queue\n", function.getName().str())};
      kernels.push_back(describe_kernel(function));
    }
  const std::vector<printer::PrintedKernel> results =
      printer::print(*module, kernels, {{}, {}, true});
  std::vector<const printer::PrintedKernel *> all;
  std::string problems;
  for (const printer::PrintedKernel &result : results) {
    all.push_back(&result);
    for (const printer::Problem &problem : result.problems)
      for (const printer::Frame &call : problem.calls)
        problems +=
            fmt::format("{}:{}: {}\n", call.file, call.line,
                        &call == &problem.calls.front() ? problem.message
                                                        : "called from '" + call.function + "'");
  }
  return {problems.empty() ? printer::program_text(all) : "", problems};
}

} // namespace kernelbind::outliner
