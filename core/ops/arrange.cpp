#include <ranges>

#include "core/ops/catalogue.h"

namespace sinew {
namespace {

enum class As : uint8_t { AlwaysWorn, Outfits, OneOutfit, Lods, OneLod, OneCharacter, Found };

class Arranging {
public:
    Arranging(const State& state, std::vector<MeshId> meshes)
        : state_(state), meshes_(std::move(meshes)), places_(state.assembly->places()) {}

    std::vector<MeshPlace> arranged(As as, const Arguments& arguments) {
        const bool several = as == As::Outfits || as == As::Lods || as == As::OneCharacter;
        if (as != As::Found && meshes_.size() < (several ? 2U : 1U))
            throw Error(several ? phrase("name at least two meshes") : phrase("name a mesh"));
        if (as == As::OneLod && !arguments.has("lod")) throw Error(phrase("it needs lod=N"));
        if (several || as == As::OneOutfit) joinCharacters();
        switch (as) {
            case As::AlwaysWorn: forEach([](MeshPlace& place, MeshId) { place = {place.character}; }); break;
            case As::Outfits: makeOutfits(); break;
            case As::OneOutfit: makeOneOutfit(); break;
            case As::Lods: makeLods(); break;
            case As::OneLod: forEach([&](MeshPlace& place, MeshId) { place.lod = arguments.integer("lod"); }); break;
            case As::OneCharacter: break;
            case As::Found: return state_.rig->places;
        }
        dropLoneOutfits();
        return places_;
    }

private:
    template <typename Change>
    void forEach(const Change& change) {
        for (const MeshId mesh : meshes_) change(places_[mesh], mesh);
    }

    void joinCharacters() {
        const std::vector<MeshPlace> before = places_;
        std::set<std::string> joined;
        for (const MeshId mesh : meshes_) joined.insert(before[mesh].character);
        for (MeshPlace& place : places_) {
            if (joined.contains(place.character)) place.character = before[meshes_.front()].character;
        }
    }

    /// The place of the first that is in a group, or else a new group.
    MeshPlace groupToUse() const {
        for (const MeshId mesh : meshes_) {
            if (!places_[mesh].group.empty()) return places_[mesh];
        }
        MeshPlace place;
        for (int number = 1; place.group.empty() || std::ranges::contains(places_, place.group, &MeshPlace::group);
             ++number)
            place.group = phrase("Outfits %1", std::to_string(number));
        return place;
    }

    void makeOutfits() {
        forEach([&, group = groupToUse().group](MeshPlace& place, MeshId mesh) {
            if (place.group != group) place.outfit = state_.skeleton->instances[mesh].name;
            place.group = group;
        });
        std::set<std::string> taken;
        forEach([&](MeshPlace& place, MeshId mesh) {
            if (!taken.insert(place.outfit).second) place.outfit = state_.skeleton->instances[mesh].name;
        });
    }

    void makeOneOutfit() {
        const MeshPlace lead = groupToUse();
        if (lead.outfit.empty())
            throw Error(phrase("none of them is an outfit yet. First make outfits of two meshes."));
        forEach(
            [&](MeshPlace& place, MeshId) { std::tie(place.group, place.outfit) = std::tie(lead.group, lead.outfit); });
    }

    void makeLods() {
        std::ranges::stable_sort(meshes_, std::greater(),
                                 [&](MeshId mesh) { return state_.surface().trianglesOf(mesh).size(); });
        for (const auto [level, mesh] : std::views::enumerate(meshes_))
            places_[mesh] = {places_[mesh].character, uint32_t(level)};
    }

    /// One outfit is no choice.
    void dropLoneOutfits() {
        std::map<std::pair<std::string, std::string>, std::set<std::string>> outfits;
        for (const MeshPlace& place : places_) outfits[{place.character, place.group}].insert(place.outfit);
        for (MeshPlace& place : places_) {
            if (outfits[{place.character, place.group}].size() < 2) place = {place.character, place.lod};
        }
    }

    const State& state_;
    std::vector<MeshId> meshes_;
    std::vector<MeshPlace> places_;
};

Report arrange(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const std::shared_ptr<const Assembly> before = state.assembly;
    state.arrange(Arranging(state, arguments.meshes("mesh", state)).arranged(arguments.choice<As>("as"), arguments));
    if (state.assembly == before) return {phrase("That is how they were")};
    state.weldAlike();
    return {phrase("The meshes are rearranged")};
}

}  // namespace

Operations arrangeOperations() {
    return {{"arrange",
             "Correct which meshes are worn together, and which are alternatives to each other.",
             {Parameter::choice(
                  "as", {"always-worn", "outfits", "one-outfit", "lods", "one-lod", "one-character", "found"},
                  "outfits makes each an alternative to the others; one-outfit adds them to the outfit of the "
                  "first that has one; lods numbers them by size; found takes back every correction")
                  .required(),
              Parameter::of(Parameter::Type::Mesh, "mesh", "A mesh").repeated(),
              Parameter::integer("lod", 0, 0, 99, "With one-lod: their level of detail").optional()},
             arrange}};
}

}  // namespace sinew
