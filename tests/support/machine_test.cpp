#include "support/machine.hpp"

#include "support/scratch.hpp"
#include "support/whole_number.hpp"

namespace jdmix::test {
namespace {

using FreeMemory = WithScratch;

TEST_F(FreeMemory, IsTheLeastThatAnyCgroupLeaves) {
  write("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 8000000 kB\n");
  EXPECT_EQ(free_memory(folder_), u64{8'000'000} * 1024);

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "1000000\n");
  write("sys/fs/cgroup/job/memory.current", "700000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 200000\ninactive_file 400000\nactive_file 100000\n");
  EXPECT_EQ(free_memory(folder_), 800'000);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/slurm\n");
  write("sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/slurm/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(free_memory(folder_), 4000);
}

TEST(WholeNumber, IsExactInEverySpelling) {
  for (const char* text : {"2000", "2000.0", "2e3", "+2.0E+03", "20000e-1", "0.2e4"})
    EXPECT_TRUE(parse_whole_number(text) == 2000) << text;
  EXPECT_TRUE(parse_whole_number("100000000000000000001") == u128{10'000'000'000} * 10'000'000'000 + 1);
  for (const char* text : {"", "-1", "2.5", "1e-1", "e3", "1e", "1e99", "0x10", "1 2", "."})
    EXPECT_FALSE(parse_whole_number(text)) << text;
}

}  // namespace
}  // namespace jdmix::test
