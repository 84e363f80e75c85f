# Each folder NAME with a NAME.cpp is an operator, which that file defines as `NAME_operator()`.

add_library(opsweep_operators STATIC ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp)
target_link_libraries(opsweep_operators PUBLIC ${layer_below})
# The CPU variants are baselines, and deserve the vectoriser.
target_compile_options(opsweep_operators PRIVATE $<$<CONFIG:Release>:-O3>)

file(GLOB cub_sources CONFIGURE_DEPENDS */*_cub.cu */*/*_cub.cu)
opsweep_add_cub_sources(opsweep_operators ${cub_sources})
opsweep_add_folder(opsweep_operators ${CMAKE_CURRENT_SOURCE_DIR}/common)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(source STREQUAL "${name}/${name}.cpp")
    opsweep_add_folder(opsweep_operators ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    string(APPEND declarations "const Operator& ${name}_operator();\n")
    string(APPEND descriptions "&${name}_operator().description(), ")
  endif()
endforeach()

# A generated list, because the linker drops objects that register themselves from an archive.
configure_file(registry.cpp.in registry.cpp @ONLY)
