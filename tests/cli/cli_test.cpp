#include <nlohmann/json.hpp>
#include <random>

#include "cuda_device.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Cli : public WithScratch {
 protected:
  [[nodiscard]] nlohmann::json json_of(const std::string& command) const {
    return nlohmann::json::parse(shell(command).out);
  }

  void expect_failure(const std::string& command, int status, const std::string& cause) const {
    const Finished finished = shell(command);
    EXPECT_EQ(finished.status, status) << command;
    EXPECT_THAT(finished.err, HasSubstr(cause)) << command;
    EXPECT_EQ(finished.out, "") << command;
  }

  [[nodiscard]] bool has_mpi() const {
    return shell("which mpirun && ldd $(which jdmix) | grep libmpi").status == 0;
  }

  /// Three shards, each of which takes a moment.
  static constexpr const char* kLongRun =
      "jdmix sample big.jdm --space balanced -n 50 --seed 1 --stats components --resume";
  static constexpr const char* kMpirun = "mpirun --allow-run-as-root --oversubscribe";
  const fs::path big_jdm_ = write("big.jdm", "1 100 400000\n");
};

TEST_F(Cli, SamplesAndVerifiesInBothSpaces) {
  for (const std::string space : {"balanced", "all"}) {
    const Finished sampled = shell(
        fmt::format("gzip -c karate.edges | jdmix sample - --space {0} -n 1e2 -o {0} && jdmix verify {0}", space));
    EXPECT_EQ(sampled.status, 0);
    EXPECT_THAT(sampled.err, AllOf(HasSubstr("device: CPU"), HasSubstr("run length"), HasSubstr("seed")));
    EXPECT_THAT(sampled.out, HasSubstr("all 100 samples are valid"));
  }
  EXPECT_EQ(shell("truncate -s -1 all/edges-*; jdmix verify all").status, 1);
  EXPECT_EQ(shell("jdmix sample karate.edges --space all -n 1 -o silent --quiet").err, "");
}

TEST_F(Cli, DescribesInputs) {
  const auto facts = json_of("jdmix info karate.edges --json");
  EXPECT_EQ(facts.at("vertices"), 34);
  EXPECT_EQ(facts.at("edges"), 78);
  EXPECT_EQ(facts.at("classes"), 11);
  EXPECT_EQ(facts.at("balanced"), false);
  EXPECT_EQ(json_of("jdmix jdm karate.edges -o karate.jdm && jdmix info karate.jdm --json").at("edges"), 78);
  expect_failure("jdmix jdm karate.edges -o karate.jdm", 2, "will not be overwritten");
}

TEST_F(Cli, AnswersInJson) {
  const auto exact = json_of("echo 2 2 6 | jdmix exact - --input-format jdm --space balanced --json");
  EXPECT_EQ(exact.at("realizations"), 70);
  EXPECT_NEAR(exact.at("relaxation_time"), 25.876054, 1e-6);
  const auto triangles =
      json_of("jdmix compare karate.edges -n 99 --seed 1 --json").at("statistics").at("triangles");
  EXPECT_EQ(triangles.at("observed"), 45);
  EXPECT_EQ(triangles.at("p"), 0.02);
  EXPECT_EQ(json_of("jdmix diagnose karate.edges --space all --seed 1 -n 64 --json").at("converged"), true);
  EXPECT_EQ(shell("jdmix diagnose karate.edges --space all --steps 10 -n 64").status, 1);
}

TEST_F(Cli, HasAnExampleThatWorksForEveryCommand) {
  fs::copy("examples", folder_ / "examples");
  ASSERT_EQ(shell("jdmix sample karate.edges --space all -n 1 -o part-0").status, 0);
  for (const std::string command :
       {"info", "jdm", "sample", "verify", "export", "merge", "compare", "diagnose", "exact"}) {
    const std::string help = shell("jdmix " + command + " --help").out;
    ASSERT_THAT(help, HasSubstr("Example:\n  jdmix " + command));
    const std::string example = help.substr(help.find("Example:") + 8);
    const bool is_random = command == "diagnose";
    EXPECT_EQ(shell(is_random ? example.substr(0, example.find('\n', 1)) + " --seed 1 -n 64" : example).status, 0)
        << example;
  }
}

