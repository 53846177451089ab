#include "core/import/outfits.h"

#include <QRegularExpression>
#include <map>
#include <ranges>

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/rig/lod_names.h"
#include "core/rig/surface_samples.h"

namespace sinew {
namespace {

/// The place that a piece of a modular set is worn in: "boots" for Armour_01_Boots.
std::string slotOf(const std::string& name) {
    static const QRegularExpression kSlot(
        R"(\d.*[ _.-](body|torso|legs|pants|boots|shoes|gauntlets|gloves|helmet|hat|cape|cloak)$)");
    return kSlot.match(QString::fromStdString(name).toLower()).captured(1).toStdString();
}

/// "hair" for Hair_01, or its slot. Empty if the name has no number, or is one that a program makes up.
std::string seriesOf(const std::string& name) {
    static const QRegularExpression kNumbered(R"(^(.*[^\d _.-])[ _-]?\d+$)");
    static const QRegularExpression kMadeUp(
        "(object|mesh|node|geo(metry)?|surface|shape|cube|sphere|plane|cylinder|box|part|material|primitive)$");
    const QString series = kNumbered.match(QString::fromStdString(name).toLower()).captured(1);
    return series.isEmpty() || kMadeUp.match(series).hasMatch() ? slotOf(name) : series.toStdString();
}

/// An eye is often two balls that break through each other.
bool isPartOfAnEye(const std::string& name) {
    static const QRegularExpression kEye("eye|cornea|iris|sclera|pupil", QRegularExpression::CaseInsensitiveOption);
    return kEye.match(QString::fromStdString(name)).hasMatch();
}

/// How one surface lies against another, as parts of its area.
struct Lie {
    float covered = 0;  // The other runs alongside, facing the same way.
    float over = 0;
    float under = 0;
};

/// A mesh, with its lower levels of detail.
struct Garment {
    std::string name;
    std::string series;
    std::vector<MeshId> meshes;
};

class OutfitFinder {
public:
    OutfitFinder(Rig& rig, std::vector<Garment> garments)
        : rig_(rig),
          garments_(std::move(garments)),
          groups_(garments_.size()),
          trees_(garments_.size()),
          samples_(garments_.size()) {
        for (const Garment& garment : garments_) ++seriesSizes_[garment.series];
        seriesSizes_[""] = 0;
    }

    void find() {
        std::vector<uint32_t> rivals(garments_.size(), kNone);
        parallelFor(garments_.size(), 1, [&](size_t garment) { rivals[garment] = rivalOf(uint32_t(garment)); });
        for (uint32_t garment = 0; garment < rivals.size(); ++garment) {
            if (rivals[garment] != kNone) groups_.join(garment, rivals[garment]);
        }
        for (const std::vector<uint32_t>& group : groups()) gatherNamesakes(group);
        const std::vector<std::vector<uint32_t>> found = groups();
        if (found.size() == 1 && numberAsLods(found.front())) return;
        for (const std::vector<uint32_t>& group : found) nameAsOutfits(group);
    }

private:
    MeshId meshOf(uint32_t garment) const { return garments_[garment].meshes.front(); }
    const Box& boundsOf(uint32_t garment) const { return rig_.meshBounds[meshOf(garment)]; }
    bool areOfASeries(uint32_t a, uint32_t b) const {
        return garments_[a].series == garments_[b].series && seriesSizes_.at(garments_[a].series) >= 3;
    }

    /// Those of several garments.
    std::vector<std::vector<uint32_t>> groups() {
        std::vector<std::vector<uint32_t>> members(garments_.size());
        for (uint32_t garment = 0; garment < garments_.size(); ++garment)
            members[groups_.find(garment)].push_back(garment);
        std::erase_if(members, [](const std::vector<uint32_t>& group) { return group.size() < 2; });
        return members;
    }

