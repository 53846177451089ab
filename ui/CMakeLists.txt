add_library(sinew_ui STATIC)
sinew_layer(sinew_ui ui MAY_INCLUDE render core)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
target_sources(sinew_ui PRIVATE ${headers})
set_target_properties(sinew_ui PROPERTIES AUTOMOC ON)

set(assets ${PROJECT_SOURCE_DIR}/assets)
file(GLOB resources CONFIGURE_DEPENDS ${assets}/icons/*.svg ${assets}/*.svg ${assets}/*.qss ${assets}/sample.glb)
qt_add_resources(sinew_ui assets PREFIX / BASE ${assets} FILES ${resources})
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(sinew_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
    FILES ${pages} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)

target_link_libraries(sinew_ui PUBLIC sinew_render Qt6::OpenGLWidgets Qt6::Widgets PRIVATE Qt6::Svg)
