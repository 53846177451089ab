add_library(sinew_core STATIC)
sinew_layer(sinew_core core)
target_link_libraries(sinew_core
    PUBLIC glm::glm
    PRIVATE assimp::assimp draco::draco Eigen3::Eigen embree FastFloat::fast_float meshoptimizer::meshoptimizer
            nlohmann_json::nlohmann_json Qt6::Core TBB::tbb ZLIB::ZLIB ${DEFLATE_LIBRARY})
if(SINEW_FUZZERS)
    target_compile_options(sinew_core PRIVATE -fsanitize=fuzzer-no-link)
endif()
