# The component "manual" is what every package has beside the program.
include(GNUInstallDirs)
if(WIN32 OR SINEW_PORTABLE)
    set(docs .)
else()
    set(docs ${CMAKE_INSTALL_DATADIR}/doc/sinew)
endif()
install(FILES README.md CHANGELOG.md DESTINATION ${docs} COMPONENT manual)
install(DIRECTORY docs addons DESTINATION ${docs} COMPONENT manual)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" -E tar cf \"${PROJECT_BINARY_DIR}/sinew_link.zip\" --format=zip sinew_link
    WORKING_DIRECTORY \"${PROJECT_SOURCE_DIR}/addons/blender\" COMMAND_ERROR_IS_FATAL ANY)" COMPONENT manual)
install(FILES ${PROJECT_BINARY_DIR}/sinew_link.zip DESTINATION ${docs}/addons/blender COMPONENT manual)
install(FILES assets/icons/LICENSE DESTINATION ${docs}/licences RENAME lucide COMPONENT manual)
install(TARGETS sinew BUNDLE DESTINATION .)

if(LINUX AND NOT SINEW_PORTABLE)
    include(${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
endif()
