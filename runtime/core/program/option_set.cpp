#include "core/program/option_set.hpp"

#include "core/device/exit.hpp"
#include "core/program/literals.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <unordered_map>

namespace kernelbind {
namespace {

/// How many different options keep their builds: of those that the program holds, and of the rest.
constexpr size_t most_held_options = 1024, most_idle_options = 64;

struct OptionsTable {
  /// Those that are held or have builds.
  std::unordered_map<std::string_view, SharedOptions> by_text;
  /// Those that have builds, oldest first.
  std::list<SharedOptions> held, idle;

  SharedOptions hold(const Options &value, const std::string &text) {
    auto found = by_text.find(text);
    if (found == by_text.end()) {
      const auto made = std::make_shared<UniqueOptions>(UniqueOptions{value, text});
      found = by_text.emplace(made->text, made).first;
    }
    UniqueOptions &options = *found->second;
    if (options.holders++ == 0 && options.has_builds)
      held.splice(held.end(), idle, options.place);
    return found->second;
  }

  void let_go(UniqueOptions &options) noexcept {
    if (--options.holders != 0)
      return;
    if (options.has_builds)
      idle.splice(idle.end(), held, options.place);
    else
      by_text.erase(options.text);
  }

  /// Options whose builds are beyond a limit, or null.
  SharedOptions take_excess(size_t most_idle) noexcept {
    if (idle.size() <= most_idle && held.size() <= most_held_options)
      return nullptr;
    std::list<SharedOptions> &list = idle.size() > most_idle ? idle : held;
    SharedOptions oldest = std::move(list.front());
    list.pop_front();
    oldest->has_builds = false;
    if (oldest->holders == 0)
      by_text.erase(oldest->text);
    return oldest;
  }
};

void release_excess_builds(size_t most_idle, bool in_background) {
  // At exit, drivers may be gone.
  while (!has_exit_begun()) {
    const SharedOptions excess = Locked<OptionsTable>()->take_excess(most_idle);
    if (!excess)
      return;
    release_builds_with(excess, in_background);
  }
}

cl_int add_to_set(const char *function, kb_option_set *options, auto add) {
  return guard(function, [&] {
    require(options, "the set of options");
    Options value = options->value();
    add(value);
    options->assign(std::move(value));
  });
}

cl_int define_in_set(const char *function, kb_option_set *options, const char *name, auto value) {
  return add_to_set(function, options, [&](Options &all) {
    require(name, "the macro's name");
    if constexpr (std::is_arithmetic_v<decltype(value)>)
      all.define(name, literal_of(value));
    else
      all.define(name, value);
  });
}

cl_int create_set(const char *function, kb_option_set **made, auto value) {
  if (made)
    *made = nullptr;
  return guard(function, [&] {
    require(made, "the place for the options");
    *made = new kb_option_set(value());
  });
}

} // namespace

void note_build(const SharedOptions &options) {
  {
    const Locked<OptionsTable> table;
    if (options->has_builds)
      return;
    options->place = table->held.insert(table->held.end(), options);
    options->has_builds = true;
  }
  // Room for these options is made now and on this thread, so that a program which goes through
  // many cannot make builds faster than they are released.
  release_excess_builds(most_idle_options - 1, false);
}

} // namespace kernelbind

using namespace kernelbind;

kb_option_set::kb_option_set(Options value) : value_(std::move(value)), text_(value_.text()) {}

kb_option_set::kb_option_set(const kb_option_set *first, const kb_option_set &second)
    : kb_option_set(first ? first->value_.followed_by(second.value_) : second.value_) {}

kb_option_set::~kb_option_set() {
  if (!unique_)
    return;
  Locked<OptionsTable>()->let_go(*unique_);
  try {
    // A release may store a program in the cache, which takes long, and the caller may hold a lock.
    release_excess_builds(most_idle_options, true);
  } catch (const std::exception &) {
    // They stay until their module or context is released.
  }
}

void kb_option_set::assign(Options value) {
  if (was_retained_ || key() != this)
    fail(CL_INVALID_OPERATION,
         "the options have been used, so they cannot change: add to a copy from kb_copy_options");
  text_ = value.text();
  value_ = std::move(value);
}

const SharedOptions &kb_option_set::use() const {
  if (key() != this)
    return unique_;
  if (const Locked<OptionsTable> table; key() == this) {
    if (!value_.empty())
      unique_ = table->hold(value_, text_);
    key_.store(unique_.get(), std::memory_order_release);
  }
  return unique_;
}

void kb_option_set::retain() const {
  was_retained_.store(true, std::memory_order_relaxed);
  references_.fetch_add(1, std::memory_order_relaxed);
}

void kb_option_set::release() const {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
    delete this;
}

cl_int kb_create_options(const char *text, kb_option_set **options) {
  return create_set(__func__, options, [&] { return Options::parse_strictly(text ? text : ""); });
}

cl_int kb_copy_options(const kb_option_set *options, kb_option_set **copy) {
  return create_set(__func__, copy, [&] { return options ? options->value() : Options(); });
}

void kb_retain_options(const kb_option_set *options) {
  if (options)
    options->retain();
}

void kb_release_options(const kb_option_set *options) {
  if (options)
    options->release();
}

cl_int kb_add_options(kb_option_set *options, const char *text) {
  return add_to_set(__func__, options, [&](Options &all) {
    all = all.followed_by(Options::parse_strictly(text ? text : ""));
  });
}

cl_int kb_merge_options(kb_option_set *options, const kb_option_set *more) {
  return add_to_set(__func__, options, [&](Options &all) {
    if (more)
      all = all.followed_by(more->value());
  });
}

cl_int kb_define(kb_option_set *options, const char *name, const char *value) {
  return define_in_set(__func__, options, name, value ? value : "1");
}

cl_int kb_define_int(kb_option_set *options, const char *name, int64_t value) {
  return define_in_set(__func__, options, name, value);
}

cl_int kb_define_uint(kb_option_set *options, const char *name, uint64_t value) {
  return define_in_set(__func__, options, name, value);
}

cl_int kb_define_float(kb_option_set *options, const char *name, float value) {
  return define_in_set(__func__, options, name, value);
}

cl_int kb_define_double(kb_option_set *options, const char *name, double value) {
  return define_in_set(__func__, options, name, value);
}

cl_int kb_add_include(kb_option_set *options, const char *name, const char *text) {
  return add_to_set(__func__, options, [&](Options &all) {
    require(name, "the file's name");
    require(text, "the file's text");
    all.include(name, text);
  });
}

const char *kb_options_text(const kb_option_set *options) {
  return options ? options->text().c_str() : "";
}
