#include "core/solve/bind/face.h"

#include <ranges>
#include <set>

#include "core/solve/diffusion.h"

namespace sinew {
namespace {

class FaceBinder {
public:
    FaceBinder(const Body& body, const Limb& head, Binding& binding)
        : body_(body), skull_(head.carriers.back()), binding_(binding) {
        for (BoneId bone = 0; bone < body.kinds.size(); ++bone) {
            const bool isNear =
                body.skin.skeleton.isAncestor(head.bone, bone) || head.distanceTo(body.jointOf(bone)) < 2 * head.girth;
            if (isNear && bone != skull_ && isOfTheFace(body.kinds[bone])) bones_.push_back(bone);
        }
        std::vector<float> distances;
        for (const auto& [point, row] : std::views::zip(binding.points, binding.rows)) {
            if (weightIn(row, skull_) > 0.5f) distances.push_back(head.distanceTo(body.positionOf(point)));
        }
        std::ranges::sort(distances);
        radius_ = std::max(head.girth, distances.empty() ? 0 : distances[distances.size() / 2]);
        for (const uint32_t piece : binding.piecesIn(body.pieces)) {
            const Box& bounds = body.pieces.bounds[piece];
            if (bounds.diagonal() < 1.6f * radius_ && head.distanceTo(bounds.centre()) < 1.5f * radius_)
                small_.push_back(piece);
        }
    }

    void bind(Progress& progress) {
        if (!(radius_ > 0)) return;
        for (const BoneId eye : bound(BoneKind::Eye)) bindEye(eye);
        bindTongue();
        if (const std::vector<BoneId> jaws = bound(BoneKind::Jaw); !jaws.empty()) bindJaw(jaws.front(), progress);
        bindSpots();
    }

private:
    std::vector<BoneId> bound(BoneKind kind) const {
        std::vector<BoneId> bones = bones_;
        std::erase_if(bones, [&](BoneId bone) { return !body_.isBound[bone] || body_.kinds[bone] != kind; });
        return bones;
    }
    glm::vec3 centreOf(uint32_t piece) const { return body_.pieces.bounds[piece].centre(); }

    void bindEye(BoneId eye) {
        const glm::vec3 pivot = body_.jointOf(eye);
        for (const uint32_t piece : small_) {
            const auto distances = body_.pieces.points[piece] | std::views::transform([&](VertexId point) {
                                       return glm::distance(body_.positionOf(point), pivot);
                                   });
            const auto [least, most] = std::ranges::minmax(distances);
            const auto isNearer = [&](BoneId other) {
                return glm::distance(body_.jointOf(other), centreOf(piece)) < glm::distance(pivot, centreOf(piece));
            };
            const bool isBall = most < 0.75f * body_.pieces.bounds[piece].diagonal() &&
                                body_.pieces.bounds[piece].distanceTo(pivot) == 0;
            const bool isRound = least > 0.6f * most && most < 0.45f * radius_;
            const bool isNamed = most < radius_ && body_.isCalled(piece, "[lr]?eye(ball)?s?|iris|cornea|pupil");
            if (!(isBall || isRound || isNamed) || most > radius_ ||
                std::ranges::any_of(bound(BoneKind::Eye), isNearer) ||
                body_.isCalled(piece, R"(\w*lash\w*|\w*brows?|\w*lids?|\w*line|white|tear\w*|occlusion|shadow)"))
                continue;
            binding_.setPiece(body_.pieces, piece, {{eye, 1}});
            done_.insert(piece);
        }
    }

