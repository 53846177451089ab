#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QTest>
#include <QTranslator>
#include <set>

#include "tests/support/invariants.h"
#include "tests/window/testing.h"
#include "ui/actions/maya_keys.h"
#include "ui/widgets/value_slider.h"

namespace sinew::testing {
namespace {

using Controls = Window;

TEST_F(Controls, NoTwoCommandsShareAKeyInEitherPreset) {
    for (const Keymap keymap : {Keymap::Blender, Keymap::Maya}) {
        std::map<QString, QString> owners;
        for (const QAction* action : window().commands().all()) {
            for (const QKeySequence& key : window().commands().presetKeys(action->objectName(), keymap)) {
                const auto [owner, isNew] = owners.try_emplace(key.toString(), action->objectName());
                EXPECT_TRUE(isNew)
                    << (key.toString() + ": " + owner->second + ", " + action->objectName()).toStdString();
            }
        }
    }
    for (const QString& id : mayaKeys().keys()) EXPECT_NO_THROW(window().commands()[id]) << id.toStdString();
}

TEST_F(Controls, AChangedShortcutWorksAndShowsInItsTooltip) {
    openHumanoid();
    window().commands().setKeys("tool.lasso", QKeySequence("B"));
    keys("B");
    EXPECT_EQ(editor().settings().tool, ToolKind::SelectLasso);
    EXPECT_THAT(window().commands()["tool.lasso"]->toolTip().toStdString(), HasSubstr("(B)"));
    set([](ToolSettings& settings) { settings.keymap = Keymap::Maya; });
    keys("E");
    EXPECT_EQ(editor().settings().gizmo, GizmoMode::Rotate);
}

TEST_F(Controls, TheRadiusIsDraggedInTheViewport) {
    openHumanoid();
    move({200, 300});
    keys("F");
    move({230, 300});
    click({230, 300});
    EXPECT_EQ(editor().settings().radiusPixels, 80);
    keys("F");
    move({300, 300});
    keys("Escape");
    EXPECT_EQ(editor().settings().radiusPixels, 80);
    EXPECT_EQ(undoSteps(), 0U);
}

TEST_F(Controls, EachHasATooltipAndTheWindowFitsASmallScreen) {
    openHumanoid();
    for (const QWidget* widget : window().findChildren<QWidget*>()) {
        const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QAbstractSpinBox") ||
                               widget->inherits("QComboBox") || widget->inherits("QSlider");
        const QWidget* parent = widget->parentWidget();
        const bool isQts = widget->objectName().startsWith("qt_") || parent->inherits("QTabBar") ||
                           parent->inherits("QLineEdit") || parent->inherits("QTableView");
        EXPECT_TRUE(!isControl || isQts || !widget->toolTip().isEmpty())
            << widget->metaObject()->className() << " in " << parent->metaObject()->className();
    }
    command("window.weight-tools");
    for (const auto* slider : find<QWidget>("plane")->findChildren<ValueSlider*>())
        EXPECT_EQ(slider->visibleRegion().boundingRect().width(), slider->width());
    EXPECT_LE(window().minimumSizeHint().width(), 1000);
    EXPECT_LE(window().minimumSizeHint().height(), 680);
}

class Bracketing final : public QTranslator {
public:
    bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char* /*hint*/, int /*count*/) const override {
        return QByteArray(context).startsWith('Q') ? QString() : "[" + QString(text) + "]";
    }
};

TEST(Translation, ReachesCommandsButtonsReportsAndErrors) {
    Bracketing translator;
    QApplication::installTranslator(&translator);
    Driver driver;
    driver.window().files().openSample();
    for (const QAction* action : driver.window().commands().all()) {
        for (const QString& text : {action->text(), action->statusTip()})
            EXPECT_TRUE(text.startsWith('[')) << text.toStdString();
    }
    for (const auto* button : driver.window().findChildren<QAbstractButton*>())
        EXPECT_TRUE(button->text().isEmpty() || button->text().startsWith('[')) << button->text().toStdString();
    driver.command("weights.smooth");
    EXPECT_THAT(driver.editor().lastReport().summary, ::testing::EndsWith(" [vertices] changed]"));
    driver.command("weights.hammer");
    EXPECT_EQ(driver.lastWarning(), "[Hammer]: [select some vertices first]");
}

/// A step that is allowed what the undo step with this label is.
Step stepLike(const std::string& label) {
    for (const auto& [word, step] : {std::pair("Layer", "layer"),
                                     {"Merge Down", "layer"},
                                     {"Erase", "stroke brush=erase"},
                                     {"Deform O", "deform"},
                                     {"Deform Switch", "deform"},
                                     {"Mirror", "mirror"},
                                     {"Optimize", "optimize"}}) {
        if (label.contains(word)) return parseStep(step);
    }
    return {};
}

TEST_F(Controls, RandomClicksDragsAndKeysKeepTheInvariants) {
    openBytes("arm.glb", arm(12, 8).glb());
    window().resize(900, 600);
    std::mt19937 random(1);
    const auto pixelIn = [&](QSize size) {
        return glm::vec2(random() % uint32_t(size.width()), random() % uint32_t(size.height()));
    };
    QList<QAction*> commands = window().commands().all();
    commands.removeIf([](const QAction* action) {
        return action->objectName().startsWith("file.") || action->objectName() == "view.smooth-edges";
    });

    QTimer dismisser;
    QObject::connect(&dismisser, &QTimer::timeout, [&] {
        if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr && dialog->objectName() != "progress")
            dialog->done(dialog->inherits("QFileDialog") ? 0 : int(random() % 2));
    });
    dismisser.start(1);