    /// Once Head_01a, Head_01b and Head_02a are alternatives, so is a helmet in their place that is called Head_09c.
    void gatherNamesakes(std::span<const uint32_t> group) {
        if (group.size() < 3) return;
        std::string_view family = garments_[group.front()].name;
        for (const uint32_t member : group)
            family = {family.begin(), std::ranges::mismatch(family, garments_[member].name).in1};
        family = family.substr(0, family.find_last_of("_ .-") + 1);
        if (family.empty() || !slotOf(garments_[group.front()].name).empty()) return;
        for (uint32_t other = 0; other < garments_.size(); ++other) {
            if (groups_.find(other) == groups_.find(group.front()) || !garments_[other].name.starts_with(family))
                continue;
            const auto likeness = [&](uint32_t member) { return boundsOf(member).likenessTo(boundsOf(other)); };
            const uint32_t likest = std::ranges::max(group, {}, likeness);
            // But not the bare body that they are all worn over.
            if (likeness(likest) > 0.5f && lieOf(other, likest).under < 0.6f) groups_.join(other, likest);
        }
    }

    /// An earlier garment that this one takes the place of. Only the few likeliest are tried.
    uint32_t rivalOf(uint32_t garment) const {
        constexpr size_t kMaxTried = 4;
        std::vector<std::pair<float, uint32_t>> likely;
        for (uint32_t other = 0; other < garment; ++other) {
            const float likeness = boundsOf(garment).likenessTo(boundsOf(other));
            if (likeness < 0.4f) continue;
            const bool series = areOfASeries(garment, other);
            const auto [a, b] = std::pair(rig_.places[meshOf(garment)].lod, rig_.places[meshOf(other)].lod);
            if ((series || likeness > 0.7f) && (a == b || a == kNone || b == kNone))
                likely.emplace_back(-likeness - (series ? 1.0f : 0.0f), other);
        }
        std::ranges::partial_sort(likely, likely.begin() + ptrdiff_t(std::min(likely.size(), kMaxTried)));
        for (const uint32_t other : likely | std::views::take(kMaxTried) | std::views::values) {
            if (areRivals(garment, other)) return other;
        }
        return kNone;
    }

    const TriangleTree& treeOf(uint32_t garment) const {
        return trees_[garment].get([&] { return rig_.treeOfMeshes(std::span(garments_[garment].meshes).first(1)); });
    }

    /// A coarse version of a round shape lies inside it, as a lower layer would, but for its vertices.
    bool isInscribed(uint32_t garment, uint32_t other) const {
        const auto all = rig_.bindPositionsOf(meshOf(garment));
        const auto tried = all | std::views::stride(1 + all.size() / 32);
        const auto isOn = [&](glm::vec3 at) { return treeOf(other).closest(at, {}, 3 * rig_.samePlace).found(); };
        return 2 * size_t(std::ranges::count_if(tried, isOn)) > tried.size();
    }

    Lie lieOf(uint32_t garment, uint32_t other) const {
        const MeshId own = meshOf(garment);
        const MeshId theirs = meshOf(other);
        const auto& samples = samples_[garment].get([&] { return sampleSurface(rig_, {&own, 1}, 64); });
        const TriangleTree& tree = treeOf(other);
        const float reach = std::min(0.15f * boundsOf(garment).diagonal(), 0.025f * rig_.bindBounds.diagonal());
        Lie lie;
        for (const auto& [position, normal, triangle] : samples) {
            const SurfacePoint found = tree.closest(position, normal, reach);
            if (!found.found()) continue;
            const auto [a, b, c] = rig_.surface.triangles[found.triangle];
            const glm::mat3 at(rig_.bindPositions[a], rig_.bindPositions[b], rig_.bindPositions[c]);
            const glm::vec3 facing = unitOr(glm::cross(at[1] - at[0], at[2] - at[0]), {});
            const float height = glm::dot(position - at * found.barycentric, normal);
            const bool coincides = found.distance < 3 * rig_.samePlace;
            // Beside it is not over it.
            if (glm::dot(rig_.reflected[theirs] ? -facing : facing, normal) < 0.5f ||
                (!coincides && std::abs(height) < 0.7f * found.distance))
                continue;
            const float part = 1 / float(samples.size());
            lie.covered += part;
            if (!coincides) (height > 0 ? lie.over : lie.under) += part;
        }
        return lie;
    }

