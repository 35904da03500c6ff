# The decoder of x86-64 instructions. Debian's build needs no more than glibc 2.14, so it is shipped as it is.

find_library(ZYDIS_LIBRARY Zydis REQUIRED)
find_path(ZYDIS_INCLUDE_DIR Zydis/Zydis.h REQUIRED)
target_compile_options(agent-objects PRIVATE "-idirafter${ZYDIS_INCLUDE_DIR}")
target_link_libraries(agent-code PUBLIC "${ZYDIS_LIBRARY}")

# The agent opens Zydis from $ORIGIN/regionscope when it takes its first sample.
execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${ZYDIS_LIBRARY}" OUTPUT_VARIABLE zydis_headers)
if(NOT zydis_headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${ZYDIS_LIBRARY} is not a shared library")
endif()
set(shipped_zydis "${PROJECT_BINARY_DIR}/lib/regionscope/${CMAKE_MATCH_1}")
configure_file("${ZYDIS_LIBRARY}" "${shipped_zydis}" COPYONLY)

install(FILES "${shipped_zydis}" DESTINATION lib/regionscope COMPONENT agent)
install_licence(zydis /usr/share/doc/libzydis-dev/copyright COMPONENT agent)
