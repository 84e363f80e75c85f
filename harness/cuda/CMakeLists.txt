file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_cuda STATIC ${sources})
# Not libcuda: an executable linked to it does not start without a driver.
target_link_libraries(opsweep_cuda PUBLIC opsweep_module CUDA::cudart_static fmt::fmt)
