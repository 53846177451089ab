set(desktop ${PROJECT_SOURCE_DIR}/assets/desktop)

install(FILES ${desktop}/sinew.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${desktop}/sinew.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${desktop}/app.sinew.Sinew.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${desktop}/sinew.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES assets/sinew.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES LICENSE DESTINATION ${docs} RENAME copyright)

# What is compiled into the program. The shared libraries bring their licences in their own packages.
install(FILES /usr/share/doc/libstdc++6/copyright DESTINATION ${docs}/licences RENAME libstdc++ OPTIONAL)
foreach(package libcli11-dev libeigen3-dev libfast-float-dev libglm-dev nlohmann-json3-dev pybind11-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${docs}/licences RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_PACKAGE_NAME sinew)
set(CPACK_PACKAGE_CONTACT "The Sinew authors")
set(CPACK_PACKAGE_DESCRIPTION "Pose a character, paint its weights, and save a file in which nothing else has changed.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Debian's libraries first, or those of a GCC that is installed beside them would be found, and belong to no package.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
# These are loaded at run time, so nothing else finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-image-formats-plugins, libgl1-mesa-dri, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.11), python3-numpy")
include(CPack)
