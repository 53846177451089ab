#pragma once

#include "core/ops/parameter.h"
#include "core/ops/step.h"
#include "core/state/state.h"

namespace sinew {

/// The names that a parameter of this type may take in `state`.
std::vector<std::string> namesFor(Parameter::Type type, const State& state);

/// A step's arguments, checked against its operation's parameters. All getters give the default for
/// what was left out, and throw Error for a name that the rig does not have.
class Arguments {
public:
    /// Throws Error for an unknown, repeated, missing or malformed argument. `parameters` must outlive it.
    Arguments(std::span<const Parameter> parameters, const Step& step);

    /// True if the step itself gave it.
    bool has(std::string_view name) const { return !all(name).empty(); }
    std::vector<std::string> all(std::string_view name) const;
    std::string text(std::string_view name) const;
    std::string word() const { return text(""); }
    bool isOn(std::string_view name) const;
    double precise(std::string_view name) const;
    float number(std::string_view name) const { return float(precise(name)); }
    float metres(std::string_view name) const { return number(name) * kMillimetre; }
    uint32_t integer(std::string_view name) const { return uint32_t(precise(name)); }
    std::vector<float> numbers(std::string_view name) const;
    glm::vec3 vector(std::string_view name) const;
    std::vector<glm::vec3> vectors(std::string_view name) const;
    /// Inclusive ranges of the file's vertex numbers.
    std::vector<std::pair<uint32_t, uint32_t>> vertexRanges(std::string_view name) const;

    /// The position of the choice in the parameter's list, as an enum in the same order.
    template <typename Enum>
    Enum choice(std::string_view name) const {
        const std::vector<std::string>& choices = parameter(name).choices;
        return Enum(std::ranges::find(choices, text(name)) - choices.begin());
    }

    /// What each value names: bones, instances, materials and so on. kNone for one of the parameter's own words.
    template <typename Id = uint32_t>
    std::vector<Id> ids(std::string_view name, const State& state) const {
        return {std::from_range, indices(name, state)};
    }
    /// Those that the named instances show.
    std::vector<MeshId> meshes(std::string_view name, const State& state) const;
    Channels channels(std::string_view name, const State& state) const;
    /// kNone if it was left out.
    uint32_t id(std::string_view name, const State& state) const;

private:
    std::vector<uint32_t> indices(std::string_view name, const State& state) const;
    const Parameter& parameter(std::string_view name) const;

    std::span<const Parameter> parameters_;
    Step step_;
};

}  // namespace sinew
