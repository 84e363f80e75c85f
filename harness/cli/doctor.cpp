#include <fmt/format.h>

#include <boost/program_options/value_semantic.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "harness/cli/arguments.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/text.hpp"
#include "harness/results/row.hpp"
#include "harness/sweep/calibration.hpp"
#include "harness/sweep/remedies.hpp"

namespace opsweep {
namespace {

void print_fact(std::string_view name, std::string_view value) {
  std::cout << fmt::format("  {:<20}{}\n", name, printable(value));
}

std::optional<std::string> optional_text(const Json& value) {
  if (value.is_null()) return std::nullopt;
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

std::string text(const Json& value) { return optional_text(value).value_or("unknown"); }
std::string size(const Json& bytes) { return human_bytes(bytes.get<std::uint64_t>()); }

void print_gpu(const Json& machine) {
  const Json& gpu = machine.at("gpu");
  if (gpu.is_null()) {
    print_fact("GPU", "none: " + text(machine.at("no_gpu")));
    return;
  }
  print_fact("GPU",
             fmt::format("{}, compute capability {}, {} multiprocessors, {}, {} of L2", text(gpu.at("name")),
                         text(gpu.at("compute_capability")), text(gpu.at("multiprocessors")),
                         size(gpu.at("memory_bytes")), size(gpu.at("l2_bytes"))));
  const Json& link = machine.at("link");
  print_fact("link", fmt::format("{}, {} lanes, NUMA node {}",
                                 link.contains("generation") ? "PCIe " + text(link.at("generation"))
                                                             : text(link.at("max_speed")),
                                 text(link.at("width")), text(gpu.at("numa_node"))));
  print_fact("NVML",
             gpu.at("nvml").get<bool>() ? "available" : "absent, so clocks and throttling go unrecorded");
}

void print_machine(const Json& machine) {
  std::cout << "Machine\n";
  print_gpu(machine);
  const auto driver_cuda = optional_text(machine.at("driver_cuda"));
  print_fact("driver", driver_cuda
                           ? fmt::format("{}, for CUDA up to {}", text(machine.at("driver")), *driver_cuda)
                           : "none");
  print_fact("toolkit", "CUDA " + text(machine.at("toolkit")));
  print_fact("CPU", fmt::format("{}, {} threads", text(machine.at("cpu").at("model")),
                                text(machine.at("cpu").at("threads"))));
  const Json& nodes = machine.at("numa").at("layout");
  if (nodes.empty()) print_fact("NUMA", "the system hides its nodes");
  for (const Json& node : nodes) {
    print_fact("NUMA node " + text(node.at("node")),
               fmt::format("CPUs {}, {}", text(node.at("cpus")), size(node.at("memory_bytes"))));
  }
  const Json& memory = machine.at("memory");
  print_fact("lock limit",
             memory.at("lock_limit_bytes").is_null() ? "unlimited" : size(memory.at("lock_limit_bytes")));
  print_fact("huge pages", fmt::format("transparent: {}; reserved and free: {} of 2 MiB, {} of 1 GiB",
                                       text(memory.at("transparent_huge_pages")),
                                       optional_text(memory.at("free_huge_2m")).value_or("0"),
                                       optional_text(memory.at("free_huge_1g")).value_or("0")));
}

/// Each is tried with a verified scan.
void print_placements(Supervisor& supervisor) {
  std::cout << "\nPlacements\n";
  for (const Placement& placement : placements::all) {
    Case c = built_in_case("scan", "auto");
    c.set("rows", std::int64_t{1} << 20).set("repetitions", std::int64_t{1}).set("cache", "warm");
    const Outcome outcome = supervisor.run(c.place("input", placement).resolve());
    print_fact(placement.name, outcome.status == Status::ok
                                   ? "works"
                                   : fmt::format("{}: {}", status_name(outcome.status), outcome.message));
  }
}

void print_ceilings(const Calibration& calibration) {
  std::cout << "\nCalibration\n";
  for (const Path& path : calibrated_paths()) {
    const double gb_per_s = calibration.ceilings().*path.gb_per_s;
    print_fact(path.label, gb_per_s > 0 ? fmt::format("{:.1f} GB/s", gb_per_s) : "not measured");
  }
  print_fact("kept in", calibration.kept_in().empty() ? "no file" : calibration.kept_in().string());
}

void print_remedies(const Json& machine) {
  const Json& gpu = machine.at("gpu");
  const std::vector<std::string> remedies = remedies_for(
      {.toolkit = text(machine.at("toolkit")),
       .driver_cuda = optional_text(machine.at("driver_cuda")),
       .compute_capability = gpu.is_null() ? std::nullopt : optional_text(gpu.at("compute_capability")),
       .oldest_target = OPSWEEP_PORTABLE_TARGET});
  if (!remedies.empty()) std::cout << "\nRemedies\n";
  for (const std::string& remedy : remedies) std::cout << "  " << remedy << '\n';
}

}  // namespace

ExitStatus doctor_command(const Arguments& arguments) {
  CommandLine line("opsweep doctor [--calibrate]",
                   "Describes this machine, its limits and the placements that work.");
  bool afresh = false;
  line.add_options()("calibrate", boost::program_options::bool_switch(&afresh),
                     "measure the limits again, even if they are kept");
  if (!line.parse(arguments)) return ExitStatus::success;
  if (line.operand()) line.refuse(fmt::format("doctor takes no '{}'", *line.operand()));

  const StopRequest stop;
  Calibration calibration;
  Supervisor supervisor({executable_path(), "worker", installed_path("lib/opsweep/ptx")}, stop,
                        [&](const std::string& machine) { calibration.look_up(machine); });
  const Json machine = Json::parse(calibration.machine_json());
  print_machine(machine);
  print_placements(supervisor);
  if (calibration.is_due() || (afresh && calibration.can_measure())) {
    calibration.measure(supervisor);
    calibration.keep();
  }
  supervisor.finish();
  print_ceilings(calibration);
  print_remedies(machine);
  return ExitStatus::success;
}

}  // namespace opsweep
