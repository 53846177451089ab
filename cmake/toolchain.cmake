if(MINGW)
    # There is no newer cross-compiler to be had.
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15)
        message(FATAL_ERROR "Sinew needs MinGW's GCC 15 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
    endif()
    # For std::print on a console.
    string(PREPEND CMAKE_CXX_STANDARD_LIBRARIES "-lstdc++exp ")
    # As much as a thread has on Linux.
    add_link_options(LINKER:--stack,8388608)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
        message(FATAL_ERROR "Sinew needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
    endif()
    # The systems that run Sinew have an older C++ library than GCC 16's, so each program carries its own.
    # The unwinder stays shared, as exceptions pass through TBB and Qt; libgcc.a has only the arithmetic helpers.
    # The portable build ships the library itself, for its Qt.
    if(NOT SINEW_PORTABLE)
        add_link_options(-static-libstdc++)
        link_libraries(gcc)
    endif()
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND LINUX)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
        message(FATAL_ERROR "Sinew needs Clang 22 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
    endif()
    include(CheckSourceCompiles)
    check_source_compiles(CXX "#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16);\nint main() {}" SINEW_HAS_LIBSTDCXX_16)
    if(NOT SINEW_HAS_LIBSTDCXX_16)
        message(FATAL_ERROR "Clang must read GCC 16's standard headers. Name their folder with --gcc-install-dir.")
    endif()
endif()
