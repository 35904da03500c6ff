# Nothing here is part of `all`. `./dev test` and `./dev bench` build the targets that they need.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
add_compile_options("-idirafter${CMOCKA_INCLUDE_DIR}")
add_link_options(LINKER:--as-needed)

# Makes FOLDER/NAME.c into the target PREFIX-NAME, built as OUTPUT/NAME or OUTPUT/libNAME.so, and adds it to GROUP.
function(add_each_c_file folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED" "GROUP;OUTPUT" "LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.c")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        set(target "${arg_OUTPUT}-${name}")
        if(arg_SHARED)
            add_library(${target} MODULE EXCLUDE_FROM_ALL "${source}")
        else()
            add_executable(${target} EXCLUDE_FROM_ALL "${source}")
        endif()
        set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}" C_VISIBILITY_PRESET default
            RUNTIME_OUTPUT_DIRECTORY "${arg_OUTPUT}" LIBRARY_OUTPUT_DIRECTORY "${arg_OUTPUT}")
        target_compile_definitions(${target} PRIVATE "RS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
        target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} pthread dl m)
        add_dependencies(${arg_GROUP} ${target})
    endforeach()
endfunction()

add_custom_target(unit-tests)
add_custom_target(jvm-tests)
add_custom_target(benches)
add_each_c_file(unit GROUP unit-tests OUTPUT unit LIBRARIES agent-code "${CMOCKA_LIBRARY}")
add_each_c_file(jvm/native SHARED GROUP jvm-tests OUTPUT native)
add_each_c_file(jvm/tools GROUP jvm-tests OUTPUT tools LIBRARIES "${SECCOMP_LIBRARY}")
add_each_c_file(bench GROUP benches OUTPUT bench LIBRARIES agent-code)
add_dependencies(jvm-tests regionscope)

# The aarch64 decoder is plain C, so its tests run on any processor, with it in place of the agent's code.
set(a64_dir "${PROJECT_SOURCE_DIR}/agent/arch/aarch64")
file(GLOB a64_sources CONFIGURE_DEPENDS "${a64_dir}/*.c" "${a64_dir}/../*.c")
list(FILTER a64_sources EXCLUDE REGEX "/processor.c$")
add_library(a64-decoder STATIC EXCLUDE_FROM_ALL ${a64_sources})
foreach(target a64-decoder unit-a64_address_test unit-a64_encoding_test)
    target_include_directories(${target} BEFORE PRIVATE "${a64_dir}")
endforeach()
set_target_properties(unit-a64_address_test unit-a64_encoding_test PROPERTIES
    LINK_LIBRARIES "a64-decoder;${CMOCKA_LIBRARY}")

if(REGIONSCOPE_AGENT_ONLY)
    return()
endif()

# The programs that tests run in the JVMs under test.
find_system_jar(H2_JAR h2.jar)
find_system_jar(LZ4_JAR lz4-java.jar)
find_system_jar(TOMCAT_JAR tomcat10-embed-core.jar)
find_system_jar(ANNOTATIONS_JAR tomcat10-annotations-api.jar)
file(GLOB lucene_jar /usr/share/java/lucene-core-8*.jar)
file(GLOB netty_jars /usr/share/java/netty-buffer.jar /usr/share/java/netty-codec.jar /usr/share/java/netty-codec-http.jar
     /usr/share/java/netty-common.jar /usr/share/java/netty-resolver.jar /usr/share/java/netty-transport.jar
     /usr/share/java/jctools-core.jar)
set(programs_jar "${CMAKE_CURRENT_BINARY_DIR}/programs.jar")
set(program_libraries ${api_jar} "${H2_JAR}" "${LZ4_JAR}" ${lucene_jar} "${TOMCAT_JAR}" "${ANNOTATIONS_JAR}"
    ${netty_jars})
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS jvm/programs/*.java)
# -source and -target, since --release 8 hides sun.misc.Unsafe, with which programs read their own addresses.
add_java_archive(programs JAR "${programs_jar}" SOURCES ${program_sources} CLASSPATH ${program_libraries}
                 FLAGS -source 8 -target 8 -Xlint:-options -XDignore.symbol.file -nowarn)
add_dependencies(programs api)

set(programs21_jar "${CMAKE_CURRENT_BINARY_DIR}/programs21.jar")
file(GLOB javac21 CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/jdks/21/bin/javac")
if(javac21)
    file(GLOB_RECURSE program21_sources CONFIGURE_DEPENDS jvm/programs21/*.java)
endif()
add_java_archive(programs21 JAR "${programs21_jar}" JAVAC "${javac21}" SOURCES ${program21_sources}
                 CLASSPATH "${programs_jar}" ${program_libraries} FLAGS -XDignore.symbol.file -nowarn)
add_dependencies(programs21 programs)

# The JUnit tests, the Java benches and their harness.
find_system_jar(JUNIT_JAR junit-platform-console-standalone.jar)
set(harness_jar "${CMAKE_CURRENT_BINARY_DIR}/harness.jar")
set(harness_libraries ${viewer_jar} ${viewer_libraries} "${JUNIT_JAR}")
file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS jvm/regionscope/*.java jvm/support/*.java bench/*.java)
add_java_archive(harness-jar JAR "${harness_jar}" RELEASE 17 SOURCES ${harness_sources}
                 CLASSPATH ${harness_libraries})
add_dependencies(harness-jar viewer)

string(JOIN ":" program_classpath "${programs_jar}" "${programs21_jar}" ${program_libraries})
string(JOIN ":" harness_classpath "${harness_jar}" ${harness_libraries})
configure_file(jvm/harness.in harness @ONLY)
file(CONFIGURE OUTPUT programs.classpath CONTENT "${program_classpath}")

add_dependencies(jvm-tests programs programs21 harness-jar)
add_dependencies(benches jvm-tests)
