# How a jar is built, and share/java/regionscope-api.jar.

set(jar_dir "${PROJECT_BINARY_DIR}/share/java")
set(quick_jvm -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
set(product_lint -Xlint:all,-options,-path,-processing $<$<BOOL:${REGIONSCOPE_STRICT}>:-Werror>)

# Sets VARIABLE to a system jar with one of the names that follow.
macro(find_system_jar variable)
    find_file(${variable} NAMES ${ARGN} PATHS /usr/share/java /usr/local/share/java REQUIRED)
endmacro()

# Adds TARGET, which compiles SOURCES into JAR. PAGE files are packed under /page/, and RESOURCES under /.
function(add_java_archive target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "JAR;RELEASE;JAVAC;MANIFEST" "SOURCES;CLASSPATH;FLAGS;PAGE;RESOURCES")
    if(NOT arg_SOURCES)
        add_custom_target(${target})
        return()
    endif()
    if(NOT arg_JAVAC)
        set(arg_JAVAC "${Java_JAVAC_EXECUTABLE}")
    endif()
    if(arg_RELEASE)
        list(APPEND arg_FLAGS --release ${arg_RELEASE})
    endif()
    set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes/${target}")
    file(CONFIGURE OUTPUT "${classes}.mf" CONTENT "Implementation-Version: ${PROJECT_VERSION}\n${arg_MANIFEST}")
    string(JOIN ":" classpath "${classes}" ${arg_CLASSPATH})
    set(copy_page "")
    if(arg_PAGE)
        set(copy_page COMMAND "${CMAKE_COMMAND}" -E make_directory "${classes}/page"
                      COMMAND "${CMAKE_COMMAND}" -E copy ${arg_PAGE} "${classes}/page")
    endif()
    set(copy_resources "")
    if(arg_RESOURCES)
        set(copy_resources COMMAND "${CMAKE_COMMAND}" -E copy ${arg_RESOURCES} "${classes}")
    endif()
    cmake_path(GET arg_JAR FILENAME name)
    add_custom_command(OUTPUT "${arg_JAR}"
        COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
        COMMAND "${arg_JAVAC}" ${quick_jvm} -encoding UTF-8 -g -proc:none ${arg_FLAGS}
                -cp "${classpath}" -d "${classes}" ${arg_SOURCES}
        ${copy_page} ${copy_resources}
        COMMAND "${Java_JAR_EXECUTABLE}" ${quick_jvm} --create --no-compress --file "${arg_JAR}"
                --manifest "${classes}.mf" -C "${classes}" .
        DEPENDS ${arg_SOURCES} ${arg_CLASSPATH} ${arg_PAGE} ${arg_RESOURCES} "${classes}.mf"
        COMMENT "Building ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
    if(arg_ALL)
        add_custom_target(${target} ALL DEPENDS "${arg_JAR}")
    else()
        add_custom_target(${target} DEPENDS "${arg_JAR}")
    endif()
endfunction()

file(MAKE_DIRECTORY "${jar_dir}")
file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS jni/java/*.java)
set(api_jar "${jar_dir}/regionscope-api.jar")
add_java_archive(api ALL JAR "${api_jar}" RELEASE 8 SOURCES ${api_sources} FLAGS ${product_lint}
                 MANIFEST "Automatic-Module-Name: regionscope.api\n")
install(DIRECTORY "${jar_dir}" DESTINATION share)
