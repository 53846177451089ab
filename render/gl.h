#pragma once

#include <QOpenGLFunctions_3_3_Core>
#include <QOpenGLShaderProgram>
#include <glm/mat4x4.hpp>
#include <memory>
#include <span>

namespace sinew {

/// Everything in render/ is made, used and destroyed with one context current.
using Gl = QOpenGLFunctions_3_3_Core;

/// Throws Error if the current context is older than OpenGL 3.3.
Gl& currentGl();
/// The value of one such as GL_MAX_TEXTURE_SIZE.
int limitOf(Gl& gl, GLenum name);

class Buffer {
public:
    explicit Buffer(Gl& gl) : gl_(gl) { gl_.glGenBuffers(1, &id_); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { gl_.glDeleteBuffers(1, &id_); }

    GLuint id() const { return id_; }
    /// Into fresh storage, as writing to a buffer that a frame still reads makes some drivers wait for that frame.
    template <typename Values>
    void assign(const Values& values) {
        allocate(values.size() * sizeof(values[0]), values.data());
    }

private:
    void allocate(size_t bytes, const void* data);

    Gl& gl_;
    GLuint id_ = 0;
};

/// An array that shaders read by index, through fetch() of skin.glsl. It is folded into a 2D texture, since a driver
/// may cap a buffer texture at 65,536 texels.
class Table {
public:
    struct Texel {
        GLint stored;
        GLenum channels;
        GLenum type;
        size_t bytes;
    };
    static constexpr Texel kTwoIntegers{GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8};
    static constexpr Texel kFourFloats{GL_RGBA32F, GL_RGBA, GL_FLOAT, 16};
    static constexpr Texel kFourFractions{GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8};
    static constexpr size_t kWidth = 4096;

    Table(Gl& gl, Texel texel) : gl_(gl), texel_(texel) { gl_.glGenTextures(1, &id_); }
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    ~Table() { gl_.glDeleteTextures(1, &id_); }

    /// Throws Error if the driver has no texture that large.
    void allocate(size_t texels);
    void write(size_t firstTexel, const auto& values) { writeBytes(firstTexel, std::as_bytes(std::span(values))); }
    void assign(const auto& values) {
        allocate(std::span(values).size_bytes() / texel_.bytes);
        write(0, values);
    }
    void bind(int unit) const;

private:
    void writeBytes(size_t firstTexel, std::span<const std::byte> bytes);

    Gl& gl_;
    Texel texel_;
    GLuint id_ = 0;
    size_t texels_ = 0;
};

class VertexArray {
public:
    explicit VertexArray(Gl& gl) : gl_(gl) { gl_.glGenVertexArrays(1, &id_); }
    VertexArray(const VertexArray&) = delete;
    VertexArray& operator=(const VertexArray&) = delete;
    ~VertexArray() { gl_.glDeleteVertexArrays(1, &id_); }

    void bind() const { gl_.glBindVertexArray(id_); }
    /// GL_UNSIGNED_INT arrives as an integer, and all else as floats.
    void attribute(GLuint location, const Buffer& buffer, int size, GLenum type, size_t stride, size_t offset) const;

private:
    Gl& gl_;
    GLuint id_ = 0;
};

/// OpenGL takes offsets into buffers as pointers.
inline const void* bufferOffset(size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

class Program {
public:
    /// Each stage is the named files of render/shaders, end to end. Throws Error if the driver rejects it.
    /// `captured` names a vertex output for transform feedback.
    Program(Gl& gl, const QStringList& vertexFiles, const QStringList& fragmentFiles, const char* captured = nullptr);

    void use() { program_.bind(); }
    void set(const char* name, int value) { program_.setUniformValue(name, value); }
    void set(const char* name, bool value) { set(name, int(value)); }
    void set(const char* name, float value) { program_.setUniformValue(name, value); }
    void set(const char* name, glm::vec2 value) { program_.setUniformValue(name, value.x, value.y); }
    void set(const char* name, glm::vec3 value) { program_.setUniformValue(name, value.x, value.y, value.z); }
    void set(const char* name, glm::vec4 value) { program_.setUniformValue(name, value.x, value.y, value.z, value.w); }
    void set(const char* name, const glm::mat4& value);
    void set(const char* name, std::span<const glm::vec3> values);

private:
    Gl& gl_;
    QOpenGLShaderProgram program_;
};

}  // namespace sinew
