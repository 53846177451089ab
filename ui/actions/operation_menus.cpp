#include "ui/actions/operation_menus.h"

#include <QCoreApplication>

namespace sinew {
namespace {

class Menus {
    Q_DECLARE_TR_FUNCTIONS(Menus)

public:
    using enum MenuEntry::Flag;

    static OperationMenu selectMenu() {
        return {"select",
                {},
                {
                    {"select.all", tr("All"), "select all", "A"},
                    {"select.none", tr("None"), "select none", "Alt+A"},
                    {"select.invert", tr("Invert"), "select invert", "Ctrl+I"},
                    {"select.grow", tr("Grow"), "select grow", "Ctrl+=", StartsGroup},
                    {"select.shrink", tr("Shrink"), "select shrink", "Ctrl+-"},
                    {"select.linked", tr("Linked"), "select linked", "Ctrl+L"},
                    {"select.edge-loops", tr("Edge Loops"), "select loop"},
                    {"select.by-bone", tr("By Bone"), "select bone=@ above=0 mode=replace", "Shift+B",
                     StartsGroup | AdjustsGiven},
                    {"select.by-mesh", tr("By Mesh…"), "select mesh=? mode=replace", "", AdjustsGiven},
                    {"select.by-material", tr("By Material…"), "select material=? mode=replace", "", AdjustsGiven},
                    {"select.saved-selection", tr("Saved Selection…"), "select saved=? mode=replace", "", AdjustsGiven},
                    {"select.save-selection", tr("Save Selection…"), "save-selection name=?"},
                    {"select.forget-selection", tr("Forget Selection…"), "forget-selection name=?"},
                    {"select.soft-edge", tr("Soft Edge"), "soft-edge", "", StartsGroup | Adjustable},
                    {"select.hide", tr("Hide"), "hide", "H", StartsGroup},
                    {"select.isolate", tr("Isolate"), "isolate", "Shift+H"},
                    {"select.reveal", tr("Reveal"), "reveal", "Alt+H"},
                }};
    }

    static OperationMenu poseMenu() {
        return {"pose",
                {},
                {
                    {"pose.reset-bone", tr("Reset Bone"), "pose reset bone=@", "Alt+R"},
                    {"pose.reset-all-bones", tr("Reset All Bones"), "pose reset", "Alt+Shift+R"},
                    {"pose.pose-in-the-file", tr("Pose in the File"), "pose file"},
                    {"pose.saved-pose", tr("Saved Pose…"), "pose saved=?", "", StartsGroup},
                    {"pose.save-pose", tr("Save Pose…"), "save-pose name=?"},
                    {"pose.forget-pose", tr("Forget Pose…"), "forget-pose name=?"},
                    {"pose.mirror-pose", tr("Mirror Pose"), "mirror-pose", "Ctrl+Shift+M", StartsGroup},
                    {"pose.flip-pose", tr("Flip Pose"), "mirror-pose mode=flip"},
                    {"pose.add-range-of-motion", tr("Add Range of Motion"), "add-range-of-motion", "", StartsGroup},
                    {"pose.add-range-of-motion-for-selected-bones", tr("Add Range of Motion for Selected Bones"),
                     "add-range-of-motion bone=@"},
                    {"pose.borrow-clips", tr("Borrow Clips…"), "borrow-clips from=?"},
                }};
    }

    static OperationMenu skinningMenu() {
        return {"pose",
                tr("Skinning"),
                {
                    {"pose.skinning.as-in-the-file", tr("As in the File"), "pose skinning=file"},
                    {"pose.skinning.linear", tr("Linear"), "pose skinning=linear"},
                    {"pose.skinning.dual-quaternion", tr("Dual Quaternion"), "pose skinning=dual-quaternion"},
                }};
    }

