#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vp::sweep {

/// Slurm's own commands. Each word reaches them as it is, with no shell in between.
class SlurmClient {
 public:
  struct Reply {
    bool succeeded = false;
    std::string out{};
    std::string err{};
  };
  struct Limits {
    std::size_t array_size = 0;
    /// Of the whole cluster.
    std::size_t queued_jobs = 0;
  };
  /// By the array's id and the index in it: "PENDING", "NODE_FAIL" and so on.
  using States = std::map<std::pair<std::string, std::size_t>, std::string>;

  /// `folder` takes the commands' output.
  explicit SlurmClient(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Throws InputError if there is no Slurm, or it has no job arrays.
  Limits limits() const;
  /// If it succeeds, `out` is the array's id.
  Reply submit(const std::vector<std::string>& arguments) const;
  /// None if the controller does not answer. Jobs that it has forgotten are left out.
  std::optional<States> states(const std::vector<std::string>& arrays) const;
  bool cancel(const std::vector<std::string>& arrays) const;

 private:
  Reply call(const char* program, std::vector<std::string> arguments) const;

  std::filesystem::path folder_;
};

/// "partition=short" as sbatch's "--partition=short". Throws InputError for an option that a sweep sets itself.
std::string sbatch_option(const std::string& given);

}  // namespace vp::sweep
