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

class Buffer {
public:
    explicit Buffer(Gl& gl) : gl_(gl) { gl_.glGenBuffers(1, &id_); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { gl_.glDeleteBuffers(1, &id_); }

    GLuint id() const { return id_; }
    void allocate(size_t bytes, const void* data = nullptr);
    void write(size_t offsetBytes, size_t bytes, const void* data);

    template <typename Values>
    void assign(const Values& values) {
        allocate(values.size() * sizeof(values[0]), values.data());
    }
    /// `first` counts in elements.
    template <typename Values>
    void write(size_t first, const Values& values) {
        write(first * sizeof(values[0]), values.size() * sizeof(values[0]), values.data());
    }

protected:
    Gl& gl_;

private:
    GLuint id_ = 0;
};

/// A buffer that shaders read by index, so that its size is not capped as uniforms and attributes are.
class TextureBuffer : public Buffer {
public:
    TextureBuffer(Gl& gl, GLenum format) : Buffer(gl), format_(format) { gl_.glGenTextures(1, &texture_); }
    TextureBuffer(const TextureBuffer&) = delete;
    TextureBuffer& operator=(const TextureBuffer&) = delete;
    ~TextureBuffer() { gl_.glDeleteTextures(1, &texture_); }

    void bind(int unit) const;

private:
    GLenum format_;
    GLuint texture_ = 0;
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
