# libopsweep.so, for `find_package(opsweep)`: the harness's own objects behind the headers in opsweep/.

add_library(opsweep_library SHARED timing.cpp ${PROJECT_SOURCE_DIR}/harness/relation/packing.cpp)
foreach(layer core module cuda memory timing)
  set_target_properties(opsweep_${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_sources(opsweep_library PRIVATE $<TARGET_OBJECTS:opsweep_${layer}>)
endforeach()
add_dependencies(opsweep_library opsweep_modules)
target_include_directories(opsweep_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(opsweep_library PUBLIC cxx_std_20)
target_link_libraries(opsweep_library PUBLIC CUDA::cudart_static PRIVATE fmt::fmt OpenMP::OpenMP_CXX ${NUMA_LIBRARY})
target_link_options(opsweep_library PRIVATE
  LINKER:--no-undefined LINKER:--exclude-libs,ALL LINKER:--disable-new-dtags)
# It lies beside its PTX, and apart from lib/, whose libstdc++ would otherwise be on every user's search path.
set_target_properties(opsweep_library PROPERTIES
  OUTPUT_NAME opsweep EXPORT_NAME opsweep SOVERSION ${PROJECT_VERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/opsweep INSTALL_RPATH "$ORIGIN/..")

install(TARGETS opsweep_library EXPORT opsweep LIBRARY DESTINATION lib/opsweep INCLUDES DESTINATION include)
install(EXPORT opsweep NAMESPACE opsweep:: FILE opsweep-targets.cmake DESTINATION lib/cmake/opsweep)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(opsweep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES opsweep-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/opsweep-config-version.cmake DESTINATION lib/cmake/opsweep)

install(CODE "set(opsweep_checkout [[${PROJECT_SOURCE_DIR}]])")
install(CODE "set(opsweep_staging [[${CMAKE_CURRENT_BINARY_DIR}/include]])")
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/install_headers.cmake)

# Built only on demand, since a test builds it against the installed tree. This gives clang-tidy its flags.
add_executable(opsweep_example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/polynomial.cpp)
target_link_libraries(opsweep_example PRIVATE opsweep_library)
