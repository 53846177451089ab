#pragma once

#include "core/state/state.h"

namespace sinew {

/// What a model's file does not hold, apart from any rig: the content of a side file or a recovery file. It names
/// bones and meshes, and has the shape that it was done on, so it can be carried onto a model that has changed.
///
/// Its vertices are the file's own, mesh after mesh, and the bones of its rows are places in `bones`.
struct Work {
    struct Bone {
        std::string name;
        bool locked = false;
        bool deforms = true;
        std::string opposite;
        std::string addedUnder;  ///< For a bone that was made in Sinew and not saved yet.
    };

    /// A node of a skeleton that was taken from another file, and not saved yet.
    struct GraftedNode {
        Node node;          ///< Its parent is one of these, or kNone.
        std::string under;  ///< With none, the bone that it hangs on, if any.
        std::string bone;   ///< Its name as a bone, if it is one.
        glm::vec3 tail{0};
    };

    struct Mesh {
        std::string name;
        Range vertices;
        uint32_t numbering = 0;  ///< Surface::numberingChecksum().
        /// In the bind pose. Only a mesh that has some of the work has them, and none did in version 1.
        std::vector<glm::vec3> positions;
        std::vector<Triangle> triangles;
        bool locked = false;
        std::optional<MeshPlace> place;  ///< Only if the rigger has corrected the assembly.
        /// By bone, for a skin that was fitted and not saved yet. See Skeleton::addSkin().
        std::vector<glm::mat4> fit;
    };

    struct Pose {
        PoseBase::Kind base = PoseBase::Kind::Saved;
        std::string clip;
        double seconds = 0;
        std::map<std::string, Transform> bones;
        std::map<std::string, float> morphs;
    };

    /// In a side file, the model's checksum. Of unsaved work, its path.
    std::string model;
    std::vector<std::string> addedModels;  ///< The paths of the other files of its scene.
    std::vector<Bone> bones;
    std::vector<GraftedNode> graft;
    std::vector<Mesh> meshes;
    bool autoNormalize = true;
    uint32_t influenceLimit = kUsualInfluenceLimit;
    std::string sink;
    std::string activeMask;

    /// Rows that the model does not give back. They count only where their shares agree with the model's.
    Weights stored;
    /// Rows that were painted, which replace the model's. Only unsaved work has any.
    Weights edited;
    Weights standIns;
    std::vector<Mask> masks;
    /// Unsaved work of version 1 has its masks only where it was edited, and relies on the side file for the rest.
    bool masksOnlyWhereEdited = false;
    /// Empty if there is only Base. Otherwise Base is here whole, `edited` says only which vertices were edited, and
    /// `stored` has those vertices' rows as they were last saved.
    std::vector<Layer> layers;
    LayerId activeLayer = kBaseLayer;
    /// These lists are sorted.
    std::map<std::string, std::vector<VertexId>> selections;
    std::map<std::string, std::vector<VertexId>> dismissed;
    std::vector<VertexId> unwelded;
    std::vector<VertexId> welded;
    std::vector<VertexId> mended;

    std::map<std::string, Pose> poses;
    /// The one that was shown, which only unsaved work has.
    std::optional<Pose> pose;

    bool isUnsaved() const { return pose.has_value(); }
    size_t vertexCount() const { return meshes.empty() ? 0 : meshes.back().vertices.end; }
    /// 1 for each vertex that has any of the work.
    std::vector<uint8_t> workedVertices() const;
};

/// For a side file. `stored` are the vertices whose rows to keep.
Work captureWork(const State& state, std::span<const VertexId> stored);

/// For recovery and reloading: all that `state` has beyond the model. Edits count since opening, saved or not,
/// since a model that is exported again has lost the saved ones too.
Work captureUnsavedWork(const State& state, const State& opened, const State& saved, const Weights& inFile);

}  // namespace sinew
