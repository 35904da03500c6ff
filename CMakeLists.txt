cmake_minimum_required(VERSION 3.20)
project(regionscope VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Why a JVM's memory is full, slow or contended")

option(REGIONSCOPE_STRICT "Treat compiler warnings in the product as errors" OFF)
option(REGIONSCOPE_TESTS "Define the test targets, which need more packages" OFF)
set(REGIONSCOPE_SANITIZE "" CACHE STRING "A value for -fsanitize=, for the C tests")
option(REGIONSCOPE_AGENT_ONLY "Leave out all that is written in Java" OFF)
set(REGIONSCOPE_SYSROOT "" CACHE PATH "The headers and libraries of an older glibc, for the agent to be built on")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
    message(FATAL_ERROR "regionscope runs on Linux on x86-64 and aarch64 only")
endif()

find_package(Java 17 REQUIRED COMPONENTS Development)

# The build tree has the layout of an installed one, so it can be used in place.
include(cmake/Licences.cmake)
include(cmake/Agent.cmake)
if(NOT REGIONSCOPE_AGENT_ONLY)
    include(cmake/Jars.cmake)
    include(cmake/Viewer.cmake)
    include(cmake/Extras.cmake)
endif()

if(REGIONSCOPE_TESTS)
    add_subdirectory(tests)
endif()
