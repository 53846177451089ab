#include "core/formats/fbx/clips.h"

#include <algorithm>
#include <map>
#include <memory>

#include "core/base/parallel.h"
#include "core/formats/fbx/curve.h"
#include "core/formats/fbx/placement.h"

namespace sinew::fbx {
namespace {

/// What one layer does to one property: a curve for each component that has one.
struct Layered {
    size_t channel = 0;
    std::array<const Curve*, 3> curves{};
    glm::dvec3 rest{0};
    bool additive = false;
    double weight = 1;

    void applyTo(glm::dvec3& value, double seconds) const {
        for (int axis = 0; axis < 3; ++axis) {
            const double own = curves[axis] != nullptr ? curves[axis]->at(seconds) : rest[axis];
            if (!additive) {
                value[axis] = std::lerp(value[axis], own, weight);
            } else {
                value[axis] = channel == 2 ? value[axis] * std::lerp(1.0, own, weight) : value[axis] + own * weight;
            }
        }
    }
};

using Curves = std::unordered_map<const Object*, std::optional<Curve>>;

struct Take {
    struct Moved {
        Placement placement;
        std::vector<Layered> layers;
    };
    std::shared_ptr<const Curves> curves;
    std::map<NodeId, Moved> nodes;
    std::map<uint32_t, std::vector<Layered>> morphs;
    double firstKey = std::numeric_limits<double>::max();
    double lastKey = std::numeric_limits<double>::lowest();

    void apply(double seconds, std::span<Transform> locals, std::span<float> weights) const {
        for (const auto& [node, moved] : nodes) {
            Placement::Channels channels = moved.placement.saved;
            for (const Layered& layer : moved.layers) layer.applyTo(channels[layer.channel], seconds);
            locals[node] = moved.placement.transform(channels);
        }
        for (const auto& [morph, layers] : morphs) {
            glm::dvec3 percent(weights[morph] * 100);
            for (const Layered& layer : layers) layer.applyTo(percent, seconds);
            weights[morph] = float(percent.x / 100);
        }
    }
};

std::shared_ptr<const Curves> readCurves(const Tree& tree, const Objects& objects) {
    auto curves = std::make_shared<Curves>();
    std::vector<Curves::value_type*> entries;
    for (const Object& object : objects.all()) {
        if (object.is("AnimationCurve")) entries.push_back(&*curves->try_emplace(&object).first);
    }
    parallelFor(entries.size(), 64, [&](size_t i) { entries[i]->second.emplace(*entries[i]->first->record, tree); });
    return curves;
}

/// `names` are the curve node's names for the components.
void attachCurves(Layered& layered, const Object& curveNode, std::span<const std::string_view> names, Take& take) {
    for (size_t axis = 0; axis < names.size(); ++axis) {
        layered.rest[int(axis)] = curveNode.properties.number(names[axis], layered.rest[int(axis)]);
        for (const auto& [child, property] : curveNode.children) {
            if (property != names[axis] || !child->is("AnimationCurve")) continue;
            const std::optional<Curve>& curve = take.curves->at(child);
            if (!curve || curve->empty()) continue;
            layered.curves[axis] = &*curve;
            take.firstKey = std::min(take.firstKey, curve->startSeconds());
            take.lastKey = std::max(take.lastKey, curve->endSeconds());
        }
    }
}

void addCurveNode(const Object& curveNode, Layered layered, const Numbers& numbers, Take& take) {
    static constexpr std::array<std::string_view, 3> kAxes{"d|X", "d|Y", "d|Z"};
    static constexpr std::array<std::string_view, 1> kPercent{"d|DeformPercent"};
    for (const auto& [target, property] : curveNode.parents) {
        const auto number = numbers.find(target);
        if (number == numbers.end()) continue;
        layered.channel = std::ranges::find(Placement::kChannels, property) - Placement::kChannels.begin();
        if (target->is("Model") && layered.channel < 3) {
            auto moved = take.nodes.find(number->second);
            if (moved == take.nodes.end())
                moved = take.nodes.emplace(number->second, Take::Moved{Placement(target->properties), {}}).first;
            layered.rest = layered.additive ? glm::dvec3(layered.channel == 2 ? 1 : 0)
                                            : moved->second.placement.saved[layered.channel];
            attachCurves(layered, curveNode, kAxes, take);
            moved->second.layers.push_back(layered);
        } else if (!target->is("Model") && property == "DeformPercent") {
            attachCurves(layered, curveNode, kPercent, take);
            take.morphs[number->second].push_back(layered);
        }
    }
}

double frameRate(const Properties& settings) {
    // By TimeMode; 0 stands for a mode that is the default or a custom rate.
    constexpr std::array kRates{0.0,   120.0, 100.0, 60.0, 50.0,   48.0, 30.0, 30.0, 29.97,
                                29.97, 25.0,  24.0,  0.0,  23.976, 0.0,  96.0, 72.0, 59.94};
    const double mode = settings.number("TimeMode", 0);
    double rate = mode >= 0 && mode < double(kRates.size()) ? kRates[size_t(mode)] : 0;
    if (rate == 0) rate = settings.number("CustomFrameRate", 0);
    return rate >= 1 && rate <= 1000 ? rate : 30;
}

}  // namespace

std::vector<Clip> readClips(const Tree& tree, const Objects& objects, const Numbers& numbers) {
    const std::shared_ptr<const Curves> curves = readCurves(tree, objects);
    std::vector<Clip> clips;
    for (const Object& stack : objects.all()) {
        if (!stack.is("AnimationStack")) continue;
        auto take = std::make_shared<Take>();
        take->curves = curves;
        const std::vector<const Object*> layers = stack.childrenOf("AnimationLayer");
        for (const Object* layer : layers) {
            Layered layered;
            if (layer != layers.front()) {
                if (layer->properties.number("Mute", 0) != 0) continue;
                layered.additive = layer->properties.number("BlendMode", 0) == 0;
                layered.weight = layer->properties.number("Weight", 100) / 100;
            }
            for (const Object* curveNode : layer->childrenOf("AnimationCurveNode"))
                addCurveNode(*curveNode, layered, numbers, *take);
        }
        Clip clip{stack.name(), stack.properties.number("LocalStart", 0) / ticksPerSecond(tree),
                  stack.properties.number("LocalStop", 0) / ticksPerSecond(tree), frameRate(objects.settings),
                  [take](double seconds, std::span<Transform> locals, std::span<float> morphs) {
                      take->apply(seconds, locals, morphs);
                  }};
        const bool hasKeys = take->firstKey <= take->lastKey;
        if (!(clip.endSeconds > clip.startSeconds && clip.endSeconds - clip.startSeconds < 1e6)) {
            clip.startSeconds = hasKeys ? take->firstKey : 0;
            clip.endSeconds = hasKeys ? take->lastKey : 0;
        }
        clips.push_back(std::move(clip));
    }
    return clips;
}

}  // namespace sinew::fbx
