#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "freshet/runtime/runtime.hpp"
#include "io/any_input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const int file = [] {
    freshet::configure_runtime({.threads = 1, .memory_limit = std::size_t{64} << 20});
    return memfd_create("input", 0);
  }();
  const freshet::test::AnyInput input({bytes, size});
  if (ftruncate(file, 0) != 0 ||
      pwrite(file, input.text.data(), input.text.size(), 0) != std::ssize(input.text))
    std::abort();
  const std::string breach = input.check(fmt::format("/proc/self/fd/{}", file));
  if (breach.empty()) return 0;
  std::fputs((breach + "\n").c_str(), stderr);
  std::abort();
}
