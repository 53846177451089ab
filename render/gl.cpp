#include "render/gl.h"

#include <QFile>
#include <QOpenGLContext>
#include <QOpenGLVersionFunctionsFactory>

#include "core/base/error.h"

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

void Buffer::allocate(size_t bytes, const void* data) {
    gl_.glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    gl_.glBufferData(GL_COPY_WRITE_BUFFER, GLsizeiptr(bytes), data, GL_DYNAMIC_DRAW);
}

void Buffer::write(size_t offsetBytes, size_t bytes, const void* data) {
    gl_.glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    gl_.glBufferSubData(GL_COPY_WRITE_BUFFER, GLintptr(offsetBytes), GLsizeiptr(bytes), data);
}

void TextureBuffer::bind(int unit) const {
    gl_.glActiveTexture(GL_TEXTURE0 + unit);
    gl_.glBindTexture(GL_TEXTURE_BUFFER, texture_);
    gl_.glTexBuffer(GL_TEXTURE_BUFFER, format_, id());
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
