#include "ui/panels/problem_scanner.h"

#include "core/session/vetted_fixes.h"

namespace sinew {

void ProblemScanner::cancel() {
    if (progress_) std::exchange(progress_, nullptr)->cancel();
}

void ProblemScanner::start(const State& state, uint32_t mostInfluences) {
    cancel();
    progress_ = std::make_shared<Progress>();
    scans_.start([this, state, mostInfluences, progress = progress_] {
        auto found = attempt("", [&] { return findProblemsAndFixes(state, mostInfluences, *progress); });
        QMetaObject::invokeMethod(this, [this, progress, found = std::move(found)] {
            if (progress != progress_) return;
            progress_.reset();
            if (found) Q_EMIT finished(*found);
        });
    });
}

}  // namespace sinew
