# lib/libregionscope.so, and `agent-code`: the same objects as an archive, for the C tests and benches.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_library(FFI_ARCHIVE NAMES libffi_pic.a libffi.a REQUIRED)
find_path(FFI_INCLUDE_DIR ffi.h REQUIRED)

file(REAL_PATH "${Java_JAVAC_EXECUTABLE}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
find_path(JVMTI_INCLUDE_DIR jvmti.h HINTS "${jdk_bin}/../include" REQUIRED)

set(arch_dir "${PROJECT_SOURCE_DIR}/agent/arch/${CMAKE_SYSTEM_PROCESSOR}")
include_directories("${PROJECT_SOURCE_DIR}/agent" "${PROJECT_SOURCE_DIR}" "${arch_dir}")
include_directories(SYSTEM "${JVMTI_INCLUDE_DIR}" "${JVMTI_INCLUDE_DIR}/linux")
add_compile_definitions(_GNU_SOURCE "RS_VERSION=\"${PROJECT_VERSION}\"")
add_compile_options(-fsigned-char)  # as on x86-64, so that both processors run the same program
add_compile_options(-Wall -Wextra "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(REGIONSCOPE_SANITIZE)
    add_compile_options(-fsanitize=${REGIONSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${REGIONSCOPE_SANITIZE})
endif()

file(GLOB_RECURSE agent_sources CONFIGURE_DEPENDS agent/*.c jni/*.c perfdata/*.c)
list(FILTER agent_sources EXCLUDE REGEX "/agent/arch/[^/]+/[^/]+$")
file(GLOB arch_sources CONFIGURE_DEPENDS "${arch_dir}/*.c")
add_library(agent-objects OBJECT ${agent_sources} ${arch_sources})
target_compile_options(agent-objects PRIVATE -Wshadow -Wformat=2 -Wno-format-nonliteral "-idirafter${FFI_INCLUDE_DIR}"
                       -fstack-protector-strong $<$<BOOL:${REGIONSCOPE_STRICT}>:-Werror>)
set(agent_libraries "${FFI_ARCHIVE}" pthread dl m rt)

add_library(agent-code STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:agent-objects>)
target_link_libraries(agent-code PUBLIC ${agent_libraries})

set(export_map "${CMAKE_CURRENT_LIST_DIR}/exports.map")
add_library(regionscope MODULE $<TARGET_OBJECTS:agent-objects>)
target_link_libraries(regionscope PRIVATE ${agent_libraries})
target_link_options(regionscope PRIVATE
    "LINKER:--version-script=${export_map}" LINKER:--exclude-libs,ALL LINKER:--as-needed
    LINKER:-z,nodelete          # signal handlers and JNI hooks outlive a stop, or a failed attach
    LINKER:-z,now               # the dynamic linker must not run in a signal handler, on a small stack
    LINKER:-z,noexecstack
    LINKER:--wrap=memfd_create  # which libffi calls: see agent/os/compatible.c
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free  # see agent/os/allocator.c
    LINKER:-soname,libregionscope.so  # by which a second copy finds the first
    $<$<BOOL:${REGIONSCOPE_STRICT}>:LINKER:-z,defs>)
set_target_properties(regionscope PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    LINK_DEPENDS "${export_map}")

if(REGIONSCOPE_SYSROOT)
    # Debian's compilers look in their own glibc's folders first, whatever --sysroot says.
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=include OUTPUT_VARIABLE compiler_headers
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    target_compile_options(agent-objects PRIVATE -nostdinc "-isystem${compiler_headers}"
                           "-isystem${REGIONSCOPE_SYSROOT}/usr/include" -Werror=implicit-function-declaration)
    target_link_options(regionscope PRIVATE "--sysroot=${REGIONSCOPE_SYSROOT}" "-B${REGIONSCOPE_SYSROOT}/usr/lib64"
                        "-L${REGIONSCOPE_SYSROOT}/usr/lib64" LINKER:-z,defs)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    include(cmake/Zydis.cmake)
endif()

install(TARGETS regionscope LIBRARY DESTINATION lib COMPONENT agent)
install_licence(libffi /usr/share/doc/libffi-dev/copyright COMPONENT agent)
