find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.10)
    find_package(Qt6 REQUIRED COMPONENTS GuiPrivate)
endif()

add_library(sinew_test_support STATIC)
sinew_layer(sinew_test_support tests/support MAY_INCLUDE core)
target_link_libraries(sinew_test_support PUBLIC sinew_core nlohmann_json::nlohmann_json Qt6::Core)
# The project's folder is found from the program's own, so that no path is compiled in.
cmake_path(RELATIVE_PATH PROJECT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE to_source)
target_compile_definitions(sinew_test_support PRIVATE SINEW_BUILD_TO_SOURCE="${to_source}")

add_library(sinew_driver STATIC)
sinew_layer(sinew_driver tests/driver MAY_INCLUDE core render ui)
target_link_libraries(sinew_driver PUBLIC sinew_test_support sinew_ui Qt6::Test PRIVATE Qt6::GuiPrivate)

function(sinew_test_program name folder)
    add_executable(${name})
    sinew_layer(${name} tests/${folder} MAY_INCLUDE core render ui)
    target_link_libraries(${name} PRIVATE ${ARGN})
    # GoogleTest's macros trip the first; and nothing is gained by optimizing assertions.
    target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-dangling-else -O1>)
endfunction()

sinew_test_program(sinew_core_tests core sinew_test_support GTest::gmock TBB::tbb)
sinew_test_program(sinew_quality bench/quality sinew_test_support)
sinew_test_program(sinew_scale bench/scale sinew_test_support)
sinew_test_program(sinew_window_tests window sinew_driver GTest::gmock)
sinew_test_program(sinew_bench bench/window sinew_driver)
sinew_test_program(sinew_pictures pictures sinew_driver)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=address")
    set_source_files_properties(window/main.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_CHECKS_LEAKS)
endif()

# The fuzz targets need clang's libFuzzer to link. Elsewhere they are only compiled.
foreach(parser fbx gltf steps)
    if(SINEW_FUZZERS)
        sinew_test_program(sinew_fuzz_${parser} fuzz/${parser} sinew_test_support -fsanitize=fuzzer)
    else()
        add_library(sinew_fuzz_${parser} OBJECT)
        sinew_layer(sinew_fuzz_${parser} tests/fuzz/${parser} MAY_INCLUDE core)
        target_link_libraries(sinew_fuzz_${parser} PRIVATE sinew_test_support)
    endif()
endforeach()

add_test(NAME core COMMAND sinew_core_tests --gtest_brief=1)
if(SINEW_PYTHON)
    find_package(Python REQUIRED)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/python)
    set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
                                           ENVIRONMENT_MODIFICATION DISPLAY=unset:)
endif()
add_test(NAME window COMMAND sinew_window_tests --gtest_brief=1)
add_test(NAME window-at-scale-2 COMMAND sinew_window_tests --gtest_brief=1 "--gtest_filter=*Selecting*:Drawing.A*Dab*:Drawing.Exactly*:*OpenPosePaint*")
set_tests_properties(window-at-scale-2 PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=2)
# Of Mesa's drivers, this has the lowest limits.
add_test(NAME window-on-softpipe COMMAND sinew_window_tests --gtest_brief=1 --gtest_filter=Drivers.*)
set_tests_properties(window-on-softpipe PROPERTIES ENVIRONMENT GALLIUM_DRIVER=softpipe)
# Two windows would take the keyboard from each other.
set_tests_properties(window window-at-scale-2 window-on-softpipe PROPERTIES RESOURCE_LOCK screen)
set_tests_properties(core window window-at-scale-2 PROPERTIES TIMEOUT 3000)