    /// Its bones share the piece that lies around their middle.
    void bindTongue() {
        std::vector<BoneId> bones = bound(BoneKind::InMouth);
        std::erase_if(bones, [&](BoneId bone) { return !hasWord(body_.nameOf(bone), "tongue"); });
        if (bones.empty() || small_.empty()) return;
        Box joints;
        for (const BoneId bone : bones) joints.add(body_.jointOf(bone));
        const auto remoteness = [&](uint32_t piece) {
            const Box& bounds = body_.pieces.bounds[piece];
            const bool couldBe = bounds.diagonal() > 0.25f * radius_ && !body_.isCalled(piece, "teeth|tooth|gums?");
            const float far =
                bounds.distanceTo(joints.centre()) + 0.3f * glm::distance(bounds.centre(), joints.centre());
            return body_.isCalled(piece, "tongue") ? 0.1f * far : far + (couldBe ? 0 : radius_);
        };
        const uint32_t piece = std::ranges::min(small_, {}, remoteness);
        if (remoteness(piece) > 0.1f * radius_) return;
        done_.insert(piece);
        for (const VertexId point : body_.pieces.points[piece]) {
            Row* row = binding_.rowOf(point);
            if (row == nullptr) continue;
            row->clear();
            for (const BoneId bone : bones)
                row->push_back(
                    {bone,
                     std::pow(glm::distance(body_.jointOf(bone), body_.positionOf(point)) / radius_ + 0.05f, -3.0f)});
            normalize(*row);
        }
    }

    /// A row of teeth goes on a bone of its own, if there is one on its side of the mouth.
    BoneId carrierOfTeeth(bool lower, BoneId jaw) const {
        for (const BoneId bone : bound(BoneKind::InMouth)) {
            if (hasWord(body_.nameOf(bone), "teeth|tooth") && body_.skin.skeleton.isAncestor(jaw, bone) == lower)
                return bone;
        }
        return lower ? jaw : skull_;
    }

    /// Where the lips meet, or a place between the teeth.
    glm::vec3 findMouth(BoneId jaw, glm::vec3 forward) const {
        const glm::vec3 pivot = body_.jointOf(jaw);
        const glm::vec3 across = glm::cross(forward, kUp);
        Box lips;
        Box teeth;
        Box inside;
        Box tongue;
        float eyes = pivot.y + 0.5f * radius_;
        for (const BoneId bone : bones_) {
            if (hasWord(body_.nameOf(bone), R"(\w*lips?|mouth corner)")) lips.add(body_.jointOf(bone));
            if (hasWord(body_.nameOf(bone), "tongue"))
                tongue = boundsOf(std::array{body_.jointOf(bone) + 0.08f * radius_ * kUp});
            if (body_.kinds[bone] == BoneKind::Eye) eyes = body_.jointOf(bone).y;
        }
        for (const uint32_t piece : small_) {
            const glm::vec3 offset = centreOf(piece) - pivot;
            if (done_.contains(piece) || glm::dot(offset, forward) < 0 ||
                std::abs(glm::dot(offset, across)) > 0.5f * radius_)
                continue;
            if (body_.isCalled(piece, "teeth|tooth")) teeth.add(body_.pieces.bounds[piece]);
            if (body_.pieces.bounds[piece].high.y < eyes && body_.encloses(centreOf(piece)))
                inside.add(body_.pieces.bounds[piece]);
        }
        for (const Box& found : {lips, teeth, inside, tongue}) {
            if (!found.empty()) return found.centre();
        }
        const glm::vec3 chin =
            body_.children[jaw].empty() ? glm::vec3(0) : body_.jointOf(body_.children[jaw].front()) - pivot;
        if (glm::dot(chin, forward) > 0.3f * radius_) return pivot + chin + 0.15f * radius_ * kUp;
        return pivot + radius_ * (forward - 0.3f * kUp);
    }

