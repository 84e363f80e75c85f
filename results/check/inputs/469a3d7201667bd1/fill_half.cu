// Knows nothing of halves: the experiment hands it a pointer into the middle of a buffer.

extern "C" __global__ void fill(int* items, unsigned count, int value) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) items[i] = value;
}
