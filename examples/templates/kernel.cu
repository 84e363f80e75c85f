// Any kernel will do: kernel.yaml binds its parameters, and checks it against the plain one.

#ifndef UNROLL  // The experiment sweeps it.
#define UNROLL 4
#endif

using u64 = unsigned long long;

__global__ void saxpy(float a, const float* __restrict__ x, float* __restrict__ y, u64 n) {
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 first = u64{blockIdx.x} * blockDim.x + threadIdx.x; first < n; first += UNROLL * threads) {
    float sums[UNROLL];  // Loaded together, so that their latencies overlap.
    for (int k = 0; k < UNROLL; ++k) {
      if (const u64 i = first + k * threads; i < n) sums[k] = a * x[i] + y[i];
    }
    for (int k = 0; k < UNROLL; ++k) {
      if (const u64 i = first + k * threads; i < n) y[i] = sums[k];
    }
  }
}

__global__ void plain_saxpy(float a, const float* x, float* y, u64 n) {
  const u64 i = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
