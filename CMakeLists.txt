cmake_minimum_required(VERSION 4.4)
project(Sinew VERSION 0.1.0 DESCRIPTION "Paint skin weights on FBX and glTF characters" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(SINEW_TESTS "Build the tests and benchmarks" ON)
option(SINEW_FUZZERS "Instrument core for libFuzzer, and link the fuzz targets" OFF)

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/layers.cmake)

add_subdirectory(core)
add_subdirectory(render)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/package.cmake)

if(SINEW_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
