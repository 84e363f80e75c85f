# Looked up at every build, but only one small file is compiled again, and only when the commit has changed.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(opsweep_commit
  COMMAND ${CMAKE_COMMAND} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake
  BYPRODUCTS ${commit_source}
  COMMENT "Looking up the commit"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(opsweep ${sources} ${commit_source})
add_dependencies(opsweep opsweep_commit)
target_compile_definitions(opsweep PRIVATE OPSWEEP_VERSION="${PROJECT_VERSION}")
set_source_files_properties(doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS OPSWEEP_PORTABLE_TARGET=${OPSWEEP_PORTABLE_TARGET})
target_link_libraries(opsweep PRIVATE opsweep_sweep Boost::program_options fmt::fmt)

# Links give the build tree the layout of an installed one.
set(share ${PROJECT_BINARY_DIR}/share/opsweep)
file(MAKE_DIRECTORY ${share}/python)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/opsweep ${share}/python/opsweep SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${share}/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.venv ${share}/venv SYMBOLIC)
