add_library(opsweep_sweep STATIC
  calibration.cpp case_label.cpp case_message.cpp case_message_values.cpp channel.cpp crew.cpp process.cpp
  remedies.cpp sharing.cpp stop_request.cpp supervisor.cpp worker.cpp)
target_link_libraries(opsweep_sweep
  PUBLIC opsweep_experiment opsweep_results opsweep_operators
  PRIVATE fmt::fmt)
