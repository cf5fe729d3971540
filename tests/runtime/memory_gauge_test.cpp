#include "runtime/memory_gauge.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "runtime/pages.hpp"

namespace freshet {
namespace {

using Source = MemoryReading::Source;
using KernelFiles = std::map<std::string, std::string>;

constexpr std::uint64_t kMebibyte = 1U << 20;

/// The reading for a process that holds `own` MiB, by default on an empty machine of 16 GiB.
MemoryReading reading_of(std::uint64_t own, KernelFiles files, std::uint64_t option = 0) {
  files.emplace("proc/self/status", fmt::format("RssAnon:\t{} kB\nRssFile:\t9000000 kB\n", own * 1024));
  files.emplace("proc/meminfo", "MemTotal: 16777216 kB\nMemFree: 10 kB\nMemAvailable: 15000000 kB\n");
  const std::filesystem::path root =
      testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const MemoryReading reading = MemoryGauge(option * kMebibyte, root).read();
  std::filesystem::remove_all(root);
  return reading;
}

TEST(MemoryGauge, TheOptionHoldsWithoutAMargin) {
  EXPECT_EQ(reading_of(100, {}, 100).room(), 0);
  EXPECT_LT(reading_of(101, {}, 100).room(), 0);
  EXPECT_EQ(reading_of(101, {}, 100).source, Source::kOption);
  EXPECT_EQ(reading_of(101, {}, 100000).source, Source::kMachine);
}

TEST(MemoryGauge, AGroupsOtherMembersCountAndItsPageCacheDoesNot) {
  const auto with_anonymous = [](std::uint64_t used) {
    return reading_of(200, {{"proc/self/cgroup", "0::/jobs/ours\n"},
                            {"sys/fs/cgroup/jobs/ours/memory.max", "536870912\n"},
                            {"sys/fs/cgroup/jobs/memory.max", "1073741824\n"},
                            {"sys/fs/cgroup/jobs/memory.stat",
                             fmt::format("anon_thp 1\nanon {}\nfile 900000000\n", used * kMebibyte)}});
  };
  EXPECT_EQ(with_anonymous(200).limit, 512 * kMebibyte);
  EXPECT_GT(with_anonymous(900).room(), 0);
  const MemoryReading crowded = with_anonymous(1000);
  EXPECT_LT(crowded.room(), 0);
  EXPECT_EQ(crowded.source, Source::kCgroup);
  EXPECT_EQ(crowded.limit, 1024 * kMebibyte);
  EXPECT_EQ(crowded.others, 800 * kMebibyte);
}

TEST(MemoryGauge, ReadsAVersionOneGroup) {
  const MemoryReading reading =
      reading_of(100, {{"proc/self/cgroup", "4:memory:/job\n"},
                       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                       {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "536870912\n"},
                       {"sys/fs/cgroup/memory/job/memory.stat",
                        "rss 1\ntotal_cache 400000000\ntotal_rss 104857600\ntotal_shmem 1048576\n"}});
  EXPECT_EQ(reading.limit, 512 * kMebibyte);
  EXPECT_EQ(reading.others, kMebibyte);
}

TEST(MemoryGauge, ACrowdedMachineStopsALargeRunButNoSmallOne) {
  const std::string crowded = "MemTotal: 16777216 kB\nMemAvailable: 102400 kB\n";
  EXPECT_LT(reading_of(4000, {{"proc/meminfo", crowded}}).room(), 0);
  EXPECT_GT(reading_of(20, {{"proc/meminfo", crowded}}).room(), 0);
  EXPECT_GT(
      reading_of(4000, {{"proc/meminfo", crowded + "SwapTotal: 4000000 kB\nSwapFree: 4000000 kB\n"}}).room(),
      0);
}

TEST(MemoryGauge, WhatCannotBeMeasuredStopsNothing) {
  EXPECT_GT(MemoryGauge(0, "/nowhere").read().room(), 0);
}

TEST(MemoryGauge, AddressSpaceThatIsNotTouchedIsFree) {
  const MemoryGauge gauge(0);
  const std::uint64_t before = gauge.read().own;
  const std::span memory(reserve_pages(1024 * kMebibyte), 1024 * kMebibyte);
  EXPECT_LT(gauge.read().own, before + 16 * kMebibyte);
  std::ranges::fill(memory.first(32 * kMebibyte), std::byte{1});
  EXPECT_GT(gauge.read().own, before + 16 * kMebibyte);
  release_pages(memory);
}

TEST(AllowedMemory, RespectsTheOption) {
  const RuntimeOptions before = runtime_options();
  const std::size_t all = allowed_memory();
  configure_runtime({.memory_limit = kMebibyte});
  EXPECT_EQ(allowed_memory(), kMebibyte);
  configure_runtime({.memory_limit = 2 * all});
  EXPECT_EQ(allowed_memory(), all);
  configure_runtime(before);
}

}  // namespace
}  // namespace freshet