TEST_F(Cli, RefusesBadUsageWithItsCause) {
  expect_failure("jdmix sample karate.edges -n 1 -o out", 2, "the null model for an observed graph");
  expect_failure("jdmix sample karate.edges --space all -n -1 -o out", 2, "-n needs a whole number");
  expect_failure("jdmix sample karate.edges --space all -n 1 -o out --fast", 2, "--fast");
  expect_failure("jdmix sample karate.edges --space all -n 1 -o out --first 5", 2, "needs --seed");
  expect_failure("jdmix sample karate.edges --space all -n 1 -o out --no-edges", 2, "needs --stats");
  expect_failure("jdmix sample karate.edges --space all -n 1 -o out --stats girth", 2, "no statistic 'girth'");
  expect_failure("jdmix sample missing.edges --space all -n 1 -o out", 2, "missing.edges");
  expect_failure("printf '1 1 1\\n2 2 2\\n' > bad.jdm; jdmix sample bad.jdm --space all -n 1 -o out", 2,
                 "line 2: the JDM is not graphical");
  expect_failure("jdmix verify out", 2, "no ensemble folder");
  expect_failure("jdmix", 2, "give a command");
  EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(Cli, TakesTheOptionsThatARefusalNames) {
  write("edges.csv", "who,kind,whom,n\n1,a,2,5\n2,b,3,0\n3,a,NA,1\n");
  write("nodes.csv", "Id,Label,team\n1,Ann,red\n2,Bo,blue\n3,Cy,red\n");
  expect_failure("jdmix info edges.csv", 2, "--columns");
  const auto facts = json_of(
      "jdmix info edges.csv --columns who,whom --missing skip --zero-weights skip --colors nodes.csv "
      "--color-column team --json");
  EXPECT_EQ(facts.at("vertices"), 3);
  EXPECT_EQ(facts.at("edges"), 1);
  EXPECT_EQ(facts.at("colors"), 2);
  expect_failure("jdmix info edges.csv --missing maybe", 2, "--missing needs skip or keep");
  expect_failure("jdmix export out --format csv -o x --samples 0-18446744073709551615", 2,
                 "--samples needs a whole number");
}

TEST_F(Cli, WritesTheJdmOfABipartiteFileForOtherTools) {
  write("sites.csv", ",x,y\na,1,1\nb,1,0\n");
  EXPECT_EQ(shell("jdmix jdm sites.csv --format jdm-igraph").out, "0 2\n2 1\n");
}

TEST_F(Cli, RunsOnWithoutStandardError) {
  const std::string run = "jdmix sample karate.edges --space all -n 9 --seed 1 -o";
  ASSERT_EQ(shell(run + " heard").status, 0);
  // The last is a pipe whose reader has gone.
  for (const char* stream : {"2>&-", "2>/dev/full", "2>&3"}) {
    EXPECT_EQ(shell(fmt::format("exec 3> >(:); wait $!; {} unheard {} && diff -r heard unheard && rm -r unheard",
                                run, stream))
                  .status,
              0)
        << stream;
  }
  EXPECT_EQ(shell("jdmix info karate.edges >&-").status, 3);
}

TEST_F(Cli, NamesTheOptionWhenThreadsCannotStart) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer does not start under a limit on the address space";
#endif
  expect_failure(
      "ulimit -s 500000 -v 4000000; jdmix sample karate.edges --space all -n 1e4 -o out --device cpu --threads 64",
      3, "--threads");
}

TEST_F(Cli, NeverFallsBackFromCuda) {
  const Finished finished =
      shell("CUDA_VISIBLE_DEVICES= jdmix sample karate.edges --space all -n 1 -o out --device cuda");
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("cannot use"), Not(HasSubstr("device: CPU"))));
}

