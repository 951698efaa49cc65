// Tells silence, three ranges of tones and noise apart, with an int8 network on an FPGA. Half a
// second of audio streams into one buffer while the network works on the other.
#include "tones.kb.hpp"
#include "wav.hpp"

#include <kernelbind/builtins.hpp>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <iostream>

namespace {

constexpr std::uint32_t rate = 16000;
constexpr std::size_t window = tones::audio_size;
constexpr const char *labels[tones::scores_size] = {"silence", "low tone", "middle tone",
                                                    "high tone", "noise"};

void report(std::size_t first_sample, const std::vector<cl_char> &scores) {
  std::printf("%7.1f", static_cast<double>(first_sample) / rate);
  for (const cl_char score : scores)
    std::printf("%8d", score + 128);
  std::printf("  %s\n", labels[std::max_element(scores.begin(), scores.end()) - scores.begin()]);
  std::fflush(stdout);
}

void classify(WavReader &wav) {
  const kb::queue input(kb::default_device());
  const kb::buffer<cl_char> windows[] = {kb::buffer<cl_char>::filled(window, 0),
                                         kb::buffer<cl_char>::filled(window, 0)};
  const kb::buffer<cl_char> scores(tones::scores_size);
  tones::run(kb::launch().blocking(), windows[0], scores); // The first run loads the kernels.
  std::printf("%s\nseconds silence     low  middle    high   noise\n",
              kb::default_device().name().c_str());

  // The last window is padded with zeros, which are silence.
  kb::stream stream(
      tones::pocl_io_stream_in_i8,
      [&](void *samples, std::size_t count) {
        return wav.read(static_cast<char *>(samples), count);
      },
      kb::stream_end::pad);
  const auto fill = [&](std::size_t index) {
    return tones::pocl_io_stream_in_i8(kb::launch(window).on(input), windows[index % 2]);
  };

  const auto start = std::chrono::steady_clock::now();
  kb::event filled = fill(0);
  for (std::size_t index = 0;; ++index) {
    filled.wait();
    if (stream.state().bytes <= index * window)
      break;
    filled = fill(index + 1);
    tones::run(kb::launch(), windows[index % 2], scores);
    report(index * window, scores.read());
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const double seconds = static_cast<double>(stream.state().bytes) / rate;
  stream.close();
  if (wav.left() != 0)
    throw std::runtime_error("the audio is cut short by " + std::to_string(wav.left()) +
                             " samples");
  std::printf("%.2f s of audio took %.3f s: %.1f times real time\n", seconds, taken.count(),
              seconds / taken.count());
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 2) {
    std::cerr << "usage: listen FILE.wav, or - for standard input\n";
    return 2;
  }
  const std::string path = argv[1];
  std::ifstream file;
  if (path != "-") {
    file.open(path, std::ios::binary);
    if (!file)
      throw std::runtime_error("cannot open " + path);
  }
  WavReader wav(path == "-" ? std::cin : file, rate);
  classify(wav);
  return 0;
} catch (const std::exception &error) {
  std::cerr << "listen: " << error.what() << '\n';
  return 1;
}
