# Each folder NAME with a NAME.cpp is an operator, which that file defines as `NAME_operator()`.
# In any folder, *_cub.cu is host code that calls CUB, and every other .cu file is a PTX module.

add_library(opsweep_operators STATIC ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp)
target_link_libraries(opsweep_operators PUBLIC opsweep_measure)
# The CPU variants are baselines, and deserve the vectoriser.
target_compile_options(opsweep_operators PRIVATE $<$<CONFIG:Release>:-O3>)
add_dependencies(opsweep_operators opsweep_modules)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.cu)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
foreach(source ${sources})
  if(source MATCHES "_cub\\.cu$")
    opsweep_add_cuda_object(opsweep_operators ${source})
  elseif(source MATCHES "\\.cu$")
    opsweep_add_module(${source})
  else()
    target_sources(opsweep_operators PRIVATE ${source})
  endif()
  cmake_path(GET source STEM name)
  if(source STREQUAL "${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}.cpp")
    string(APPEND declarations "const Operator& ${name}_operator();\n")
    string(APPEND descriptions "&${name}_operator().description(), ")
  endif()
endforeach()

# A generated list, because the linker drops objects that register themselves from an archive.
configure_file(registry.cpp.in registry.cpp @ONLY)