    bool areRivals(uint32_t a, uint32_t b) const {
        const bool series = areOfASeries(a, b);
        if (!series && isPartOfAnEye(garments_[a].name) && isPartOfAnEye(garments_[b].name)) return false;
        if (const std::string slot = slotOf(garments_[a].name); !slot.empty() && !slotOf(garments_[b].name).empty())
            return slot == slotOf(garments_[b].name);
        const Lie one = lieOf(a, b);
        if (!series && one.covered < 0.6f) return false;
        const Lie other = lieOf(b, a);
        const float layered = std::max(one.over + other.under, one.under + other.over) / (one.covered + other.covered);
        return series ? std::max(one.covered, other.covered) > 0.4f && layered < 0.95f
                      : other.covered >= 0.6f && (layered < 0.75f || isInscribed(a, b) || isInscribed(b, a));
    }

    /// Levels of detail that are not named so have ever fewer triangles.
    bool numberAsLods(std::vector<uint32_t> group) {
        const auto countOf = [&](uint32_t garment) { return rig_.surface.trianglesOf(meshOf(garment)).size(); };
        std::ranges::stable_sort(group, std::greater(), countOf);
        for (const auto [more, fewer] : group | std::views::pairwise) {
            if (rig_.roles[meshOf(more)] != MeshRole::Part || 2 * countOf(more) < 3 * countOf(fewer) ||
                lieOf(fewer, more).covered < 0.9f)
                return false;
        }
        if (std::ranges::any_of(garments_,
                                [&](const Garment& any) { return rig_.places[any.meshes.front()].lod != kNone; }))
            return false;
        for (const auto [level, garment] : std::views::enumerate(group))
            rig_.places[meshOf(garment)].lod = uint32_t(level);
        return true;
    }

    void nameAsOutfits(std::span<const uint32_t> group) {
        const std::string name = phrase("Outfits %1", std::to_string(++groupCount_));
        for (const uint32_t garment : group) {
            for (const MeshId mesh : garments_[garment].meshes) {
                rig_.places[mesh].group = name;
                rig_.places[mesh].outfit = garments_[garment].name;
            }
        }
    }

    Rig& rig_;
    std::vector<Garment> garments_;
    std::map<std::string, size_t> seriesSizes_;
    DisjointSets groups_;
    std::vector<Lazy<TriangleTree>> trees_;
    std::vector<Lazy<std::vector<SurfaceSample>>> samples_;
    size_t groupCount_ = 0;
};

}  // namespace

void findOutfits(Rig& rig, const Skeleton& skeleton, std::span<const MeshId> meshes) {
    std::vector<Garment> garments;
    std::map<std::string, size_t> numberOf;
    for (const MeshId mesh : meshes) {
        if (rig.roles[mesh] != MeshRole::Part && rig.roles[mesh] != MeshRole::OnBone) continue;
        const std::string& own = skeleton.instances[mesh].name;
        const std::string name = rig.places[mesh].lod == kNone ? own : parseLodName(own).stem;
        const auto [entry, isNew] = numberOf.try_emplace(name, garments.size());
        if (isNew) garments.push_back({name.empty() ? own : name, seriesOf(name)});
        garments[entry->second].meshes.push_back(mesh);
    }
    for (Garment& garment : garments)
        std::ranges::stable_sort(garment.meshes, {}, [&](MeshId mesh) { return rig.places[mesh].lod; });
    OutfitFinder(rig, std::move(garments)).find();
}

}  // namespace sinew
