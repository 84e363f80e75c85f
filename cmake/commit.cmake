# Writes OUTPUT, the definition of build_commit(), leaving it untouched if it is up to date.
cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
  WORKING_DIRECTORY ${CHECKOUT}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT EXISTS ${CHECKOUT}/.git OR "${commit}" STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT
  "namespace opsweep {\nconst char* build_commit() { return \"@commit@\"; }\n}\n")