    void bindJaw(BoneId jaw, Progress& progress) {
        const glm::vec3 pivot = body_.jointOf(jaw);
        const std::optional<Plane>& plane = body_.skin.assembly.mirror().planeOf(body_.skin.skeleton, jaw);
        const glm::vec3 forward = unitOr(glm::cross(plane ? plane->normal : glm::vec3(1, 0, 0), kUp), {0, 0, 1});
        const glm::vec3 mouth = findMouth(jaw, forward);
        const glm::vec3 across = glm::cross(forward, kUp);
        const glm::vec3 toMouth = unitOr(mouth - pivot - across * glm::dot(mouth - pivot, across), forward);
        const glm::vec3 down = glm::cross(toMouth, across);

        const BoneId lower = carrierOfTeeth(true, jaw);
        const BoneId upper = carrierOfTeeth(false, jaw);
        for (const uint32_t piece : small_) {
            if (done_.contains(piece) || glm::distance(centreOf(piece), mouth) > 0.6f * radius_) continue;
            // Teeth part by their height. Both rows may be one piece.
            const Box& bounds = body_.pieces.bounds[piece];
            const bool hasBothRows =
                std::min(bounds.high.y - mouth.y, mouth.y - bounds.low.y) > 0.4f * (bounds.high.y - bounds.low.y);
            for (const VertexId point : body_.pieces.points[piece]) {
                if (Row* row = binding_.rowOf(point))
                    *row = {{(hasBothRows ? body_.positionOf(point) : bounds.centre()).y < mouth.y ? lower : upper, 1}};
            }
            done_.insert(piece);
        }

        std::vector<VertexId> points;
        std::vector<Row> toward;
        std::vector<float> pull;
        for (const auto& [point, row] : std::views::zip(binding_.points, binding_.rows)) {
            if (weightIn(row, skull_) == 0 || done_.contains(body_.pieces.of[point])) continue;
            const glm::vec3 offset = (body_.positionOf(point) - pivot) / radius_;
            const float depth = glm::dot(offset, down);
            const float part = depth > 0 ? glm::smoothstep(-0.1f, 0.4f, glm::dot(offset, forward)) : 0;
            points.push_back(point);
            Row& wanted = toward.emplace_back();
            weightOf(wanted, jaw) = part;
            weightOf(wanted, skull_) = 1 - part;
            // Near the plane nothing is sure, and each lip goes with the skin that it is joined to.
            pull.push_back((0.01f + glm::smoothstep(0.05f, 0.25f, std::abs(depth))) * 150 / (radius_ * radius_));
        }
        const std::vector<Row> parts =
            diffuse(body_.skin, {points, [](VertexId) { return Row{}; }, 0, pull, toward}, progress);
        for (const auto& [point, part] : std::views::zip(points, parts)) {
            Row& row = *binding_.rowOf(point);
            const float taken = weightIn(row, skull_) * glm::smoothstep(0.05f, 0.95f, weightIn(part, jaw));
            weightOf(row, skull_) -= taken;
            weightOf(row, jaw) += taken;
            dropZeros(row);
        }
        jaw_ = jaw;
    }

    void bindSpots() {
        std::vector<BoneId> spots = bound(BoneKind::Face);
        std::vector<glm::vec4> balls;
        for (const BoneId bone : spots) {
            // A joint may lie deep under the skin that it moves.
            const SurfacePoint nearest = body_.tree.closest(body_.jointOf(bone), {}, radius_);
            balls.emplace_back(body_.jointOf(bone), 0.15f * radius_ + (nearest.found() ? 0.5f * nearest.distance : 0));
        }
        for (const auto& [point, row] : std::views::zip(binding_.points, binding_.rows)) {
            if (done_.contains(body_.pieces.of[point])) continue;
            Row taken;
            for (const auto& [bone, ball] : std::views::zip(spots, balls)) {
                const float far = glm::distance(glm::vec3(ball), body_.positionOf(point)) / ball.w;
                // A lower lip's bone must leave the upper lip.
                const bool onJaw = jaw_ != kNone && body_.skin.skeleton.isAncestor(jaw_, bone);
                const float share = 0.35f * std::exp(-far * far / 2) * weightIn(row, onJaw ? jaw_ : skull_);
                if (share > 0.02f) weightOf(taken, bone) = share;
            }
            if (taken.empty()) continue;
            const float there = weightIn(row, skull_) + weightIn(row, jaw_);
            const float part = std::min(sumOf(taken), there);
            for (Influence& share : row)
                share.weight *= share.bone == skull_ || share.bone == jaw_ ? 1 - part / there : 1;
            addScaled(row, taken, part / sumOf(taken));
            dropZeros(row);
        }
    }

    static constexpr glm::vec3 kUp{0, 1, 0};

    const Body& body_;
    BoneId skull_;
    Binding& binding_;
    BoneId jaw_ = kNone;
    float radius_ = 0;
    std::vector<BoneId> bones_;
    std::vector<uint32_t> small_;  // The pieces that may be eyes, teeth or a tongue.
    std::set<uint32_t> done_;
};

}  // namespace

void bindFace(const Body& body, const Limb& head, Binding& binding, Progress& progress) {
    FaceBinder(body, head, binding).bind(progress);
}

}  // namespace sinew
