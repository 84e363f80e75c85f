# Installs the public headers, and under opsweep/detail the harness's headers that they include. The includes are
# rewritten to match, so that `opsweep` is the only name that a user's include path gains.

file(REMOVE_RECURSE ${opsweep_staging})
file(GLOB unread RELATIVE ${opsweep_checkout} ${opsweep_checkout}/library/opsweep/*.hpp)
while(unread)
  list(POP_FRONT unread header)
  string(REGEX REPLACE "^opsweep/detail/library/" "" installed opsweep/detail/${header})
  if(NOT EXISTS ${opsweep_staging}/${installed})
    file(READ ${opsweep_checkout}/${header} text)
    string(REGEX MATCHALL "(harness|ptx)/[a-z_/]+[.]hpp" included "${text}")
    list(APPEND unread ${included})
    string(REGEX REPLACE "#include \"(harness|ptx)/" "#include \"opsweep/detail/\\1/" text "${text}")
    file(WRITE ${opsweep_staging}/${installed} "${text}")
  endif()
endwhile()
file(INSTALL ${opsweep_staging}/opsweep DESTINATION ${CMAKE_INSTALL_PREFIX}/include)