    static OperationMenu bonesMenu() {
        return {"bones",
                {},
                {
                    {"bones.lock", tr("Lock"), "lock bone=@", "K"},
                    {"bones.lock-branch", tr("Lock Branch"), "lock branch bone=@"},
                    {"bones.lock-all-but-selected", tr("Lock All but Selected"), "lock others bone=@", "Ctrl+K"},
                    {"bones.lock-all", tr("Lock All"), "lock all"},
                    {"bones.invert-locks", tr("Invert Locks"), "lock invert"},
                    {"bones.unlock", tr("Unlock"), "unlock bone=@", "Shift+K", StartsGroup},
                    {"bones.unlock-branch", tr("Unlock Branch"), "unlock branch bone=@"},
                    {"bones.unlock-all", tr("Unlock All"), "unlock all", "Alt+K"},
                    {"bones.deform-on", tr("Deform On"), "deform bone=@ enabled=on", "", StartsGroup},
                    {"bones.deform-off", tr("Deform Off"), "deform bone=@ enabled=off"},
                    {"bones.make-sink", tr("Make Sink"), "options sink=@", "", StartsGroup},
                    {"bones.automatic-sink", tr("Automatic Sink"), "options sink=auto"},
                    {"bones.add-mask", tr("Add Mask…"), "add-mask name=?", "", StartsGroup},
                    {"bones.remove-mask", tr("Remove Mask"), "remove-mask name=@"},
                    {"bones.add-sink-bone", tr("Add Sink Bone…"), "add-sink-bone parent=? name=?"},
                }};
    }

    static OperationMenu weightsMenu() {
        return {
            "weights",
            {},
            {
                {"weights.set-weight", tr("Set Weight"), "set bone=@ weight=$", "Ctrl+Shift+W", Adjustable | Paints},
                {"weights.add-weight", tr("Add Weight"), "add bone=@", "", Adjustable | Paints},
                {"weights.scale-weight", tr("Scale Weight"), "scale bone=@", "", Adjustable | Paints},
                {"weights.levels", tr("Levels"), "levels bone=@", "", Adjustable | Paints},
                {"weights.invert", tr("Invert"), "invert bone=@", "", Paints},
                {"weights.smooth", tr("Smooth"), "smooth", "Shift+S", StartsGroup | Adjustable},
                {"weights.optimize", tr("Optimize"), "optimize symmetry=%", "Ctrl+E", StartsGroup | Adjustable},
                {"weights.fix-deforms", tr("Fix Deforms"), "fix-deforms", "Ctrl+D", Adjustable},
                {"weights.heal", tr("Heal"), "heal", "Ctrl+Shift+D"},
                {"weights.hammer", tr("Hammer"), "hammer"},
                {"weights.make-rigid", tr("Make Rigid"), "make-rigid", "", Adjustable},
                {"weights.copy-weights", tr("Copy Weights"), "copy-weights", "Ctrl+C", StartsGroup},
                {"weights.paste-weights", tr("Paste Weights"), "paste-weights", "Ctrl+V"},
                {"weights.mirror", tr("Mirror"), "mirror from=~", "Ctrl+M", StartsGroup | Adjustable},
                {"weights.mirror-left-to-right", tr("Mirror Left to Right"), "mirror from=left", "", Adjustable},
                {"weights.mirror-right-to-left", tr("Mirror Right to Left"), "mirror from=right", "", Adjustable},
                {"weights.update-lods", tr("Update LODs"), "update-lods", "Ctrl+U"},
                {"weights.bind", tr("Bind"), "bind", "", StartsGroup | Adjustable},
                {"weights.bind-to-selected-bones", tr("Bind to Selected Bones"), "bind bone=@", "", Adjustable},
                {"weights.transfer-from-mesh", tr("Transfer from Mesh…"), "transfer mesh=? select-filled=on", "",
                 Adjustable},
                {"weights.transfer-from-file", tr("Transfer from File…"), "transfer from=? select-filled=on", "",
                 Adjustable},
                {"weights.fit-from-mesh", tr("Fit and Transfer from Mesh…"), "transfer mesh=? align=auto", "",
                 Adjustable},
                {"weights.fit-from-file", tr("Fit and Transfer from File…"), "transfer from=? align=auto", "",
                 Adjustable},
                {"weights.unskin", tr("Unskin"), "unskin"},
                {"weights.weld-seams", tr("Weld Seams"), "weld-seams", "", StartsGroup | Adjustable},
                {"weights.unweld", tr("Unweld"), "unweld"},
                {"weights.fill-with-sink", tr("Fill with Sink"), "fill-with-sink", "", StartsGroup},
                {"weights.repair-all-errors", tr("Repair All Errors"), "repair", "", StartsGroup},
                {"weights.recall-problems", tr("Recall Dismissed Problems"), "recall-problems"},
            }};
    }

