#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "app/commands.h"
#include "core/formats/assimp/trial_read.h"
#include "ui/window/application.h"

namespace sinew {
namespace {

int run(int argc, char** argv) {
    if (argc == 3 && std::string_view(argv[1]) == kTrialCommand) {
        // A refusal is for the program that asked to find and report.
        Progress unwatched;
        std::ignore = openModel(argv[2], unwatched);
        std::puts("survived");
        return kDone;
    }
    useTrialCommand({argv[0], kTrialCommand});
    CLI::App app("Paints skin weights on FBX and glTF characters. With no subcommand, opens the window.", "sinew");
    app.set_version_flag("--version", "Sinew " SINEW_VERSION);
    app.require_subcommand(0, 1);
    std::string file;
    bool json = false;
    bool sample = false;
    app.add_flag("--sample", sample, "Open the sample rig")
        ->excludes(app.add_option("FILE", file, "A model to open in the window"));

    CLI::App* info = app.add_subcommand("info", "List a model's meshes, bones, clips and influences");
    info->add_option("FILE", file, "The model")->required();
    info->add_flag("--json", json, "Print JSON");

    EditOptions editing;
    CLI::App* edit = app.add_subcommand("edit", "Apply steps in order, then save");
    edit->add_option("FILE", editing.file, "The model")->required();
    edit->add_option("STEP", editing.steps, "Such as 'smooth iterations=2'; sinew ops lists them");
    edit->add_option("-o,--output", editing.output,
                     "Where to save. A .obj gets the posed meshes, and a .glb converts another format.");
    edit->add_flag("-n,--dry-run", editing.dryRun, "Say what would change, and write nothing");
    edit->add_flag("--json", editing.json, "Print JSON: what each step changed and held back");
    edit->add_option("--steps", editing.stepFiles, "A file with one step to a line, run after any STEP")
        ->allow_extra_args(false);

    edit->add_option("--with", editing.addedFiles,
                     "Another file of the scene. The output is then a folder, which gets each file that has changed.")
        ->allow_extra_args(false);

    std::vector<std::string> files;
    CheckOptions checking;
    CLI::App* check = app.add_subcommand("check", "List faults in the weights. Exits with 1 if any is an error.");
    check->add_option("FILE", files, "The models")->required();
    check->add_option("--profile", checking.profile,
                      "The limits of unity, unreal, godot, gltf or vrm, or a studio's file");
    check
        ->add_option("--max-influences", checking.maxInfluences,
                     "The most bones on a vertex, in place of the profile's or of 4")
        ->check(CLI::Range(1U, kMaxInfluences));
    check->add_flag("--json", checking.json, "Print JSON");

    bool markdown = false;
    CLI::App* ops = app.add_subcommand("ops", "List every step, with its parameters");
    ops->add_flag("--markdown", markdown, "Print the manual's page");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kFailed;
    }
    if (*info) return runInfo(file, json);
    if (*edit) return runEdit(editing);
    if (*check) return runCheck(files, checking);
    if (*ops) return runOps(markdown);
    return runWindow(argv[0], file, sample, SINEW_VERSION);
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
#ifdef SIGXFSZ
    // A file-size limit then fails the write, which is reported, instead of ending the program.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        return sinew::run(argc, argv);
    } catch (const std::exception& error) {
        sinew::printProblem(error.what());
        return sinew::kFailed;
    }
}
