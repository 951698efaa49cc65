#include "core/trace/trace.hpp"

namespace kernelbind::trace {

std::atomic<bool> recording{false};

Time begin_command() { return 0; }
void record(const Command &) noexcept {}
Span::Span(std::string_view, std::string_view, cl_command_queue) noexcept {}
Span::~Span() = default;
void Span::note(std::string_view, std::string_view) noexcept {}
void release_context(cl_context) noexcept {}
void flush() noexcept {}

} // namespace kernelbind::trace