TEST_F(Cli, NamesADriverThatIsTooOld) {
  if (const auto obstacle = driver_obstacle(); obstacle && obstacle->reason.ends_with("no CUDA"))
    GTEST_SKIP() << obstacle->reason;
  const std::string command = fmt::format("LD_LIBRARY_PATH='{}' jdmix sample karate.edges --space all -n 1 -o out",
                                          (build_folder() / "old-driver").string());
  expect_failure(command + " --device cuda", 3, "it supports CUDA 11.4, and this build of jdmix needs CUDA 1");
  expect_failure(command, 0, "it supports CUDA 11.4");
}

TEST_F(Cli, HonoursCpuAffinity) {
  EXPECT_THAT(shell("taskset -c $(grep -oPm1 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status) jdmix sample "
                    "karate.edges --space all -n 1 -o out")
                  .err,
              HasSubstr("CPU, 1 thread,"));
}

TEST_F(Cli, RefusesAJobThatCannotFitInMemory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer does not start under a limit on the address space";
#endif
  expect_failure("echo 1 1 400000000 > huge.jdm; ulimit -v 1000000; jdmix sample huge.jdm --space all -n 1 -o out",
                 3, "of memory, and");
}

TEST_F(Cli, ResumesAfterKillsSignalsAndAFullDisk) {
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(shell(fmt::format("{} -o whole", kLongRun)).status, 0);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const auto expect_resumes = [&] {
    EXPECT_EQ(shell(fmt::format("{} -o broken && diff -r whole broken && rm -r broken", kLongRun)).status, 0);
  };
  std::mt19937_64 random(131);
  for (u64 kill = 0; kill < 20 / kSlowdown; ++kill) {
    const double moment = seconds * static_cast<double>(1 + random() % 1000) / 1000;
    std::ignore = shell(fmt::format("timeout -s KILL {:.4f} {} -o broken", moment, kLongRun));
    expect_resumes();
  }
  expect_failure(fmt::format("ulimit -f 20000; {} -o broken", kLongRun), 3, "cannot write");
  EXPECT_THAT(shell("jdmix verify broken").out, HasSubstr("unfinished"));
  expect_resumes();

  expect_failure(
      "jdmix sample karate.edges --space all --steps 1e15 -n 5 -o endless &\n"
      "until [ -e endless/vertices.csv ]; do sleep 0.01; done; kill -TERM $!; wait $!",
      143, "--resume");
}

TEST_F(Cli, RanksWriteTheEnsembleOfOneProcess) {
  if (!has_mpi()) GTEST_SKIP() << "there is no MPI";
  EXPECT_EQ(
      shell(fmt::format("{0} -o one && {1} -n 3 {0} -o three && diff -r one three", kLongRun, kMpirun)).status, 0);
  EXPECT_EQ(
      shell(fmt::format("{} -n 2 jdmix sample karate.edges --space all -n 9 -o unseeded && jdmix verify unseeded",
                        kMpirun))
          .status,
      0);
  const std::string compare = "jdmix compare karate.edges -n 100 --seed 2 --json";
  EXPECT_EQ(json_of(fmt::format("{} -n 3 {}", kMpirun, compare)), json_of(compare));

  const std::string fails_on_rank_1 =
      fmt::format("bash -c '[ $OMPI_COMM_WORLD_RANK = 1 ] && ulimit -f 20000; exec {} -o broken'", kLongRun);
  EXPECT_EQ(shell(fmt::format("{} -n 3 {}", kMpirun, fails_on_rank_1)).status, 3);
  EXPECT_EQ(shell(fmt::format("{} -n 2 {} -o broken && diff -r one broken", kMpirun, kLongRun)).status, 0);
}

TEST_F(Cli, WithoutMpiRefusesToRunAsARank) {
  if (has_mpi()) GTEST_SKIP() << "this build has MPI";
  expect_failure("OMPI_COMM_WORLD_SIZE=2 jdmix sample karate.edges --space all -n 1 -o out", 2, "has no MPI");
  EXPECT_FALSE(fs::exists(folder_ / "out"));
}

}  // namespace
}  // namespace jdmix::test
