#include <gtest/gtest.h>

#include <QApplication>
#include <QSettings>

#include "tests/driver/driver.h"
#include "ui/theme.h"

namespace {

/// Each test starts as on a first run.
class FreshSettings final : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& /*test*/) override { QSettings().clear(); }
};

}  // namespace

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new FreshSettings);
    const sinew::testing::Sandbox sandbox;
    const QApplication application(argc, argv);
    sinew::applyTheme();
    return RUN_ALL_TESTS();
}
