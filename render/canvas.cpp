#include "render/canvas.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {

Canvas::Canvas(Gl& gl, glm::ivec2 size, int samples) : gl_(gl), size_(size), samples_(samples) {
    if (std::max(size.x, size.y) > std::min(limitOf(gl, GL_MAX_TEXTURE_SIZE), limitOf(gl, GL_MAX_RENDERBUFFER_SIZE)))
        throw Error(phrase("the view is larger than the graphics driver allows"));
    gl_.glGenTextures(2, textures_.data());
    gl_.glGenRenderbuffers(2, sampled_.data());
    gl_.glGenFramebuffers(2, framebuffers_.data());
    for (const size_t part : {0, 1}) {
        const bool depth = part == 1;
        const GLenum format = depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
        const GLenum attachment = depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
        gl_.glBindTexture(GL_TEXTURE_2D, textures_[part]);
        gl_.glTexImage2D(GL_TEXTURE_2D, 0, GLint(format), size.x, size.y, 0, depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                         depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, nullptr);
        gl_.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[0]);
        gl_.glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, textures_[part], 0);
        if (samples == 0) continue;
        gl_.glBindRenderbuffer(GL_RENDERBUFFER, sampled_[part]);
        gl_.glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
        gl_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[1]);
        gl_.glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, sampled_[part]);
    }
}

bool Canvas::isComplete() const {
    return std::ranges::all_of(std::span(framebuffers_).first(samples_ > 0 ? 2 : 1), [&](GLuint framebuffer) {
        gl_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        return gl_.glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    });
}

Canvas::~Canvas() {
    gl_.glDeleteFramebuffers(2, framebuffers_.data());
    gl_.glDeleteRenderbuffers(2, sampled_.data());
    gl_.glDeleteTextures(2, textures_.data());
}

void Canvas::beginDrawing() {
    gl_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[samples_ > 0 ? 1 : 0]);
    gl_.glViewport(0, 0, size_.x, size_.y);
}

void Canvas::blit(GLuint from, GLuint to, GLbitfield parts) {
    gl_.glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl_.glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, parts, GL_NEAREST);
    gl_.glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void Canvas::endDrawing() {
    if (samples_ > 0) blit(framebuffers_[1], framebuffers_[0], GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Canvas::copyTo(GLuint framebuffer) { blit(framebuffers_[0], framebuffer, GL_COLOR_BUFFER_BIT); }

void Canvas::bindDepth(int unit) {
    gl_.glActiveTexture(GL_TEXTURE0 + unit);
    gl_.glBindTexture(GL_TEXTURE_2D, textures_[1]);
}

}  // namespace sinew
