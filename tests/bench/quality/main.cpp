#include <QCoreApplication>
#include <iostream>

#include "tests/bench/quality/measures.h"

// sinew_quality RIGS [SECTION...] prints each figure beside its target, and exits with 1 if one is missed.
int main(int argc, char** argv) {
    using namespace sinew::testing;
    const QCoreApplication application(argc, argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty() || realRigs().empty()) {
        std::cerr << "Run this as ./dev quality, with SINEW_RIGS set to the folder of real rigs.\n";
        return 2;
    }
    Scoreboard board;
    for (const auto& [name, measure] :
         {std::pair("fix", &measureFixDeforms), std::pair("flatten", &measureFlatten),
          std::pair("check", &measureCheck), std::pair("slips", &measureSlips), std::pair("mirror", &measureMirror),
          std::pair("bind", &measureBind), std::pair("optimize", &measureOptimize),
          std::pair("transfer", &measureTransfer), std::pair("limit", &measureLimit)}) {
        if (arguments.size() > 1 && !std::ranges::contains(arguments, name)) continue;
        std::cout << "\n" << name << "\n";
        measure(board, arguments.front());
    }
    std::cout << "\n" << board.misses() << " targets missed\n";
    return board.misses() == 0 ? 0 : 1;
}
