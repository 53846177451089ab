# Windows gives a console only to a program that always has one. So the same code is linked twice: sinew.exe for the
# window, and sinew.com, which a prompt finds first.
enable_language(RC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/sinew.rc.in sinew.rc @ONLY)
target_sources(sinew PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sinew.rc ${CMAKE_CURRENT_LIST_DIR}/startup.c)

add_executable(sinew_console $<TARGET_OBJECTS:sinew>)
target_link_libraries(sinew_console PRIVATE sinew_ui)
set_target_properties(sinew_console PROPERTIES OUTPUT_NAME sinew SUFFIX .com LINKER_LANGUAGE CXX
                                               ARCHIVE_OUTPUT_NAME sinew_console)
set_target_properties(sinew PROPERTIES qt_no_entrypoint ON)
