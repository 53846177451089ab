#include <QApplication>
#include <iostream>

#include "core/base/text.h"
#include "tests/bench/window/bench.h"
#include "ui/window/theme.h"

// sinew_bench RIG [--only CASE,CASE] prints one JSON object, and exits with 1 if a timed action had no effect.
int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 1 && (arguments.size() != 3 || arguments[1] != "--only")) {
        std::cerr << "Run this as ./dev bench RIG [--only CASE,CASE]\n";
        return 2;
    }
    std::vector<std::string> only;
    if (arguments.size() == 3) {
        for (const std::string_view name : sinew::split(arguments[2], ',')) only.emplace_back(name);
    }
    // With a driver thread, Mesa's no-op driver writes past its own pool of transfers, and corrupts the heap.
    if (qEnvironmentVariableIsSet("GALLIUM_NOOP")) qputenv("GALLIUM_THREAD", "0");
    const sinew::testing::Sandbox sandbox;
    const QApplication application(argc, argv);
    sinew::applyTheme();
    const sinew::Json report = sinew::testing::Bench(std::filesystem::absolute(arguments[0])).run(only);
    std::cout << report.dump() << '\n';
    return report["no_effect"].empty() ? 0 : 1;
}
