#pragma once

#include <map>
#include <set>

#include "core/deform/posed_surface.h"
#include "core/layers/compositor.h"
#include "core/select/expand.h"
#include "core/weights/mask.h"
#include "core/weights/rewrite.h"
#include "core/weights/skin_view.h"
#include "core/weights/write_rule.h"

namespace sinew {

/// Whether the active mask counts. It does not mask itself.
enum class Masking : uint8_t { On, Off };

/// Everything about an open rig that can change. Its large parts are shared between copies, so a copy
/// serves as an undo step or as a snapshot for a background job.
struct State {
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const Skeleton> skeleton;
    std::shared_ptr<const Assembly> assembly;
    std::shared_ptr<const Topology> topology;
    /// The file's own, then any that were generated or borrowed.
    std::shared_ptr<const std::vector<Clip>> clips;
    /// The composite: what deforms, and what the model's file gets. Edits go through an EditTarget.
    Weights weights;
    LayerStack stack;
    Rules rules;
    std::vector<Mask> masks;
    /// The weights that were put on vertices only because a Deform switch would have left them with none.
    Weights standIns;
    Selection selection;
    std::set<MeshId> lockedMeshes;
    Pose pose;
    std::map<std::string, std::shared_ptr<const std::vector<VertexId>>> namedSelections;
    std::map<std::string, Pose> namedPoses;
    /// By the name of a kind of warning: the vertices, sorted, on which the rigger has accepted it.
    std::map<std::string, std::shared_ptr<const std::vector<VertexId>>> dismissed;

    /// Shares that were copied, for pasting.
    Row clipboard;
    /// The rows of Rig::malformed as they were read, until they are mended. A save writes the others afresh.
    std::shared_ptr<const std::map<VertexId, Row>> unmended = std::make_shared<const std::map<VertexId, Row>>();
    /// Sorted. These are no copies of anything, even where they coincide and agree.
    std::shared_ptr<const std::vector<VertexId>> unwelded = std::make_shared<const std::vector<VertexId>>();
    /// Sorted. These are copies where they coincide and agree, even if their surfaces merely touch.
    std::shared_ptr<const std::vector<VertexId>> welded = std::make_shared<const std::vector<VertexId>>();
    /// For Update LODs: the file's weights say which bones each level has, and the others which level was edited since.
    Weights inFile;
    Weights atLastLodUpdate;

    const Surface& surface() const { return rig->surface; }
    bool isShown(MeshId mesh) const {
        return !selection.isHidden(surface().meshes[mesh].vertices.begin, Hiding::OutOfView);
    }
    std::vector<bool> shownMeshes() const;
    bool isSkinned(VertexId vertex) const { return skeleton->instances[surface().meshOf(vertex)].skinned(); }
    /// What brushes and operations start from: the stack up to the active layer.
    const Weights& edited() const {
        if (stack.isFlat()) return weights;
        return stack.active == kBaseLayer ? stack.layers.front().weights : stack.canvas;
    }

    /// These refer to this state, and must not outlive it.
    SkinView editedSkin() const { return {*rig, *skeleton, *assembly, *topology, rules, edited()}; }
    Compositor compositor() const { return {stack, masks, rules}; }
    SkinView skin() const { return {*rig, *skeleton, *assembly, *topology, rules, weights}; }
    WriteRule writeRule() const { return {surface(), *topology, *skeleton, rules}; }
    Expander expander() const { return {surface(), *topology, rig->bindPositions, selection}; }
    std::shared_ptr<const EvaluatedPose> evaluate(const Pose& posed, const EvaluatedPose* previous = nullptr) const {
        return std::make_shared<const EvaluatedPose>(*rig, *clips, skeleton, rules, posed, previous);
    }

    /// A pose that was kept, without the clip and the bones that have been undone since.
    Pose stillPossible(Pose kept) const;

    PosedSurface posedSurface() const {
        PosedSurface posed(surface());
        posed.update(evaluate(pose), weights);
        return posed;
    }

    /// How far an edit may reach a point, 0..1, given the selection, what is hidden, and the active mask.
    float reachOf(VertexId point, Masking masking = Masking::On) const;
    float maskOf(VertexId point, Masking masking = Masking::On) const {
        return rules.mask == kNone || masking == Masking::Off ? 1 : masks[rules.mask].values[point];
    }
    bool reachesEverything() const {
        return selection.count() == 0 && selection.hiddenCount() == 0 && rules.mask == kNone && lockedMeshes.empty();
    }
    /// Why no edit may change a point: one of its copies is hidden, is on a locked mesh, or is on an alternative
    /// to the selected one.
    BlockReason holdOn(VertexId point) const;
    bool mayHoldAny() const {
        return selection.hiddenCount() > 0 || !lockedMeshes.empty() ||
               (selection.count() > 0 && assembly->hasAlternatives());
    }
    /// Every point with any reach, in order. A locked mesh counts only where it is selected.
    std::vector<WeightedPoint> reached(Masking masking = Masking::On) const;

    const std::string& nameOf(Channel channel) const;
    bool isLocked(Channel channel) const;
    /// The number that a brush would find and change: of a deforming bone, its share if Auto Normalize is on.
    float valueOf(Channel channel, VertexId vertex) const;
    /// Throws Error if no new bone or mask can be called that.
    void requireFreeName(const std::string& name) const;
    MaskId addMask(const std::string& name);
    /// Later masks move down by one.
    void removeMask(MaskId mask);

    /// The vertices that a save would leave malformed in the file.
    std::vector<VertexId> malformed() const;
    /// Has a save write these afresh, if they are malformed. Returns how many were.
    size_t mend(const std::function<bool(VertexId)>& isChosen);

    /// Changes the selection and rebuilds its soft edge.
    void select(std::span<const VertexId> vertices, SelectMode mode);
    /// `shown` has one for each mesh. What is no longer shown is no longer selected.
    void show(const std::vector<bool>& shown);
    /// Corrects the assembly. Call weldAlike() afterwards.
    void arrange(std::vector<MeshPlace> places);
    /// Makes copies of the vertices that coincide, continue one surface, and have the same weights but for rounding.
    void weldAlike();
    /// Changes the stack, and works out anew the pages that this touches. `change` always finds Base in it.
    void editLayers(const std::function<void(LayerStack&)>& change);
    /// For a change to what the layers are mixed by: the Deform switches, the influence limit or a mask.
    void recomposite();
    void recomposite(std::span<const uint32_t> pages);
    /// As it is saved.
    State withoutSolo() const;

    /// After meshes got or lost a skin that was fitted, or the skeleton grew from nothing: brings the rig's bind
    /// positions, and what follows from them, up to date.
    void followSkins(std::span<const MeshId> meshes);
    /// Takes an added skin off a mesh, with all that was painted on it.
    void unskin(MeshId mesh);
    /// Changes a copy of the skeleton. Bones that `change` adds get their switches.
    void editSkeleton(const std::function<void(Skeleton&)>& change);
};

/// The most bones that any vertex has, and at least the usual limit.
uint32_t startingInfluenceLimit(const Weights& weights);

/// The state that a file opens in, but for its topology: call weldAlike() once the weights are final.
State initialState(std::shared_ptr<const Rig> rig, Skeleton skeleton, std::vector<Clip> clips, Weights weights);

}  // namespace sinew
