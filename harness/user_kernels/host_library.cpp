#include "harness/user_kernels/host_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <map>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/file.hpp"

namespace opsweep {

v2::HostEntry host_entry_of(const ModuleImage& image) {
  // The loader knows a library by its path, so each keeps its descriptor, and with it a path of its own.
  static std::map<std::string, Descriptor> files;
  const std::string hash = hash_of_bytes(image.host_library);
  if (!files.contains(hash)) {
    Descriptor file = memory_file("module");
    write_durably(file, image.host_library, image.name);
    files.emplace(hash, std::move(file));
  }
  void* library =
      dlopen(fmt::format("/proc/self/fd/{}", files.at(hash).number()).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, kHostEntryPoint) : nullptr;
  if (entry == nullptr)
    throw Unsupported(fmt::format("cannot load the host code of {}: {}", image.name, dlerror()));
  return reinterpret_cast<v2::HostEntry>(entry);
}

}  // namespace opsweep
