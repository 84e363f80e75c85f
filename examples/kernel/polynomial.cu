// A polynomial whose degree and coefficients, lowest first, are in constant memory.

__constant__ float coefficients[16];
__constant__ int degree;

__global__ void horner(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float at = x[i];
  float sum = 0;
  for (int power = degree; power >= 0; --power) sum = sum * at + coefficients[power];
  y[i] = sum;
}

// Slower, and by another method in double precision, so that it can serve as the reference.
__global__ void by_powers(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double sum = 0;
  double term = 1;
  for (int power = 0; power <= degree; ++power, term *= x[i]) sum += coefficients[power] * term;
  y[i] = static_cast<float>(sum);
}
