// Prints the functions of an IR file whose names start with "kernel_", or their problems. As a
// program of its own, it keeps our LLVM apart from the drivers'.
#include "printer/print.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

using namespace kernelbind::printer;

int main(int count, char **words) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseIRFile(count > 1 ? words[1] : "-", error, context);
  if (!module) {
    error.print(words[0], llvm::errs());
    return 2;
  }
  std::vector<Kernel> kernels;
  for (llvm::Function &function : *module)
    if (function.getName().starts_with("kernel_")) {
      kernels.push_back({&function, function.getName().str(), {}, "", false});
      for (const llvm::Argument &argument : function.args())
        kernels.back().parameters.push_back({argument.getName().str(), ""});
    }

  const std::vector<PrintedKernel> results = print(*module, kernels, {{"/usr/"}, {}});
  std::vector<const PrintedKernel *> printed;
  for (const PrintedKernel &result : results) {
    for (const Problem &problem : result.problems) {
      llvm::errs() << problem.place.line << ": " << problem.message << ";";
      for (const Frame &call : problem.calls)
        llvm::errs() << " " << call.function << ":" << call.line;
      llvm::errs() << "\n";
    }
    if (result.problems.empty())
      printed.push_back(&result);
  }
  llvm::outs() << program_text(printed);
  return printed.size() == results.size() ? 0 : 1;
}
