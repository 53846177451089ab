#pragma once

#include "core/paint/footprint.h"
#include "ui/tools/tool.h"

namespace sinew {

/// The brush ring: on the surface where there is some under the pointer, and flat on the screen elsewhere.
void drawBrushRing(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit, float radiusPixels,
                   glm::vec3 colour = glm::vec3(1));

/// Lays dabs along the pointer's path, however fast it moves and however seldom it reports.
class DabPath {
public:
    /// With `even`, dabs are a fixed distance apart, for brushes whose effect piles up. Otherwise there
    /// is also one wherever the pointer is reported, so the paint never trails the cursor.
    explicit DabPath(bool even) : even_(even) {}

    std::vector<Dab> advanceTo(const Pointer& pointer, Editor& editor);

private:
    Dab dabAt(const Pointer& pointer, Editor& editor);

    bool even_;
    std::optional<Pointer> last_;
    std::optional<glm::vec3> lastOnSurface_;
};

}  // namespace sinew
