// Device memory, and timing by the method of `hotsort bench`. Only nvcc compiles this.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "gen/support/error.h"
#include "tools/harness/column.h"

namespace hotsort::comparison {

using tools::Column;
using Call = std::function<void(cudaStream_t)>;

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw Error("CUDA failed: ", cudaGetErrorString(result), ".");
}

// A CUDA object, from the functions that make and destroy it.
template <class Object, class Make>
std::shared_ptr<Object> own(cudaError_t (*destroy)(Object*), Make make) {
  Object* object = nullptr;
  check(make(&object));
  return {object, destroy};
}

class DeviceArray {
 public:
  explicit DeviceArray(size_t bytes)
      : bytes_(bytes), memory_(own(cudaFree, [&](void** memory) {
          return cudaMalloc(memory, std::max<size_t>(bytes, 1));
        })) {}
  explicit DeviceArray(const Column& column) : DeviceArray(column.bytes.size()) {
    check(cudaMemcpy(memory_.get(), column.bytes.data(), bytes_, cudaMemcpyHostToDevice));
  }

  template <class Element>
  Element* as() const {
    return static_cast<Element*>(memory_.get());
  }
  Column download(uint32_t width) const {
    Column column(width, std::string(bytes_, 0));
    check(cudaMemcpy(column.bytes.data(), memory_.get(), bytes_, cudaMemcpyDeviceToHost));
    return column;
  }

 private:
  size_t bytes_;
  std::shared_ptr<void> memory_;
};

// Of one call on `count` elements. The calls are replayed from a graph, which is CUDA's match for a
// recorded command buffer.
double median_us(size_t count, const Call& call);

}  // namespace hotsort::comparison
