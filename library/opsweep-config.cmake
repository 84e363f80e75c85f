include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12.8)
include(${CMAKE_CURRENT_LIST_DIR}/opsweep-targets.cmake)
