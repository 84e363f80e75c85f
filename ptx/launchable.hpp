// Views of memory that the GPU can reach. Kernels take them in their arguments; the host cannot read
// through them.
#pragma once

#include <cstddef>
#include <type_traits>

#include "ptx/portable.hpp"

// NVRTC takes no host code, and the members that throw are the host's.
#ifndef __CUDACC_RTC__
#include <stdexcept>
#endif

namespace opsweep {

template <class T>
class LaunchablePtr {
 public:
  /// Null.
  LaunchablePtr() = default;
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  OPSWEEP_HOST_DEVICE LaunchablePtr(LaunchablePtr<Mutable> other) : address_(other.raw()) {}

  /// The caller vouches that the GPU can reach `address`.
  OPSWEEP_HOST_DEVICE static LaunchablePtr from_raw(T* address) {
    LaunchablePtr pointer;
    pointer.address_ = address;
    return pointer;
  }
  OPSWEEP_HOST_DEVICE static LaunchablePtr null() { return {}; }

  [[nodiscard]] OPSWEEP_HOST_DEVICE bool is_null() const { return address_ == nullptr; }
  [[nodiscard]] OPSWEEP_HOST_DEVICE LaunchablePtr offset(std::ptrdiff_t items) const {
    return from_raw(address_ + items);
  }
  /// The address for CUDA's own calls.
  [[nodiscard]] OPSWEEP_HOST_DEVICE std::conditional_t<std::is_const_v<T>, const void, void>* address()
      const {
    return address_;
  }

#ifndef __CUDACC_RTC__
  template <class U>
  [[nodiscard]] LaunchablePtr<U> cast() const {
    static_assert(std::is_const_v<U> || !std::is_const_v<T>, "a cast cannot make constant memory writable");
    if (reinterpret_cast<std::uintptr_t>(address_) % alignof(U) != 0) {
      throw std::invalid_argument("cannot cast a pointer that is not aligned for the new type");
    }
    return LaunchablePtr<U>::from_raw(reinterpret_cast<U*>(address_));
  }
#endif

  bool operator==(const LaunchablePtr&) const = default;

#ifdef __CUDACC__
  __device__ T* get() const { return address_; }
  __device__ T& operator[](u64 index) const { return address_[index]; }
  __device__ T* operator->() const { return address_; }
#endif

 private:
  template <class>
  friend class LaunchablePtr;
  [[nodiscard]] OPSWEEP_HOST_DEVICE T* raw() const { return address_; }

  T* address_ = nullptr;
};

template <class T>
class LaunchableSpan {
 public:
  /// Empty.
  LaunchableSpan() = default;
  OPSWEEP_HOST_DEVICE LaunchableSpan(LaunchablePtr<T> data, u64 size) : data_(data), size_(size) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  OPSWEEP_HOST_DEVICE LaunchableSpan(LaunchableSpan<Mutable> other)
      : data_(other.data()), size_(other.size()) {}

  /// The caller vouches that the GPU can reach the range.
  static LaunchableSpan from_raw(T* address, u64 size) { return {LaunchablePtr<T>::from_raw(address), size}; }

  [[nodiscard]] OPSWEEP_HOST_DEVICE LaunchablePtr<T> data() const { return data_; }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 size() const { return size_; }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool empty() const { return size_ == 0; }

#ifndef __CUDACC_RTC__
  [[nodiscard]] LaunchableSpan subspan(u64 offset, u64 count) const {
    if (offset > size_ || count > size_ - offset)
      throw std::out_of_range("a subspan must lie within its span");
    return {data_.offset(static_cast<std::ptrdiff_t>(offset)), count};
  }
  [[nodiscard]] LaunchableSpan subspan(u64 offset) const { return subspan(offset, size_ - offset); }

  template <class U>
  [[nodiscard]] LaunchableSpan<U> cast() const {
    if (size_bytes() % sizeof(U) != 0) {
      throw std::invalid_argument("cannot cast a span that is not a whole number of the new type");
    }
    return {data_.template cast<U>(), size_bytes() / sizeof(U)};
  }
#endif

#ifdef __CUDACC__
  __device__ T* get() const { return data_.get(); }
  __device__ T& operator[](u64 index) const { return data_[index]; }
#endif

 private:
  LaunchablePtr<T> data_;
  u64 size_ = 0;
};

}  // namespace opsweep
