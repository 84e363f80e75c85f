# The layers, from the bottom up. Each may include ptx/ and the layers before it, which a test checks.

# Makes the folder NAME the library opsweep_NAME, linked to the layer before it and to the other arguments.
macro(opsweep_layer name)
  add_library(opsweep_${name} STATIC)
  opsweep_add_folder(opsweep_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_link_libraries(opsweep_${name} PUBLIC ${layer_below} ${ARGN})
  set(layer_below opsweep_${name})
endmacro()

# These never start CUDA. They take only headers from the toolkit: cuRAND's Philox, and nvrtc.h.
opsweep_layer(core fmt::fmt)
opsweep_layer(yaml yaml-cpp::yaml-cpp)
opsweep_layer(relation ${XXHASH_LIBRARY} OpenMP::OpenMP_CXX CUDA::toolkit nlohmann_json::nlohmann_json)
opsweep_layer(module ${CMAKE_DL_LIBS})
opsweep_layer(experiment)
opsweep_layer(results)

# Not libcuda: an executable linked to it does not start without a driver.
opsweep_layer(cuda CUDA::cudart_static)
opsweep_layer(memory ${NUMA_LIBRARY})
opsweep_layer(timing)
opsweep_layer(measure benchmark::benchmark)
opsweep_layer(user_kernels)
add_subdirectory(${PROJECT_SOURCE_DIR}/operators ${PROJECT_BINARY_DIR}/operators)
opsweep_layer(sweep opsweep_operators)
opsweep_layer(advice)
opsweep_layer(cli Boost::program_options)

# Making and checking data is most of a large sweep's wall time.
target_compile_options(opsweep_relation PRIVATE $<$<CONFIG:Release>:-O3>)
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
target_compile_definitions(opsweep_module PRIVATE
  OPSWEEP_TOOLKIT="${toolkit}" OPSWEEP_TOOLKIT_MAJOR=${CUDAToolkit_VERSION_MAJOR})
# NVIDIA's installer keeps CUPTI's headers apart.
target_include_directories(opsweep_cuda SYSTEM PRIVATE ${toolkit}/extras/CUPTI/include)
target_compile_definitions(opsweep_cli PRIVATE
  OPSWEEP_VERSION="${PROJECT_VERSION}" OPSWEEP_PORTABLE_TARGET=${OPSWEEP_PORTABLE_TARGET})

# Looked up at every build, but only one small file is compiled again, and only when the commit has changed.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(opsweep_commit
  COMMAND ${CMAKE_COMMAND} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS ${commit_source}
  COMMENT "Looking up the commit"
  VERBATIM)

add_executable(opsweep ${commit_source})
add_dependencies(opsweep opsweep_commit opsweep_modules)
target_link_libraries(opsweep PRIVATE opsweep_cli)

# Links give the build tree the layout of an installed one.
set(share ${PROJECT_BINARY_DIR}/share/opsweep)
file(MAKE_DIRECTORY ${share}/python ${share}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/opsweep ${share}/python/opsweep SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${share}/configs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${share}/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/queries ${share}/queries SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/ptx ${share}/include/ptx SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.venv ${share}/venv SYMBOLIC)
