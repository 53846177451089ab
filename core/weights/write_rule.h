#pragma once

#include "core/rig/rig.h"
#include "core/rig/topology.h"
#include "core/weights/edit_stats.h"
#include "core/weights/rules.h"

namespace sinew {

/// A whole row brings in no bone weaker than this.
constexpr float kFaintestNewcomer = 0.0001f;

/// What a brush asks of the painted weight `x`: that it become `x * scale + offset`.
struct Change {
    float scale = 1;
    float offset = 0;

    static Change towards(float weight, float amount) { return {1 - amount, weight * amount}; }
    static Change by(float amount) { return {1, amount}; }
};

/// Turns proposals into the weights that are stored. It alone knows locks, normalization, Multi-Paint,
/// the sink and the influence limit; docs/painting.md states the rules. Each call edits the row of one
/// point, and any number of threads may call at once.
class WriteRule {
public:
    /// All four must outlive it.
    WriteRule(const Surface& surface, const Topology& topology, const Skeleton& skeleton, const Rules& rules);

    enum class Role : uint8_t {
        Inert,  ///< Has no share: a bone whose Deform is off, or a mask.
        Locked,
        Free,
        Painted,
    };

    /// Bones that are painted as one.
    class Painted {
    public:
        /// The bone that takes a fall which no other bone of the vertex can; kNone if there is none.
        BoneId fallbackBone() const { return tables_.front().fallback; }

        bool deforms() const { return deforms_; }

    private:
        friend WriteRule;
        struct Table {
            std::vector<Role> roles;
            std::vector<BoneId> painted;
            BoneId fallback = kNone;
            bool locked = false;
        };
        std::vector<Table> tables_;
        bool deforms_ = true;
    };

    /// `verticesByBone` is countVerticesByBone() of the weights.
    Painted painted(std::span<const BoneId> bones, std::span<const uint32_t> verticesByBone) const;

    /// The painted weight as paint() will find it: a share with Auto Normalize on.
    float valueOf(VertexId point, RowView row, const Painted& group) const;
    BlockReason paint(VertexId point, Row& row, const Painted& group, Change change) const;

    /// Moves all deforming weights the fraction `amount` of the way to `proposal`.
    BlockReason replace(VertexId point, Row& row, RowView proposal, float amount) const;

    /// Lets replace() bring bones into a glTF skin, as painting one by name does.
    void allowNewJoints() { newJointsAllowed_ = true; }

    /// Brings the deforming weights to a sum of 1, even with Auto Normalize off.
    BlockReason normalize(VertexId point, Row& row) const;
    /// Removes the weakest unlocked bones while they have a share under `below` or more than `most` deform.
    /// The other unlocked bones take their weight, so the last of those stays.
    BlockReason drop(VertexId point, Row& row, float below, uint32_t most) const;

    /// Gives the fraction `amount` of what the stored weights lack of 1 to the group's one bone.
    BlockReason fill(VertexId point, Row& row, const Painted& group, float amount) const;

    /// For a vertex that would have no share once `leaving` stops deforming: gives that weight to the fallback bone.
    BlockReason inherit(VertexId point, Row& row, const Painted& leaving) const;

    /// For a vertex on which `bone` has just started to deform: makes room for it under the limit.
    BlockReason admit(VertexId point, Row& row, BoneId bone) const;

    /// Makes the row that of the other side of a seam, unless they differ in a share or in a locked bone.
    BlockReason adopt(Row& row, RowView other) const;

    /// Whether the file can put the bone on that point. `named` if the rigger chose the bone.
    bool mayJoin(VertexId point, BoneId bone, bool named) const;
    bool isFree(VertexId point, BoneId bone) const { return roles_[tableOf(point)][bone] == Role::Free; }
    const Rules& rules() const { return rules_; }
    const Topology& topology() const { return topology_; }

private:
    size_t tableOf(VertexId point) const;

    const Surface& surface_;
    const Topology& topology_;
    const Skeleton& skeleton_;
    const Rules& rules_;
    /// The first table serves all meshes but those with several skins, which each have their own.
    std::vector<std::vector<Role>> roles_;
    std::vector<MeshId> meshOfTable_;
    bool skinsAreOpen_ = true;
    bool newJointsAllowed_ = false;
};

}  // namespace sinew
