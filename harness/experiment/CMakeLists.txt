file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_experiment STATIC ${sources})
target_link_libraries(opsweep_experiment PUBLIC opsweep_data fmt::fmt PRIVATE opsweep_module yaml-cpp nlohmann_json::nlohmann_json)
