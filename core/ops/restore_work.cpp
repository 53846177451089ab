#include "core/ops/restore_work.h"

#include "core/ops/catalogue.h"
#include "core/storage/carry_over.h"
#include "core/storage/side_file_codec.h"

namespace sinew {
namespace {

Report restore(State& state, const Arguments& arguments, Progress& /*progress*/) {
    if (arguments.has("from") == arguments.has("data")) throw Error(phrase("it needs either from=FILE or data=TEXT"));
    const Work work = decodeWork(arguments.has("from") ? readTextFile(pathFromUtf8(arguments.text("from")))
                                                       : fromBase64(arguments.text("data")));
    Carried carried = carryOver(work, state, state.withoutSolo().weights);
    state.weldAlike();
    return {std::move(carried.summary), std::move(carried.notes)};
}

}  // namespace

Step restoreWorkStep(Work work) {
    work.model.clear();  // A path means nothing where the steps may go.
    work.addedModels.clear();
    return Step{"restore-work", {}}.with("data", toBase64(encodeWork(work)));
}

Operations restoreWorkOperations() {
    return {{"restore-work",
             "Put kept work on this model, in place of its locks, options, masks, saved selections and saved poses.",
             {Parameter::file("from", {"*.sinew"}, "A side file or a recovery file"),
              Parameter::of(Parameter::Type::Text, "data", "Such a file's content in base64, as Save Steps writes it")},
             restore}};
}

}  // namespace sinew
