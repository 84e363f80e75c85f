cmake_minimum_required(VERSION 3.22)
# CUDA is not a project language: CMake 3.25 cannot select C++20 for nvcc. cmake/rules.cmake calls it.
project(opsweep VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Lets a library compile before those that it links to are finished.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

# The build tree has the layout of the installed one, so the executable finds its files the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(OPSWEEP_TESTS "Build the tests" ON)

find_package(CUDAToolkit 12.8 REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # These versions moved fmt::format and fmt::join out of the headers that fmt 9 has them in.
  target_compile_options(fmt::fmt INTERFACE "SHELL:-include fmt/ranges.h")
endif()
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  # Before 0.8, its target had no namespace.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(NUMA_LIBRARY numa REQUIRED)

# Symbols would take an installed tree past 40 MiB. This must come before all that is installed.
install(CODE "set(CMAKE_INSTALL_DO_STRIP TRUE)" ALL_COMPONENTS)

include(cmake/rules.cmake)
add_subdirectory(harness)
add_subdirectory(library)
if(OPSWEEP_TESTS)
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
