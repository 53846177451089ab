#pragma once

#include "core/formats/source.h"
#include "core/session/table.h"
#include "core/storage/model_file.h"

namespace sinew::testing {

/// Opens bytes as a model, then poses, edits and patches it. Refusing is fine; what is patched must open again.
inline void exerciseModel(std::string bytes, const char* name) {
    const Path path = Path("/nonexistent") / name;
    Result<Model> model = readModel(std::move(bytes), path);
    if (!model) return;
    Progress unwatched;
    for (const char* step : {"pose clip=0 time=0.4", "smooth"}) {
        if (runStep(model->state, parseStep(step), unwatched)) model->state.posedSurface();
    }
    const Origin& origin = model->origin;
    const auto patched = attempt(
        "", [&] { return origin.source->patch(Changes(model->state, origin.weights, origin.sceneMeshes), path); });
    if (patched) orThrow(readModel(patched->bytes, path));
}

}  // namespace sinew::testing
