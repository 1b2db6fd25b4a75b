#include <csignal>
#include <cstdio>
#include <new>

#include "cli/commands.hpp"
#include "cli/launcher.hpp"
#include "jdmix/error.hpp"
#include "support/machine.hpp"
#include "support/wording.hpp"

namespace jdmix::cli {
namespace {

int run(int count, const char* const* words, Launcher& launcher) {
  Console console;
  const auto complain = [&](const std::string& message, int status) {
    console.clear_bar();
    tell("jdmix: error: " + message + "\n");
    return status;
  };
  try {
    auto arguments = parse_arguments(count, words);
    if (!arguments) return kSuccess;
    launcher.join(*arguments);
    console.quiet = arguments->quiet;
    const ExitStatus status = run_command(*arguments, launcher.cluster, console);
    return std::fflush(stdout) == 0 ? status : complain("cannot write to standard output", kMachineFailed);
  } catch (const Cancelled&) {
    constexpr int kKilledBySignal = 128;
    return complain("stopped by a signal. A folder of samples keeps its finished shards for --resume",
                    kKilledBySignal + Console::stop_signal());
  } catch (const InputError& error) {
    return complain(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", kMachineFailed);
  } catch (const std::exception& error) {
    return complain(
        is_thread_failure(error) ? "cannot start so many threads; ask for fewer with --threads" : error.what(),
        kMachineFailed);
  }
}

}  // namespace
}  // namespace jdmix::cli

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // A quota then fails a write, as a full disk does.
  jdmix::cli::occupy_closed_streams();
  jdmix::word_messages_for(jdmix::FrontEnd::kCommand);
  jdmix::cli::Launcher launcher;
  const int status = jdmix::cli::run(count, words, launcher);
  launcher.leave(status);
  return status;
}
