#include "core/session/document.h"

#include "core/base/phrase.h"

namespace sinew {

Document::Document(State opened, size_t historyBytes)
    : opened_(std::move(opened)),
      saved_(opened_),
      committed_(opened_),
      state_(opened_),
      history_(historyBytes),
      surface_(opened_.surface()) {}

bool Document::commit(const std::string& label, Journal::Steps steps) {
    if (sameState(committed_, state_)) {
        revert();
        return false;
    }
    history_.record(label, committed_, state_);
    journal_.record(committed_, std::move(steps), state_);
    committed_ = state_;
    ++revision_;
    return true;
}

void Document::show(const std::vector<bool>& shown) {
    revert();
    state_.show(shown);
    if (state_.selection.count() == committed_.selection.count()) {
        committed_ = state_;
        ++revision_;
    } else {
        commit(phrase("Show"), Journal::just(showStep(state_, shown)));
    }
}

bool Document::undo() {
    const bool moved = history_.undo(committed_);
    if (moved) journal_.undo();
    revision_ += moved ? 1 : 0;
    revert();
    return moved;
}

bool Document::redo() {
    const bool moved = history_.redo(committed_);
    if (moved) journal_.redo();
    revision_ += moved ? 1 : 0;
    revert();
    return moved;
}

const std::shared_ptr<const EvaluatedPose>& Document::evaluatedPose() {
    if (!evaluated_ || !evaluated_->isOf(state_.skeleton, state_.rules, state_.pose)) {
        evaluated_ = state_.evaluate(state_.pose, evaluated_.get());
    }
    return evaluated_;
}

const PosedSurface& Document::surface() {
    surface_.update(evaluatedPose(), state_.weights);
    return surface_;
}

}  // namespace sinew
