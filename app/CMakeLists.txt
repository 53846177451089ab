add_executable(sinew WIN32 MACOSX_BUNDLE)
sinew_layer(sinew app MAY_INCLUDE ui render core)
target_compile_definitions(sinew PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew PRIVATE sinew_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
