#include "render/gl.h"

#include <QFile>
#include <QOpenGLContext>
#include <QOpenGLVersionFunctionsFactory>
#include <utility>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

QByteArray sourceOf(const QStringList& files) {
    QByteArray source = "#version 330 core\n";
    for (const QString& name : files) {
        QFile file(":/shaders/" + name);
        if (file.open(QIODevice::ReadOnly)) source += file.readAll();
    }
    return source;
}

}  // namespace

Gl& currentGl() {
    Gl* gl = QOpenGLVersionFunctionsFactory::get<Gl>(QOpenGLContext::currentContext());
    if (gl == nullptr || !gl->initializeOpenGLFunctions()) throw Error("OpenGL 3.3 is not available");
    return *gl;
}

int limitOf(Gl& gl, GLenum name) {
    GLint value = 0;
    gl.glGetIntegerv(name, &value);
    return value;
}

void Buffer::allocate(size_t bytes, const void* data) {
    gl_.glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    gl_.glBufferData(GL_COPY_WRITE_BUFFER, GLsizeiptr(bytes), data, GL_DYNAMIC_DRAW);
}

void Table::allocate(size_t texels) {
    if (texels == texels_) return;
    const size_t width = std::min(texels, kWidth);
    const size_t height = (texels + kWidth - 1) / kWidth;
    if (const int most = limitOf(gl_, GL_MAX_TEXTURE_SIZE); std::cmp_greater(std::max(width, height), most)) {
        throw Error(phrase("its weights need a texture of %1 by %2, and the graphics driver's largest is %3",
                           std::to_string(width), std::to_string(height), std::to_string(most)));
    }
    texels_ = texels;
    gl_.glBindTexture(GL_TEXTURE_2D, id_);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        gl_.glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    gl_.glTexImage2D(GL_TEXTURE_2D, 0, texel_.stored, GLsizei(width), GLsizei(height), 0, texel_.channels, texel_.type,
                     nullptr);
}

void Table::writeBytes(size_t firstTexel, std::span<const std::byte> bytes) {
    gl_.glBindTexture(GL_TEXTURE_2D, id_);
    for (size_t at = firstTexel; !bytes.empty();) {
        const size_t count = std::min(bytes.size() / texel_.bytes, kWidth - at % kWidth);
        gl_.glTexSubImage2D(GL_TEXTURE_2D, 0, GLint(at % kWidth), GLint(at / kWidth), GLsizei(count), 1,
                            texel_.channels, texel_.type, bytes.data());
        bytes = bytes.subspan(count * texel_.bytes);
        at += count;
    }
}

void Table::bind(int unit) const {
    gl_.glActiveTexture(GL_TEXTURE0 + unit);
    gl_.glBindTexture(GL_TEXTURE_2D, id_);
}

void VertexArray::attribute(GLuint location, const Buffer& buffer, int size, GLenum type, size_t stride,
                            size_t offset) const {
    bind();
    gl_.glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    gl_.glEnableVertexAttribArray(location);
    if (type == GL_UNSIGNED_INT) {
        gl_.glVertexAttribIPointer(location, size, type, GLsizei(stride), bufferOffset(offset));
    } else {
        gl_.glVertexAttribPointer(location, size, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, GLsizei(stride),
                                  bufferOffset(offset));
    }
}

Program::Program(Gl& gl, const QStringList& vertexFiles, const QStringList& fragmentFiles, const char* captured)
    : gl_(gl) {
    const bool compiled = program_.addShaderFromSourceCode(QOpenGLShader::Vertex, sourceOf(vertexFiles)) &&
                          program_.addShaderFromSourceCode(QOpenGLShader::Fragment, sourceOf(fragmentFiles));
    if (captured != nullptr)
        gl_.glTransformFeedbackVaryings(program_.programId(), 1, &captured, GL_INTERLEAVED_ATTRIBS);
    if (!compiled || !program_.link())
        throw Error("the graphics driver rejected a shader: " + program_.log().toStdString());
}

void Program::set(const char* name, const glm::mat4& value) {
    gl_.glUniformMatrix4fv(program_.uniformLocation(name), 1, GL_FALSE, &value[0].x);
}

void Program::set(const char* name, std::span<const glm::vec3> values) {
    gl_.glUniform3fv(program_.uniformLocation(name), GLsizei(values.size()), &values[0].x);
}

}  // namespace sinew
