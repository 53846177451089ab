
#include <print>

#include "app/commands.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/session/journal.h"
#include "core/session/vetted_fixes.h"

namespace sinew {
namespace {

Json describe(const State& state, const Problem& problem) {
    const Surface& surface = state.surface();
    const auto meshName = [&](VertexId vertex) { return state.skeleton->instances[surface.meshOf(vertex)].name; };
    const auto texts = [](const std::vector<Step>& steps) {
        Json list = Json::array();
        for (const Step& step : steps) list.push_back(step.text());
        return list;
    };
    Json json{{"kind", kProblemNames[size_t(problem.kind)]},
              {"severity", problem.isError() ? "error" : "warning"},
              {"message", problem.sentence(state)},
              {"mesh", meshName(problem.worst)},
              {"worst_vertex", surface.fileIndex[problem.worst]},
              {"count", problem.vertices.size()},
              {"symptoms", Json::array()},
              {"bones", Json::array()},
              {"pose", problem.poseName},
              {"pose_steps", texts(poseSteps(state, problem.pose))},
              {"fix_steps", Json::array()}};
    for (const ProblemKind kind : std::set(std::from_range, problem.symptoms))
        json["symptoms"].push_back(kProblemNames[size_t(kind)]);
    for (const BoneId bone : problem.bones) json["bones"].push_back(state.skeleton->bones[bone].name);
    std::map<std::string, std::vector<uint32_t>> numbers;
    for (const VertexId vertex : problem.vertices) numbers[meshName(vertex)].push_back(surface.fileIndex[vertex]);
    for (auto& [mesh, ofMesh] : numbers) std::ranges::sort(ofMesh);
    json["vertices"] = numbers;
    if (!problem.fix.empty()) {
        json["fix_steps"] = texts(selectionSteps(surface, *state.skeleton, problem.toFix));
        json["fix_steps"].push_back(problem.fix);
    }
    return json;
}

}  // namespace

int runCheck(const std::vector<std::string>& files, uint32_t mostInfluences, bool json) {
    int status = kDone;
    Json reports = Json::array();
    for (const std::string& file : files) {
        const Result<OpenedModel> model = attempt("", [&] { return openAndReport(file); });
        if (!model) {
            printProblem(model.error());
            reports.push_back({{"file", file}, {"failure", model.error()}});
            status = kFailed;
            continue;
        }
        Progress unwatched;
        const std::vector<Problem> problems = findProblemsAndFixes(model->state, mostInfluences, unwatched);
        const auto errors = size_t(std::ranges::count_if(problems, &Problem::isError));
        if (errors > 0) status = std::max(status, kFoundErrors);
        Json& report = reports.emplace_back(Json{
            {"file", file}, {"errors", errors}, {"warnings", problems.size() - errors}, {"problems", Json::array()}});
        if (!json)
            std::println("{}: {}, {}", file, counted(errors, "error", "errors"),
                         counted(problems.size() - errors, "warning", "warnings"));
        for (const Problem& problem : problems) {
            if (json) {
                report["problems"].push_back(describe(model->state, problem));
                continue;
            }
            std::println(
                "  {}: {}{}", problem.isError() ? "error" : "warning", problem.sentence(model->state),
                problem.fix.empty() ? "" : std::format(" Fix: repair problem={}", kProblemNames[size_t(problem.kind)]));
        }
    }
    if (json) std::println("{}", reports.dump(2, ' ', false, Json::error_handler_t::replace));
    return status;
}

}  // namespace sinew
