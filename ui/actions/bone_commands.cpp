#include <QCoreApplication>
#include <QMenu>

#include "core/rig/anatomy.h"
#include "ui/actions/actions.h"
#include "ui/actions/commands.h"

namespace sinew {
namespace {

class BoneCommands {
    Q_DECLARE_TR_FUNCTIONS(BoneCommands)

public:
    /// The child that leads on: not a twist bone or an end marker, and where the bone points.
    static BoneId childOf(const Editor& editor, BoneId bone) {
        const Skeleton& skeleton = *editor.state().skeleton;
        const Grouped<BoneId> children = childrenOfBones(skeleton);
        if (children[bone].empty()) return kNone;
        return std::ranges::min(children[bone], {}, [&](BoneId child) {
            return std::pair(bool(editor.idleBones()[child]),
                             glm::distance(skeleton.bindHead(child), skeleton.bindTail(bone)));
        });
    }

    static BoneId siblingOf(const Editor& editor, BoneId bone) {
        const std::vector<Bone>& bones = editor.state().skeleton->bones;
        BoneId next = (bone + 1) % bones.size();
        while (next != bone && (bones[next].parent != bones[bone].parent || editor.idleBones()[next]))
            next = (next + 1) % bones.size();
        return next;
    }

    static void add(Actions& actions, Editor& editor, QMenu& menu) {
        const auto walk = [&](const Actions::Spec& spec, const std::function<BoneId(BoneId)>& next) {
            menu.addAction(actions.add(spec, [&editor, next] {
                std::vector<BoneId> bones;
                for (const BoneId bone : editor.chosenBones()) {
                    const BoneId found = next(bone);
                    if (found != kNone && !std::ranges::contains(bones, found)) bones.push_back(found);
                }
                editor.choose(bones);
            }));
        };
        walk({"bones.parent", tr("Go to Parent"), tr("Make the bone above this one active"), "Ctrl+Up"},
             [&editor](BoneId bone) { return editor.state().skeleton->bones[bone].parent; });
        walk({"bones.child", tr("Go to Child"), tr("Make the next bone down the limb active"), "Ctrl+Down"},
             [&editor](BoneId bone) { return childOf(editor, bone); });
        walk({"bones.sibling", tr("Go to Sibling"), tr("Make the parent's next child active, such as the next finger"),
              "Ctrl+Right"},
             [&editor](BoneId bone) { return siblingOf(editor, bone); });
        walk({"bones.opposite", tr("Go to Opposite"), tr("Make the same bone on the other side active"), "Ctrl+Left"},
             [&editor](BoneId bone) {
                 return oppositeBones(editor.state().skin(), editor.state().assembly->mirror())[bone];
             });
    }
};

}  // namespace

void addBoneCommands(Actions& actions, Editor& editor, QMenu& menu) { BoneCommands::add(actions, editor, menu); }

}  // namespace sinew
