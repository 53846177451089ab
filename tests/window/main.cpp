#include <gtest/gtest.h>

#include <QApplication>
#include <QSettings>

#include "tests/driver/driver.h"
#include "ui/window/theme.h"

#ifdef SINEW_CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>
#endif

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
    const int status = RUN_ALL_TESTS();
#ifdef SINEW_CHECKS_LEAKS
    // Now and not at exit, when the graphics driver has been unloaded and what it kept looks lost.
    __lsan_do_leak_check();
#endif
    return status;
}
