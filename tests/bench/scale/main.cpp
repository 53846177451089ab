#include <QCoreApplication>
#include <chrono>
#include <iostream>

#include "core/base/text.h"
#include "core/check/problem.h"
#include "core/paint/stroke.h"
#include "tests/support/places.h"
#include "tests/support/rigs.h"

namespace sinew::testing {
namespace {

struct Shape {
    const char* name;
    int rings = 1000;  ///< Of 101 vertices, a millimetre apart, so that a dab covers as many whatever the length.
    uint32_t bones = 60;
    int meshes = 1;
    uint32_t influences = 4;
};

std::string glbOf(const Shape& shape) {
    const float length = kMillimetre * float(shape.rings);
    RigBuilder builder;
    for (BoneId bone = 0; bone < shape.bones; ++bone)
        builder.bone("b" + std::to_string(bone), bone == 0 ? kNone : bone - 1,
                     {length * float(bone) / float(shape.bones), 0, 0});
    const auto weigh = [&](glm::vec3 at) {
        const float along = 0.999f * at.x / length * float(shape.bones - shape.influences + 1);
        Row row;
        for (uint32_t k = 0; k < shape.influences; ++k)
            row.push_back({uint32_t(along) + k,
                           1e-3f + std::sin(3.14f * (float(k + 1) - glm::fract(along)) / float(shape.influences))});
        normalize(row);
        return row;
    };
    for (int mesh = 0; mesh < shape.meshes; ++mesh) {
        const auto endOf = [&](int part) { return glm::vec3(length * float(part) / float(shape.meshes), 0, 0); };
        builder.tube("m" + std::to_string(mesh), endOf(mesh), endOf(mesh + 1), 0.016f, shape.rings / shape.meshes,
                     weigh, 100);
    }
    return builder.glb();
}

/// Prints the best of three, as a cell of the table.
void time(const std::function<void()>& job, int parts = 1) {
    double best = kInfinity;
    for (int repeat = 0; repeat < 3; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        job();
        best = std::min(
            best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / parts);
    }
    std::cout << " " << fixedText(best, best < 10 ? 2 : 0) << " |" << std::flush;
}

void measure(const Shape& shape) {
    const TemporaryFolder folder;
    writeFile(folder / "rig.glb", glbOf(shape));
    std::cout << "| " << shape.name << " |";
    OpenedModel model;
    time([&] { model = open(folder / "rig.glb"); });
    time([&] { model.state.posedSurface(); });

    constexpr int kDabs = 40;
    const PosedSurface posed = model.state.posedSurface();
    std::vector<Dab> dabs;
    for (int dab = 0; dab < kDabs; ++dab)
        dabs.push_back(dabAt(posed, model.state.selection, {0.2f + 0.005f * float(dab), 0, 0.016f}, 0.022f));
    State edited;
    time(
        [&] {
            edited = model.state;
            Stroke stroke(edited, &posed, {}, {BoneId(0)});
            for (const Dab& dab : dabs) stroke.dab(dab);
        },
        kDabs);
    if (edited.weights.sameValuesAs(model.state.weights)) throw Error("the stroke painted nothing");

    Progress unwatched;
    time([&] { run(edited = model.state, {"smooth"}); });
    time([&] { findProblems(model.state, {.maxInfluences = shape.influences}, unwatched); });
    time([&] { orThrow(saveModel(model.origin, edited, folder / "saved.glb", unwatched)); });
    std::cout << '\n';
}

}  // namespace
}  // namespace sinew::testing

int main(int argc, char** argv) {
    using sinew::testing::Shape;
    const QCoreApplication application(argc, argv);
    std::cout << "| ms | Open | Skin on the CPU | Dab | Smooth | Problems | Save |\n|---|--:|--:|--:|--:|--:|--:|\n";
    for (const Shape& shape : {Shape{"100k vertices, 60 bones, 1 mesh, 4 influences"},
                               {.name = "1M vertices", .rings = 10000},
                               {.name = "1,000 bones", .bones = 1000},
                               {.name = "1,000 bones, 1M vertices", .rings = 10000, .bones = 1000},
                               {.name = "200 meshes", .meshes = 200},
                               {.name = "2,000 meshes, 1M vertices", .rings = 8000, .meshes = 2000},
                               {.name = "16 influences", .influences = 16}})
        sinew::testing::measure(shape);
    return 0;
}
