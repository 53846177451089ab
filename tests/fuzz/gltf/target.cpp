#include "tests/fuzz/models.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sinew::testing::exerciseModel({data, data + size}, "model.glb");
    return 0;
}
