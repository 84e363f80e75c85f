# The rules that turn .cu files into PTX modules and host objects, and the harness's own modules.

# The portable target is the oldest that the toolkit has.
if(CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13)
  set(OPSWEEP_PORTABLE_TARGET 75 CACHE INTERNAL "")
else()
  set(OPSWEEP_PORTABLE_TARGET 70 CACHE INTERNAL "")
endif()
set(OPSWEEP_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/opsweep/ptx CACHE INTERNAL "")
set(OPSWEEP_NVCC ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -ccbin ${CMAKE_CXX_COMPILER}
    -I${PROJECT_SOURCE_DIR} --expt-relaxed-constexpr -Wno-deprecated-gpu-targets CACHE INTERNAL "")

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
      DEPENDS ${source}
      DEPFILE ${depfile}
      COMMENT "Building PTX module compute_${target}/${name}.ptx"
      VERBATIM)
    list(APPEND modules ${module})
  endforeach()
  add_custom_target(module_${name} DEPENDS ${modules})
  add_dependencies(opsweep_modules module_${name})
endfunction()

# Compiles host code that launches kernels itself, as CUB's device-wide calls do, into `library`.
function(opsweep_add_cuda_object library source)
  cmake_path(GET source STEM name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${OPSWEEP_NVCC} -gencode=arch=compute_90,code=sm_90
            -gencode=arch=compute_${OPSWEEP_PORTABLE_TARGET},code=compute_${OPSWEEP_PORTABLE_TARGET}
            -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMENT "Building CUDA object ${name}.o"
    VERBATIM)
  target_sources(${library} PRIVATE ${object})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source ${sources})
  opsweep_add_module(${source})
endforeach()
