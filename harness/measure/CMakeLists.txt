file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_measure STATIC ${sources})
target_link_libraries(opsweep_measure
  PUBLIC opsweep_memory opsweep_experiment
  PRIVATE opsweep_results benchmark::benchmark nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
