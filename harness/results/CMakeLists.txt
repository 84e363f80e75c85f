add_library(opsweep_results STATIC
  ceilings.cpp csv.cpp file.cpp folder.cpp journal.cpp ledger.cpp manifest.cpp row.cpp statistics.cpp
  tuning.cpp)
target_link_libraries(opsweep_results
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt ${XXHASH_LIBRARY})
