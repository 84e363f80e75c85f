#include <fmt/chrono.h>
#include <fmt/format.h>

#include <boost/program_options/value_semantic.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "harness/cli/arguments.hpp"
#include "harness/cli/self_check.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/installation.hpp"
#include "harness/results/row.hpp"
#include "harness/sweep/calibration.hpp"
#include "harness/sweep/remedies.hpp"

namespace opsweep {
namespace {

void print_fact(std::string_view name, std::string_view value) {
  std::cout << fmt::format("  {:<20}{}\n", name, printable(value));
}

std::string known(const Machine::Text& text) { return text.value_or("unknown"); }

void print_gpu(const Machine& machine) {
  if (!machine.gpu) return print_fact("GPU", "none: " + known(machine.no_gpu));
  const Machine::Gpu& gpu = *machine.gpu;
  print_fact("GPU", fmt::format("{}, compute capability {}, {} multiprocessors, {}, {} of L2", gpu.name,
                                gpu.compute_capability, gpu.multiprocessors, human_bytes(gpu.memory_bytes),
                                human_bytes(gpu.l2_bytes)));
  const Machine::Link& link = machine.link.value();
  print_fact("link",
             fmt::format("{}, {} lanes, NUMA node {}",
                         link.generation ? fmt::format("PCIe {}", *link.generation) : known(link.max_speed),
                         known(link.width), known(gpu.numa_node)));
  print_fact("NVML", gpu.nvml ? "available" : "absent, so clocks and throttling go unrecorded");
}

void print_machine(const Machine& machine) {
  std::cout << "Machine\n";
  print_gpu(machine);
  print_fact("driver", machine.driver_cuda
                           ? fmt::format("{}, for CUDA up to {}", known(machine.driver), *machine.driver_cuda)
                           : "none");
  print_fact("toolkit", "CUDA " + machine.toolkit);
  print_fact("CPU", fmt::format("{}, {} threads", known(machine.cpu.model), machine.cpu.threads));
  if (machine.numa.layout.empty()) print_fact("NUMA", "the system hides its nodes");
  for (const auto& [node, cpus, memory_bytes] : machine.numa.layout) {
    print_fact(fmt::format("NUMA node {}", node),
               fmt::format("CPUs {}, {}", known(cpus), human_bytes(memory_bytes)));
  }
  const Machine::Memory& memory = machine.memory;
  print_fact("lock limit", memory.lock_limit_bytes ? human_bytes(*memory.lock_limit_bytes) : "unlimited");
  print_fact("huge pages", fmt::format("transparent: {}; reserved and free: {} of 2 MiB, {} of 1 GiB",
                                       known(memory.transparent_huge_pages),
                                       memory.free_huge_2m.value_or("0"), memory.free_huge_1g.value_or("0")));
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
    const std::optional<double> gb_per_s = calibration.machine().ceilings_gb_per_s.*path.gb_per_s;
    print_fact(path.label, gb_per_s ? fmt::format("{:.1f} GB/s", *gb_per_s) : "not measured");
  }
  print_fact("kept in", calibration.kept_in().empty() ? "no file" : calibration.kept_in().string());
}

void print_remedies(const Machine& machine) {
  const std::vector<std::string> remedies = remedies_for(
      {.toolkit = machine.toolkit,
       .driver_cuda = machine.driver_cuda,
       .compute_capability = machine.gpu ? Machine::Text(machine.gpu->compute_capability) : std::nullopt,
       .oldest_target = OPSWEEP_PORTABLE_TARGET});
  if (!remedies.empty()) std::cout << "\nRemedies\n";
  for (const std::string& remedy : remedies) std::cout << "  " << remedy << '\n';
}

void examine(bool calibrates_afresh) {
  const StopRequest stop;
  Calibration calibration(true);
  Supervisor supervisor({executable_path(), "worker", installed_path("lib/opsweep/ptx")}, stop,
                        [&](const Machine& machine) { calibration.look_up(machine); });
  const Machine& machine = calibration.machine();
  print_machine(machine);
  print_placements(supervisor);
  if (calibration.is_due() || (calibrates_afresh && calibration.can_measure()))
    calibration.measure(supervisor);
  supervisor.finish();
  print_ceilings(calibration);
  print_remedies(machine);
}

}  // namespace

ExitStatus doctor_command(const Arguments& arguments) {
  CommandLine line("opsweep doctor [--calibrate] [--check [-o DIR]]",
                   "Describes this machine, its limits and the placements that work.");
  bool afresh = false;
  bool checks = false;
  std::optional<std::string> folder;
  line.add_options()("calibrate", boost::program_options::bool_switch(&afresh),
                     "measure the limits again, even if they are kept");
  line.add_options()("check", boost::program_options::bool_switch(&checks),
                     "verify every operator and placement, and race auto, in two minutes or less");
  line.add_options()("output,o", optional_value(folder, "DIR"),
                     "the results folder of --check; by default out/check-TIME");
  if (!line.parse(arguments)) return ExitStatus::success;
  if (line.operand()) line.refuse(fmt::format("doctor takes no '{}'", *line.operand()));
  if (folder && (folder->empty() || !checks)) line.refuse("-o needs --check and the name of a folder");

  examine(afresh);
  if (!checks) return ExitStatus::success;
  return run_self_check(
      folder.value_or(fmt::format("out/check-{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr)))));
}

}  // namespace opsweep
