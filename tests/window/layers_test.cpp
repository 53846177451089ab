#include <QCheckBox>
#include <QListWidget>

#include "tests/window/testing.h"
#include "ui/panels/layer_list.h"
#include "ui/widgets/value_slider.h"

namespace sinew::testing {
namespace {

class LayersTab : public Window {
protected:
    void SetUp() override {
        Window::SetUp();
        openHumanoid();
        command("window.layers");
        list = find<LayerList>();
    }

    QPoint middleOfRow(int row) const { return list->visualItemRect(list->item(row)).center(); }

    LayerList* list = nullptr;
};

TEST_F(LayersTab, PaintsIntoTheActiveLayerWhichATickSwitchesAndEraseEmpties) {
    command("layers.add");
    chooseBone("head");
    const glm::vec2 pixel = pixelOfBone("spine2");
    click(pixel);
    ASSERT_GT(changedVertices(), 0U);
    const size_t steps = undoSteps();
    click(list->viewport(), {8, middleOfRow(0).y()});
    settle();
    EXPECT_EQ(changedVertices(), 0U);
    EXPECT_EQ(undoSteps(), steps + 1);
    keys("Ctrl+Z");

    command("tool.erase");
    set([](ToolSettings& settings) {
        settings.brush.falloff = Falloff::Constant;
        settings.radiusPixels *= 3;
    });
    click(pixel);
    EXPECT_EQ(state().stack.layers.back().coverage.nonZeroCount(), 0U);
}

TEST_F(LayersTab, ADragOfOpacityShowsAsItGoesAndIsOneStep) {
    for (const char* step : {"add-layer name=X", "set bone=head"}) perform(step);
    const size_t steps = editor().document().history().position();
    const ValueSlider* slider = find<ValueSlider>("layerOpacity");
    const auto pixelAt = [&](int x) {
        const QPoint place = viewport().mapFromGlobal(slider->mapToGlobal(QPoint(x, 8)));
        return glm::vec2(place.x(), place.y());
    };
    press(pixelAt(slider->width() - 5));
    for (const int x : {slider->width() - 20, slider->width() / 2}) move(pixelAt(x));
    const Weights shown = state().weights;
    EXPECT_FALSE(shown.sameValuesAs(editor().document().committed().weights));
    release(pixelAt(slider->width() / 2));
    EXPECT_FALSE(editor().isInGesture());
    EXPECT_NEAR(state().stack.layers.back().opacity, 0.5, 0.06);
    EXPECT_TRUE(state().weights.sameValuesAs(shown));
    EXPECT_EQ(editor().document().history().position(), steps + 1);
}

TEST_F(LayersTab, ADragReordersAndAllThatWasDoneReplays) {
    for (const char* step : {"add-layer name=X", "set bone=head", "add-layer name=Y", "set bone=hips"}) perform(step);
    find<ValueSlider>("layerOpacity")->setValue(0.25);
    waitUntil([&] { return state().stack.layers.back().opacity == 0.25f; });
    const auto pixelOfRow = [&](int row, int down) {
        const QPoint place = viewport().mapFromGlobal(list->viewport()->mapToGlobal(middleOfRow(row)));
        return glm::vec2(place.x(), place.y() + down);
    };
    drag({pixelOfRow(0, 0), pixelOfRow(1, 0), pixelOfRow(1, 6)});
    settle();
    EXPECT_THAT(state().stack.names(), ElementsAre("Base", "Y", "X"));

    State replayed = editor().document().opened();
    for (const auto& [step, place] : parseStepFile(editor().document().stepFile(), "steps"))
        run(replayed, {step.text()});
    EXPECT_TRUE(replayed.stack.layers == state().stack.layers);
    EXPECT_TRUE(saved().stack.layers == state().stack.layers);
}

}  // namespace
}  // namespace sinew::testing
