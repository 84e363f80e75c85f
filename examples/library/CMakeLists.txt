cmake_minimum_required(VERSION 3.22)
project(polynomial LANGUAGES CXX)

find_package(opsweep REQUIRED)

add_executable(polynomial polynomial.cpp)
target_link_libraries(polynomial PRIVATE opsweep::opsweep)
