#include "harness/cuda/stream.hpp"

#include "harness/cuda/error.hpp"

namespace opsweep {

Event::Event(Use use) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, use == Use::timing ? cudaEventDefault : cudaEventDisableTiming),
        "create an event");
  event_.reset(event);
}

void Event::record(const Stream& stream) const {
  check(cudaEventRecord(get(), stream.get()), "record an event");
}

void Event::synchronize() const { check(cudaEventSynchronize(get()), "wait for an event"); }

double Event::ms_since(const Event& earlier) const {
  float ms = 0;
  check(cudaEventElapsedTime(&ms, earlier.get(), get()), "read the time between two events");
  return ms;
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  stream_.reset(stream);
}

void Stream::wait_for(const Event& event) const {
  check(cudaStreamWaitEvent(get(), event.get()), "make a stream wait for an event");
}

void Stream::synchronize() const { check(cudaStreamSynchronize(get()), "finish the GPU's work"); }

}  // namespace opsweep
