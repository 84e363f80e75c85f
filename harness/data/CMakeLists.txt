file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_data STATIC ${sources})
# The toolkit is here for cuRAND's Philox header alone.
target_link_libraries(opsweep_data PUBLIC fmt::fmt ${XXHASH_LIBRARY} OpenMP::OpenMP_CXX CUDA::toolkit
  PRIVATE nlohmann_json::nlohmann_json)
# Making and checking data is most of a large sweep's wall time.
target_compile_options(opsweep_data PRIVATE $<$<CONFIG:Release>:-O3>)
