file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_module STATIC ${sources})
# The toolkit is here for nvrtc.h alone: the library is opened when a .cu file needs it.
target_link_libraries(opsweep_module PRIVATE fmt::fmt CUDA::toolkit ${CMAKE_DL_LIBS})
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
set_source_files_properties(toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS "OPSWEEP_TOOLKIT=\"${toolkit}\";OPSWEEP_TOOLKIT_MAJOR=${CUDAToolkit_VERSION_MAJOR}")
