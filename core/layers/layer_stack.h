#pragma once

#include <string>

#include "core/weights/vertex_values.h"
#include "core/weights/weights.h"

namespace sinew {

inline constexpr LayerId kBaseLayer = 0;
inline constexpr const char* kBaseLayerName = "Base";
inline constexpr size_t kMaxLayers = 256;

/// Copies of a point have the same row and coverage in every layer, so no fade can open a seam.
struct Layer {
    std::string name;
    float opacity = 1;
    bool enabled = true;
    bool mirrors = false;  ///< Each edit is repeated on the other side.
    MaskId mask = kNone;
    /// Empty where nothing is covered.
    Weights weights;
    /// Base has none, as it is under everything.
    VertexValues coverage;

    /// Whether it counts in full wherever it covers.
    bool isPlain() const { return enabled && opacity == 1 && mask == kNone; }
    bool hasSettingsOf(const Layer& other) const {
        return opacity == other.opacity && enabled == other.enabled && mask == other.mask;
    }
    /// By value.
    bool operator==(const Layer& other) const {
        return name == other.name && hasSettingsOf(other) && mirrors == other.mirrors && coverage == other.coverage &&
               weights.sameValuesAs(other.weights);
    }
};

struct LayerStack {
    /// From Base up. Empty while there is only Base, whose weights then are the composite.
    std::vector<Layer> layers;
    LayerId active = kBaseLayer;
    /// If not kNone, only this layer is shown over Base. That is a way of looking, and is never saved.
    LayerId solo = kNone;
    /// What the rigger paints on: the stack up to the active layer, with that one's opacity and mask at 1.
    /// Unused while Base is active.
    Weights canvas;

    bool isFlat() const { return layers.empty(); }
    bool isShown(LayerId layer) const { return solo == kNone ? layers[layer].enabled : layer == solo; }
    /// True if what is painted on is also what deforms.
    bool paintsComposite() const {
        return isFlat() || (active + 1 == layers.size() && layers[active].isPlain() && solo == kNone);
    }

    /// "Base" alone for a flat stack.
    std::vector<std::string> names() const;
    /// `wanted`, with a number after it if a layer has that name already.
    std::string freeName(const std::string& wanted) const;

    // These three keep `active` and `solo` on their layers.
    /// A layer that covers nothing, over `below`. Throws Error for a name that is taken.
    Layer& insertAbove(LayerId below, const std::string& name);
    void remove(LayerId layer);
    void move(LayerId layer, LayerId to);

    /// The memory that this stack keeps alive beyond what `other` does.
    size_t bytesBeyond(const LayerStack& other) const;
};

}  // namespace sinew
