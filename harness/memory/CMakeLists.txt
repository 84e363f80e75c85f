file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opsweep_memory STATIC ${sources})
target_link_libraries(opsweep_memory PUBLIC opsweep_cuda opsweep_data ${NUMA_LIBRARY})
