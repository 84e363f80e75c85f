find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp ${PROJECT_SOURCE_DIR}/operators/*/*_test.cpp)
add_executable(opsweep_tests ${sources} module/fuzz_target.cpp)
# Unoptimised tests compile in half the time, and the code under test is in the libraries.
target_compile_options(opsweep_tests PRIVATE -O0)
target_link_libraries(opsweep_tests PRIVATE
  opsweep_sweep opsweep_operators GTest::gtest_main GTest::gmock rapidcheck)
