# How a folder becomes a target, and a .cu file a PTX module or a host object.

# The portable target is the oldest that the toolkit has.
if(CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13)
  set(OPSWEEP_PORTABLE_TARGET 75)
else()
  set(OPSWEEP_PORTABLE_TARGET 70)
endif()
set(OPSWEEP_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/opsweep/ptx)
set(OPSWEEP_NVCC ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -ccbin ${CMAKE_CXX_COMPILER}
    -I${PROJECT_SOURCE_DIR} --expt-relaxed-constexpr -Wno-deprecated-gpu-targets)

add_custom_target(opsweep_modules ALL)
install(DIRECTORY ${OPSWEEP_MODULE_DIR} DESTINATION lib/opsweep)

# Builds NAME.cu to the module NAME, once for each target.
function(opsweep_add_module source)
  cmake_path(GET source STEM name)
  foreach(target ${OPSWEEP_PORTABLE_TARGET} 90)
    set(module ${OPSWEEP_MODULE_DIR}/compute_${target}/${name}.ptx)
    set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}.${target}.d)
    file(MAKE_DIRECTORY ${OPSWEEP_MODULE_DIR}/compute_${target})
    add_custom_command(
      OUTPUT ${module}
      COMMAND ${OPSWEEP_NVCC} -arch=compute_${target} -MD -MF ${depfile} -ptx ${source} -o ${module}
      # Comments and layout are a seventh of the text, which is most of what is installed.
      COMMAND sed -E -i "s/^\\s+//; /^(\\/\\/|$)/d; s/ *\\t+/ /g; s/, +/,/g" ${module}
      DEPENDS ${source}
      DEPFILE ${depfile}
      COMMENT "Building PTX module compute_${target}/${name}.ptx"
      VERBATIM)
    list(APPEND modules ${module})
  endforeach()
  add_custom_target(module_${name} DEPENDS ${modules})
  add_dependencies(opsweep_modules module_${name})
endfunction()

# CUB picks its tuning by the target that it was compiled for, so each GPU needs code of its own.
set(OPSWEEP_CUB_TARGETS present CACHE STRING "The GPUs to build CUB for: present, all, or a list such as 80,89")

function(opsweep_choose_cub_targets result)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE listed)
  string(REGEX MATCHALL "([7-9]|[1-9][0-9])[0-9]" known "${listed}")
  string(TOLOWER "${OPSWEEP_CUB_TARGETS}" wished)
  if(wished STREQUAL all)
    set(targets ${known})
  elseif(wished STREQUAL present)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE present ERROR_QUIET)
    string(REPLACE "." "" present "${present}")
    string(REGEX MATCHALL "[0-9]+" present "${present}")
    foreach(target ${present})
      if(target IN_LIST known)
        list(APPEND targets ${target})
      endif()
    endforeach()
  else()
    string(REGEX REPLACE "sm_|\\." "" wished "${wished}")
    string(REGEX MATCHALL "[^,; ]+" targets "${wished}")
    foreach(target ${targets})
      if(NOT target IN_LIST known)
        list(JOIN known ", " known)
        message(FATAL_ERROR "OPSWEEP_CUB_TARGETS names ${target}; give present, all, or some of ${known}")
      endif()
    endforeach()
  endif()
  if(NOT targets)
    set(targets 90)
  endif()
  list(REMOVE_DUPLICATES targets)
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Compiles host code that launches kernels itself, as CUB's device-wide calls do, into `library`. The sources
# are compiled as one, since CUB's headers take longer than any of them.
function(opsweep_add_cub_sources library)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/cub_calls.cu)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"  // NOLINT(bugprone-suspicious-include)\n")
  string(JOIN "" text ${ARGN})
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}" @ONLY)
  opsweep_choose_cub_targets(targets)
  list(TRANSFORM targets REPLACE ".+" "-gencode=arch=compute_\\0,code=sm_\\0" OUTPUT_VARIABLE machine_code)
  add_custom_command(
    OUTPUT ${unit}.o
    COMMAND ${OPSWEEP_NVCC} ${machine_code}
            -gencode=arch=compute_${OPSWEEP_PORTABLE_TARGET},code=compute_${OPSWEEP_PORTABLE_TARGET}
            --compress-mode=size -MD -MF ${unit}.d -c ${unit} -o ${unit}.o
    DEPENDS ${unit}
    DEPFILE ${unit}.d
    COMMENT "Building the calls of CUB"
    VERBATIM)
  target_sources(${library} PRIVATE ${unit}.o)
endfunction()

# Has `target` compile the given files as one unit, which spares reading the same headers for each.
function(opsweep_add_unit target unit)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Adds to `target` what a folder and its subfolders hold, but for tests. Each .cu file becomes a PTX module,
# except that *_cub.cu is left to opsweep_add_cub_sources.
function(opsweep_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  cmake_path(GET folder FILENAME name)
  opsweep_add_unit(${target} ${name} ${sources})
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${folder}/*.cu)
  list(FILTER kernels EXCLUDE REGEX "_cub\\.cu$")
  foreach(kernel ${kernels})
    opsweep_add_module(${kernel})
  endforeach()
endfunction()
