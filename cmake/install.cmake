# `cmake --install` gives a tree that can be moved, and that needs only glibc and the GPU's driver.

# Installs an executable, and into lib/ every library that it needs. The arguments after it go to install().
function(opsweep_install_executable target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
  # The old RPATH, unlike RUNPATH, also serves the libraries' own dependencies.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${target}_libraries RUNTIME DESTINATION bin ${ARGN})
  install(RUNTIME_DEPENDENCY_SET ${target}_libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread)\\.so"
    LIBRARY DESTINATION lib ${ARGN})
endfunction()

opsweep_install_executable(opsweep)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts/opsweep DESTINATION share/opsweep/python
  PATTERN __pycache__ EXCLUDE)
install(FILES scripts/pyproject.toml scripts/requirements.txt DESTINATION share/opsweep/python)
install(PROGRAMS scripts/set-up-python DESTINATION share/opsweep)
install(DIRECTORY configs examples queries DESTINATION share/opsweep)
install(DIRECTORY ptx DESTINATION share/opsweep/include)
install(FILES LICENSE README.md DESTINATION share/doc/opsweep)
install(DIRECTORY docs DESTINATION share/doc/opsweep)

if(OPSWEEP_TESTS)
  opsweep_install_executable(opsweep_tests COMPONENT tests EXCLUDE_FROM_ALL)
endif()

# The target `package` makes an archive of the same tree.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME opsweep-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-cuda${CUDAToolkit_VERSION_MAJOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
