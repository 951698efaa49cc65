#include "warp.hpp"

#include <bit>
#include <cstring>

namespace ptx {
namespace {

Size position(std::size_t index, Size size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

std::size_t volume(Size size) { return size[0] * size[1] * size[2]; }

bool is_collective(const Instruction &instruction) {
  return !instruction.function && (instruction.has("sync") || instruction.has("commit_group") ||
                                   instruction.has("wait_group") || instruction.has("fence"));
}

} // namespace

void run(const Launch &launch) {
  const std::size_t count = (volume(launch.group_size) + 31) / 32;
  for (std::size_t group = 0; group < volume(launch.groups); ++group) {
    SharedMemory shared(launch.kernel.shared_bytes, count);
    std::deque<Warp> warps;
    for (unsigned index = 0; index < count; ++index)
      warps.emplace_back(launch, shared, position(group, launch.groups), index);
    for (std::size_t waiting = count; waiting > 0; shared.barrier()) {
      waiting = 0;
      for (Warp &warp : warps)
        waiting += warp.run_to_barrier();
      require(waiting % count == 0, "only some warps reach a barrier");
    }
  }
}

Warp::Warp(const Launch &launch, SharedMemory &shared, Size group, unsigned index)
    : launch_(launch), shared_(shared), index_(index),
      private_(32 * launch.kernel.private_bytes, std::byte{0xff}) {
  registers_.reserve(launch.kernel.values.size());
  for (const Bits value : launch.kernel.values)
    registers_.emplace_back().fill(value);
  const auto special = [&](const std::string &name, auto value_in) {
    if (const auto found = launch.kernel.names.find(name); found != launch.kernel.names.end())
      for (unsigned lane = 0; lane < 32; ++lane)
        registers_[found->second][lane] = value_in(32 * index + lane);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "xyz"[axis]);
    special("%tid." + letter, [&](auto id) { return position(id, launch.group_size)[axis]; });
    special("%ntid." + letter, [&](auto) { return launch.group_size[axis]; });
    special("%ctaid." + letter, [&](auto) { return group[axis]; });
    special("%nctaid." + letter, [&](auto) { return launch.groups[axis]; });
    // NVIDIA's compiler finds the first group, the offset and the number of groups in these.
    for (unsigned kind = 0; kind < 3; ++kind)
      special("%envreg" + std::to_string(3 * kind + axis),
              [&](auto) { return kind == 2 ? launch.groups[axis] : 0; });
  }
  for (unsigned lane = 0; lane < 32 && 32 * index + lane < volume(launch.group_size); ++lane)
    alive_ |= 1U << lane;
  paths_[0] = alive_;
}

bool Warp::run_to_barrier() {
  const std::vector<Instruction> &code = launch_.kernel.code;
  while (alive_) {
    // The threads that are furthest behind go first, so that paths join again.
    const auto path = std::ranges::find_if(paths_, [&](const auto &each) {
      return each.second == alive_ || !is_collective(code.at(each.first));
    });
    require(path != paths_.end(), "only some threads reach an instruction for the whole warp");
    const auto [counter, present] = *path;
    paths_.erase(path);
    const Instruction &instruction = code.at(counter);
    Mask lanes = 0;
    for (unsigned lane = 0; lane < 32; ++lane)
      lanes |= Mask{(registers_[instruction.guard][lane] & 1) == instruction.runs_if} << lane;
    lanes &= present;
    const std::string_view name = instruction.words[0];
    if (const Mask next = name == "bra" || name == "ret" ? present & ~lanes : present)
      paths_[counter + 1] |= next;
    if (!lanes)
      continue;
    if (name == "bar")
      return true;
    try {
      execute(instruction, lanes);
    } catch (const std::exception &error) {
      throw std::runtime_error(std::string(error.what()) + ": " + instruction.text);
    }
  }
  return false;
}

void Warp::Pending::wait(Bits left) {
  for (; groups.size() > left + 1; groups.pop_front())
    for (const auto &end : groups.front())
      end();
}

void Warp::execute(const Instruction &instruction, Mask lanes) {
  if (instruction.function)
    return calculate(instruction, lanes);
  const std::string_view name = instruction.words[0];
  const auto each_lane = [&](auto action) {
    for (Mask left = lanes; left; left &= left - 1)
      (this->*action)(instruction, static_cast<unsigned>(std::countr_zero(left)));
  };
  require(!instruction.has("aligned") || lanes == ~Mask{0}, "it needs all 32 threads");
  Pending &pending = name == "cp" ? copies_ : products_;
  if (name == "bra")
    paths_[at(instruction, 0, 0)] |= lanes;
  else if (name == "ret")
    alive_ &= ~lanes;
  else if (name == "mov")
    each_lane(&Warp::move_parts);
  else if (name == "ld" || name == "st")
    each_lane(&Warp::load_or_store);
  else if (instruction.has("commit_group"))
    pending.groups.emplace_back();
  else if (instruction.has("wait_group"))
    pending.wait(at(instruction, 0, 0));
  else if (name == "cp")
    each_lane(&Warp::copy);
  else if (name == "fence" && instruction.has("proxy"))
    shared_.fence_proxy(index_);
  else if (name == "shfl")
    shuffle(instruction);
  else if (name == "ldmatrix")
    load_matrices(instruction);
  else if (name == "mma")
    accumulate(instruction, 3, std::array<Block, 1>{block_of(instruction, 2, 0, 1)});
  else if (instruction.has("mma_async"))
    start_product(instruction);
  else // wgmma.fence orders registers, and ptxas checks that.
    require(name == "wgmma", "the emulator lacks this instruction");
}

void Warp::calculate(const Instruction &instruction, Mask lanes) {
  std::array<Bits *, 5> rows{};
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = &at(instruction, i < instruction.operands.size() ? i : 0, 0);
  for (unsigned lane = 0; lane < 32; ++lane)
    if (lanes >> lane & 1)
      rows[0][lane] =
          instruction.function(rows[1][lane], rows[2][lane], rows[3][lane], rows[4][lane]);
}

void Warp::move_parts(const Instruction &instruction, unsigned lane) {
  const std::size_t targets = instruction.operands[0].size(), width = instruction.types[0].width;
  const std::size_t sources = instruction.operands[1].size();
  Bits whole = 0;
  for (std::size_t i = 0; i < sources; ++i)
    whole |= Type{'b', static_cast<unsigned>(width / sources)}.extend(at(instruction, 1, lane, i))
             << i * width / sources;
  for (std::size_t i = 0; i < targets; ++i)
    at(instruction, 0, lane, i) = whole >> i * width / targets;
}

Bits Warp::address(const Instruction &instruction, std::size_t operand, unsigned lane,
                   bool is_shared) {
  const Bits sum = at(instruction, operand, lane, 0) + at(instruction, operand, lane, 1);
  return is_shared ? sum & 0xffffffff : sum;
}

std::byte *Warp::in_global(Bits address, std::size_t size) const {
  for (const Bytes buffer : launch_.buffers)
    if (const auto start = reinterpret_cast<Bits>(buffer.data()); address - start < buffer.size())
      return locate(buffer, start, address, size);
  throw std::runtime_error("outside all buffers");
}

void Warp::load_or_store(const Instruction &instruction, unsigned lane) {
  const bool is_store = instruction.words[0] == "st", is_shared = instruction.has("shared");
  require(!is_store || !instruction.has("param"), "the emulator lacks calls of functions");
  const Type type = instruction.types.at(0);
  const std::size_t count = instruction.operands[is_store].size(), part = type.width / 8;
  const std::size_t size = count * part, own = launch_.kernel.private_bytes;
  const Bits where = address(instruction, !is_store, lane, is_shared);
  std::byte *target = is_shared ? (is_store ? shared_.write(index_, where, size) : nullptr)
                      : instruction.has("global") ? in_global(where, size)
                      : instruction.has("param")
                          ? locate(launch_.arguments, 0, where, size)
                          : locate(Bytes(private_).subspan(lane * own, own), 0, where, size);
  const std::byte *source = target ? target : shared_.read(index_, where, size);
  for (std::size_t i = 0; i < count; ++i) {
    Bits &value = at(instruction, is_store, lane, i);
    if (is_store) {
      std::memcpy(target + i * part, &value, part);
    } else {
      std::memcpy(&value, source + i * part, part);
      value = type.extend(value);
    }
  }
}

void Warp::copy(const Instruction &instruction, unsigned lane) {
  const Bits where = address(instruction, 0, lane, true),
             from = address(instruction, 1, lane, false);
  const Bits size = at(instruction, instruction.operands.size() - 1, lane) & 0xffffffff;
  require(at(instruction, 2, lane) == 16 && size <= 16, "the emulator copies only 16 bytes");
  require(from % 16 == 0, "misaligned");
  std::byte *target = shared_.begin_copy(index_, where);
  std::memset(target, 0, 16);
  if (size != 0)
    std::memcpy(target, in_global(from + size - 1, 1) + 1 - size, size);
  copies_.groups.back().emplace_back([this, where] { shared_.end_copy(index_, where); });
}

} // namespace ptx
