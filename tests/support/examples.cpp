#include "tests/support/examples.h"

namespace sinew::testing {

RigBuilder WorkedExample::rig() const {
    RigBuilder builder;
    Row row;
    for (BoneId bone = 0; bone < before.size(); ++bone) {
        builder.bone(std::string(1, char('A' + bone)), bone == 0 ? kNone : 0, {float(bone) * 0.3f, 0, 0});
        if (before[bone] > 0) row.push_back({bone, before[bone]});
    }
    builder.sheet("Square", 1, 1, [](float u, float v) { return glm::vec3(u, v, 0); }, [&](glm::vec3) { return row; });
    return builder;
}

std::vector<std::string> WorkedExample::stepsBefore(bool autoNormalize) const {
    std::vector<std::string> steps = setUp;
    steps.emplace_back(autoNormalize ? "options auto-normalize=on" : "options auto-normalize=off");
    return steps;
}

std::string WorkedExample::step() const {
    Step made{adds ? "add" : "set", {}};
    for (const char bone : painted) made.with("bone", std::string(1, bone));
    return painted.empty() ? "" : made.with("weight", weight).text();
}

const std::vector<WorkedExample>& workedExamples() {
    const std::string lockA = "lock bone=A";
    // clang-format off
    static const std::vector<WorkedExample> kExamples{
        {{.1f, .5f, .4f},      {lockA},                "B",  false, 0,    {.1f, 0, .9f},          {.1f, 0, .9f}},
        {{.1f, .7f, .4f},      {lockA},                "B",  false, 0,    {.1f, .1f, 1},          {.0833f, 0, .9167f}},
        {{.1f, .5f, .4f},      {lockA},                "B",  false, 1,    {.1f, .9f, 0},          {.1f, .9f, 0}},
        {{.1f, .5f, .3f, .1f}, {lockA},                "B",  false, .1f,  {.1f, .1f, .6f, .2f},   {.1f, .1f, .6f, .2f}},
        {{.1f, .5f, .4f},      {lockA, "lock bone=C"}, "B",  false, 0,    {.1f, .5f, .4f},        {.1f, .5f, .4f}},
        {{.1f, .5f, .4f},      {},                     "B",  false, .2f,  {.1f, .2f, .4f},        {.16f, .2f, .64f}},
        {{0, 1, 0},            {},                     "B",  false, .3f,  {0, .3f, 0},            {.7f, .3f, 0}},
        {{0, 1, 0},            {lockA},                "B",  false, .3f,  {0, .3f, 0},            {0, .3f, .7f}},
        {{0, 1, 0},            {"options sink=C"},     "B",  false, .3f,  {0, .3f, 0},            {0, .3f, .7f}},
        {{0, 0, 0},            {},                     "B",  false, .1f,  {0, .1f, 0},            {.9f, .1f, 0}},
        {{0, 1, 0},            {},                     "B",  false, 0,    {0, .0001f, 0},         {1, 0, 0}},
        {{1, 0, 0},            {},                     "B",  false, .1f,  {1, .1f, 0},            {.9f, .1f, 0}},
        {{1, 0, 0},            {},                     "B",  false, .9f,  {1, .9f, 0},            {.1f, .9f, 0}},
        {{1, .1f, 0}, {"deform bone=A enabled=off"},   "",   false, 0,    {1, .1f, 0},            {1, .1f, 0}},
        {{.1f, .2f, .3f, .4f}, {},                     "BC", false, .6f,  {.1f, .24f, .36f, .4f}, {.08f, .24f, .36f, .32f}},
        {{.1f, .2f, .3f, .4f}, {lockA},                "BC", false, .6f,  {.1f, .24f, .36f, .3f}, {.1f, .24f, .36f, .3f}},
        {{.1f, .2f, .3f, .4f}, {lockA},                "BC", false, 1,    {.1f, .36f, .54f, 0},   {.1f, .36f, .54f, 0}},
        {{.1f, .2f, .3f, .4f}, {},                     "BC", true,  1.5f, {.1f, .6667f, 1, .4f},  {0, .4f, .6f, 0}},
        {{.5f, 0, 0, .5f},     {},                     "BC", false, .6f,  {.5f, 0, 0, .5f},       {.5f, 0, 0, .5f}},
    };
    // clang-format on
    return kExamples;
}

std::vector<float> storedAt(const State& state, VertexId vertex) {
    std::vector<float> weights(state.rules.bones.size());
    for (const auto& [bone, weight] : state.weights[vertex]) weights[bone] = weight;
    return weights;
}

}  // namespace sinew::testing