    // Each new undo step is checked against the state that it was made from.
    size_t checked = 0;
    QObject::connect(&editor(), &Editor::edited, [&] {
        const History& history = editor().document().history();
        if (history.position() == 0) return;
        const std::string& label = history.label(history.position() - 1);
        const State before = history.before(history.position() - 1).withoutSolo();
        const State after = state().withoutSolo();
        EXPECT_EQ(brokenInvariant(before, after, licenceOf(stepLike(label), before, after)), "") << label;
        checked += history.before(history.position() - 1).weights.sameValuesAs(state().weights) ? 0 : 1;
    });

    const int events = qEnvironmentVariable("SINEW_RANDOM_EVENTS", "1000").toInt();
    for (int event = 0; event < events && !HasFailure(); ++event) {
        const Qt::KeyboardModifiers modifiers = std::array{Qt::NoModifier, Qt::NoModifier, Qt::NoModifier,
                                                           Qt::ShiftModifier, Qt::ControlModifier}[random() % 5];
        const glm::vec2 onMesh = viewport()
                                     .view()
                                     .projection()
                                     .toScreen(editor().surface().position(VertexId(random() % state().weights.size())))
                                     .value_or(glm::vec3(0));
        const glm::vec2 start = glm::clamp(onMesh, glm::vec2(0), viewport().view().sizePixels - 1.0f);
        QAction* command = commands[qsizetype(random() % size_t(commands.size()))];
        const uint32_t kind = random() % 20;
        if (kind < 7) {
            drag({start, glm::mix(start, pixelIn(viewport().size()), 0.2f)}, modifiers,
                 std::array{Qt::LeftButton, Qt::LeftButton, Qt::LeftButton, Qt::RightButton}[random() % 4]);
        } else if (kind == 7) {
            // A command in the middle of a gesture.
            press(start);
            command->trigger();
            move(start + 5.0f);
            release(start + 5.0f);
        } else if (kind < 11) {
            const glm::vec2 at = pixelIn(window().size() - QSize(0, 30));
            click(&window(), {int(at.x) + 1, int(at.y) + 29}, modifiers);
        } else if (kind == 11) {
            // Or the run would spend most of its time where nothing can be painted.
            editor().show({true});
            editor().perform("Unlock Mesh", parseStep("unlock mesh=Arm"));
            for (const char* id : {"select.reveal", "select.none", "bones.unlock-all", "view.frame-all"})
                Driver::command(id);
            if (random() % 4 == 0) {
                for (const char* id : {"layers.flatten", "tool.draw"}) Driver::command(id);
            }
        } else if (command->shortcut().isEmpty() || QApplication::activePopupWidget() != nullptr) {
            command->trigger();
        } else {
            keys(command->shortcut().toString());
        }
    }
    EXPECT_GT(checked, size_t(events) / 20);
    editor().disconnect();
}

}  // namespace
}  // namespace sinew::testing
