#pragma once

#include <optional>

#include "io/ensemble/manifest.hpp"
#include "jdmix/ensemble.hpp"

namespace jdmix {

/// The text of the files that describe the input.
struct InputFiles {
  explicit InputFiles(const Input& input);

  std::string jdm;
  std::string vertices;
  std::string checksum;
};

/// The first rank's part in a run. It locks the folder, settles the plan or takes up an earlier run's, and writes
/// all but the samples.
class FolderOwner {
 public:
  FolderOwner(const Input& input, Options options, fs::path folder, const WriteOptions& write,
              const Observer& observer);

  std::optional<Sampler> sampler;
  Manifest manifest;

 private:
  void continue_from(Manifest earlier);

  fs::path folder_;
  std::optional<FolderLock> lock_;
};

}  // namespace jdmix
