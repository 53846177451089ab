#include "core/ops/catalogue.h"

namespace sinew {
namespace {

enum class Mode : uint8_t { Only, Instead, Also, Not };

Report show(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Assembly& assembly = *state.assembly;
    if (int(arguments.has("")) + int(arguments.has("mesh")) + int(arguments.has("lod")) != 1)
        throw Error(phrase("give one of all, first, lod=N and mesh=NAME"));
    std::vector<bool> shown = state.shownMeshes();
    const std::vector<MeshId> named = arguments.meshes("mesh", state);
    const auto mode = arguments.choice<Mode>("mode");
    if (arguments.has("")) {
        shown = arguments.word() == "all" ? std::vector(shown.size(), true) : assembly.firstLooks();
    } else if (arguments.has("lod")) {
        if (!std::ranges::contains(assembly.places(), arguments.integer("lod"), &MeshPlace::lod))
            throw Error(phrase("no mesh is at LOD %1", arguments.text("lod")));
        for (CharacterId character = 0; character < assembly.characters().size(); ++character)
            assembly.switchToLod(shown, character, arguments.integer("lod"));
    } else if (mode == Mode::Only) {
        shown.assign(shown.size(), false);
    }
    for (const MeshId mesh : named) {
        if (mode == Mode::Instead) assembly.switchToMesh(shown, mesh);
        shown[mesh] = mode != Mode::Not;
    }
    state.show(shown);
    return {phrase("%1 shown", counted(size_t(std::ranges::count(shown, true)), "mesh", "meshes"))};
}

}  // namespace

Operations showOperations() {
    return {{"show",
             "Choose the meshes that are shown. Edits reach only those. The command line starts with all of them.",
             {Parameter::word({"all", "first"}, "first is the first LOD, and the first outfit of each group"),
              Parameter::integer("lod", 0, 0, 99, "Switch to this level of detail").optional(),
              Parameter::of(Parameter::Type::Mesh, "mesh", "A mesh").repeated(),
              Parameter::choice("mode", {"only", "instead", "also", "not"},
                                "What becomes of the others; instead puts away just the alternatives")},
             show}};
}

}  // namespace sinew
