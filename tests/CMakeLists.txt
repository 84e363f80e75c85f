find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Unoptimised tests compile in half the time, and the code under test is in the libraries.
add_compile_options(-O0)

add_executable(opsweep_tests)
target_link_libraries(opsweep_tests PRIVATE opsweep_advice GTest::gtest_main GTest::gmock rapidcheck)
add_dependencies(opsweep_tests opsweep_modules)

# Takes a name, and the patterns of the files that are compiled as one.
function(opsweep_add_tests unit)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  opsweep_add_unit(opsweep_tests ${unit} ${sources})
endfunction()
opsweep_add_tests(experiment experiment/*.cpp)
opsweep_add_tests(host relation/*.cpp results/*.cpp sweep/*.cpp advice/*.cpp module/*.cpp)
opsweep_add_tests(gpu support/*.cpp cuda/*.cpp memory/*.cpp measure/*.cpp user_kernels/*.cpp ptx/*.cpp)
opsweep_add_tests(operators ${PROJECT_SOURCE_DIR}/operators/*_test.cpp)

# A parser that reads out of bounds seldom crashes, so the damaged files go to a build of them with sanitizers.
set(harness ${PROJECT_SOURCE_DIR}/harness)
file(GLOB damage_sources CONFIGURE_DEPENDS damage/*.cpp ${harness}/module/*.cpp)
add_executable(opsweep_damage_tests)
opsweep_add_unit(opsweep_damage_tests damage ${damage_sources} ${harness}/relation/npy_header.cpp
  ${harness}/relation/element_type.cpp)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(opsweep_damage_tests PRIVATE ${sanitizers})
target_compile_definitions(opsweep_damage_tests PRIVATE _GLIBCXX_ASSERTIONS
  $<TARGET_PROPERTY:opsweep_module,COMPILE_DEFINITIONS>)
target_link_libraries(opsweep_damage_tests PRIVATE
  ${sanitizers} opsweep_core CUDA::toolkit ${CMAKE_DL_LIBS} GTest::gtest_main GTest::gmock)
