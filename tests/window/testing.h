#pragma once

#include "tests/core/testing.h"
#include "tests/driver/driver.h"
#include "ui/widgets/text.h"

namespace sinew::testing {

/// A window, and a folder for its files.
class Window : public ::testing::Test, public Driver {
protected:
    /// Windows that end with unsaved work leave it to be recovered.
    void SetUp() override {
        for (const KeptWork& kept : keptWorkIn(Recovery::folder())) std::filesystem::remove(kept.file);
    }

    /// Opens these bytes from a file of that name, which path() then gives.
    void openBytes(const std::string& name, const std::string& bytes) {
        writeFile(folder / name, bytes);
        Driver::open(folder / name);
    }
    void openHumanoid() { openBytes("hero.fbx", readFile(projectPath("tests/data/humanoid.fbx"))); }
    Path path() { return pathOf(window().files().path()); }

    /// Saves with Ctrl+S, and reads the file again.
    State saved() {
        keys("Ctrl+S");
        return testing::open(path()).state;
    }
    void perform(const std::string& step) {
        ASSERT_TRUE(editor().perform("Step", parseStep(step))) << lastWarning().toStdString();
    }
    /// The middle of a bone, on the screen.
    glm::vec2 pixelOfBone(const std::string& name) {
        const EvaluatedPose& evaluated = *editor().document().evaluatedPose();
        return pixelOf(
            glm::mix(evaluated.head(boneNamed(state(), name)), evaluated.tail(boneNamed(state(), name)), 0.5f));
    }
    VertexId vertexAt(glm::vec2 pixel) {
        return editor().surface().nearestVertex(
            editor().pick(viewport().view().projection().rayThrough(pixel)).value());
    }
    size_t undoSteps() { return editor().document().history().position(); }
    size_t changedVertices() { return state().weights.differingFrom(editor().document().opened().weights).size(); }

    TemporaryFolder folder;
};

}  // namespace sinew::testing