    static OperationMenu betweenBonesMenu() {
        return {
            "weights",
            tr("Between Bones"),
            {
                {"weights.between-bones.move-weight", tr("Move Weight…"), "move-weight from=@ to=?", "", Adjustable},
                {"weights.between-bones.swap-weights", tr("Swap Weights…"), "swap-weights bone=@ with=?"},
                {"weights.between-bones.remove-influence", tr("Remove Influence"), "remove-influence bone=@"},
                {"weights.between-bones.give-to-parent", tr("Give to Parent"), "remove-influence bone=@ to=parent"},
                {"weights.between-bones.spread-along-twist-chain", tr("Spread Along Twist Chain"),
                 "spread-twist bone=@"},
            }};
    }

    static OperationMenu clothMenu() {
        return {"weights",
                tr("Cloth"),
                {
                    {"weights.cloth.transfer-in-pose", tr("Transfer in This Pose…"), "transfer mesh=? align=pose", "",
                     Adjustable},
                    {"weights.cloth.transfer-by-uv", tr("Transfer from File by UV…"), "transfer from=? method=uv", "",
                     Adjustable},
                    {"weights.cloth.smooth-across", tr("Smooth Across Shells"), "smooth across=15 iterations=3", "",
                     StartsGroup | Adjustable},
                    {"weights.cloth.match-border", tr("Match Border"), "match-border", "", Adjustable},
                    {"weights.cloth.fix-poke-through", tr("Fix Poke-Through"), "fix-poke-through"},
                }};
    }

    static OperationMenu cleanUpMenu() {
        return {"weights",
                tr("Clean Up"),
                {
                    {"weights.clean-up.normalize", tr("Normalize"), "normalize"},
                    {"weights.clean-up.prune", tr("Prune"), "prune", "", Adjustable},
                    {"weights.clean-up.limit", tr("Limit"), "limit", "", Adjustable},
                    {"weights.clean-up.quantize", tr("Quantize"), "quantize", "", Adjustable},
                }};
    }

    static OperationMenu layersMenu() {
        return {"layers",
                {},
                {
                    {"layers.add", tr("Add Layer"), "add-layer", "Ctrl+Shift+N"},
                    {"layers.duplicate", tr("Duplicate Layer"), "duplicate-layer"},
                    {"layers.remove", tr("Remove Layer"), "remove-layer"},
                    {"layers.rename", tr("Rename Layer…"), "layer rename=?"},
                    {"layers.use", tr("Choose Layer…"), "use-layer name=?"},
                    {"layers.add-mask", tr("Add Layer Mask"), "add-layer-mask", "", StartsGroup},
                    {"layers.drop-mask", tr("Detach Layer Mask"), "layer mask=none"},
                    {"layers.erase", tr("Erase Selection"), "flood brush=erase"},
                    {"layers.merge-down", tr("Merge Down"), "merge-layer-down", "", StartsGroup},
                    {"layers.flatten", tr("Flatten Layers"), "flatten-layers"},
                }};
    }

    static OperationMenu fileMenu() {
        return {"file",
                {},
                {
                    {"file.export-weights", tr("Export Weights…"), "export-weights file=?", "", StartsGroup},
                    {"file.import-weights", tr("Import Weights…"), "import-weights file=?"},
                    {"file.restore-kept-work", tr("Restore Kept Work…"), "restore-work from=?"},
                }};
    }
};

}  // namespace

std::vector<OperationMenu> operationMenus() {
    return {Menus::selectMenu(),  Menus::poseMenu(),  Menus::skinningMenu(),     Menus::bonesMenu(),
            Menus::weightsMenu(), Menus::clothMenu(), Menus::betweenBonesMenu(), Menus::cleanUpMenu(),
            Menus::layersMenu(),  Menus::fileMenu()};
}

}  // namespace sinew
