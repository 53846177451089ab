# Cross-compiles for Windows with what `libraries` has left under SINEW_WINDOWS_CACHE.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

set(cache $ENV{SINEW_WINDOWS_CACHE})
set(CMAKE_C_COMPILER ${cache}/compiler/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${cache}/compiler/bin/x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER ${cache}/compiler/bin/x86_64-w64-mingw32-windres)

set(CMAKE_FIND_ROOT_PATH ${cache}/prefix ${cache}/compiler/x86_64-w64-mingw32/sysroot/usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Qt's moc and rcc are Debian's, of the same version.
set(QT_HOST_PATH /usr CACHE PATH "")
set(QT_HOST_PATH_CMAKE_DIR /usr/lib/x86_64-linux-gnu/cmake CACHE PATH "")
