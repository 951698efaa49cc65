// Reads 8-bit mono WAV. It never seeks, so that a pipe will do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <istream>
#include <optional>
#include <stdexcept>
#include <string>

class WavReader {
public:
  /// Reads up to the first sample.
  WavReader(std::istream &in, std::uint32_t rate) : in_(in) {
    const bool is_pipe = in.tellg() < 0;
    const std::string start = take(12);
    if (start.substr(0, 4) != "RIFF" || start.substr(8) != "WAVE")
      throw std::runtime_error("the input is not a WAV file");
    for (bool has_format = false;;) {
      const std::string name = take(4);
      const std::uint32_t size = number(take(4));
      if (name == "data") {
        if (!has_format)
          throw std::runtime_error("the WAV file has no format before its samples");
        // A program that writes to a pipe cannot know the length, and gives 0, or 2 GiB or so.
        if (size < 0x7fff0000 && (size != 0 || !is_pipe))
          left_ = size;
        return;
      }
      const std::uint32_t used = name == "fmt " ? std::min(size, 40U) : 0;
      if (name == "fmt ") {
        check_format(take(used), rate);
        has_format = true;
      }
      in.ignore(std::streamsize{size} - used + size % 2); // Chunks are padded to an even length.
    }
  }

  /// Gives at most `count` samples, and 0 at the end. They are signed, whereas WAV's are not.
  std::size_t read(char *samples, std::size_t count) {
    in_.read(samples, static_cast<std::streamsize>(std::min(count, left_.value_or(count))));
    if (in_.bad())
      throw std::runtime_error("cannot read the input");
    const auto got = static_cast<std::size_t>(in_.gcount());
    std::for_each(samples, samples + got, [](char &sample) { sample ^= '\x80'; });
    if (left_)
      *left_ -= got;
    return got;
  }

  /// How many samples the header promises beyond those read.
  std::size_t left() const { return left_.value_or(0); }

private:
  std::string take(std::size_t count) {
    std::string bytes(count, 0);
    if (!in_.read(bytes.data(), static_cast<std::streamsize>(count)))
      throw std::runtime_error("the input ends before a WAV header does");
    return bytes;
  }

  static std::uint32_t number(const std::string &little_endian) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < little_endian.size(); ++i)
      value |= std::uint32_t{static_cast<unsigned char>(little_endian[i])} << 8 * i;
    return value;
  }

  static void check_format(const std::string &chunk, std::uint32_t rate) {
    constexpr std::uint32_t pcm = 1, extensible = 0xfffe;
    if (chunk.size() < 16)
      throw std::runtime_error("the WAV file's format is cut short");
    const auto field = [&](std::size_t at, std::size_t size) {
      return number(chunk.substr(at, size));
    };
    const auto code = field(0, 2) == extensible && chunk.size() == 40 ? field(24, 4) : field(0, 2);
    const auto channels = field(2, 2), hertz = field(4, 4), bits = field(14, 2);
    using std::to_string;
    if (code != pcm || channels != 1 || hertz != rate || bits != 8)
      throw std::runtime_error("the audio is " + to_string(bits) + "-bit " +
                               (code == pcm ? "PCM" : "format " + to_string(code)) + " at " +
                               to_string(hertz) + " Hz, " +
                               (channels == 1 ? "mono" : to_string(channels) + " channels") +
                               ", but must be 8-bit PCM at " + to_string(rate) + " Hz, mono");
  }

  std::istream &in_;
  std::optional<std::size_t> left_; ///< Nothing if the length is unknown.
};
