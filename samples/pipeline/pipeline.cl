// load -> smooth -> store. The stages run at once, and data moves between them through channels,
// never through memory.
#pragma OPENCL EXTENSION cl_intel_channels : enable

typedef struct {
  int value;
  int is_first; // of its signal
} Sample;

channel Sample raw __attribute__((depth(1024)));
channel int smoothed __attribute__((depth(1024)));

/// Feeds a signal into the pipeline.
__attribute__((max_global_work_dim(0)))
kernel void load(global const int *restrict signal, int count) {
  for (int i = 0; i < count; ++i) {
    const Sample sample = {signal[i], i == 0};
    write_channel_intel(raw, sample);
  }
}

// It starts with the device and never ends, so it has no wrapper.
__attribute__((max_global_work_dim(0))) __attribute__((autorun))
kernel void smooth() {
  int before = 0, before_that = 0;
  for (;;) {
    const Sample sample = read_channel_intel(raw);
    if (sample.is_first)
      before = before_that = sample.value;
    write_channel_intel(smoothed, (sample.value + 2 * before + before_that) / 4);
    before_that = before;
    before = sample.value;
  }
}

/// Takes the smoothed signal out of the pipeline.
__attribute__((max_global_work_dim(0)))
kernel void store(global int *restrict signal, int count) {
  for (int i = 0; i < count; ++i)
    signal[i] = read_channel_intel(smoothed);
}
