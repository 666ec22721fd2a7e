// Runs the GLSL shaders through EGL, with no window.
#include "gpu/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int lacking(const char *what)
{
    fprintf(stderr, "There is no %s. Run 'scripts/install-packages shaders'.\n", what);
    return EXIT_SKIPPED;
}

#ifdef HAS_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

// Not a power of two, so that records straddle rows.
enum { TEXTURE_WIDTH = 1021, SLOT_BYTES = 16, MOST_SOURCE = 1 << 16 };

static EGLDisplay display;
static GLuint programs[3]; // By draw_kind.

static void read_source(const char *path, char *text)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t length = fread(text, 1, MOST_SOURCE - 1, file);
    assert_true(feof(file));
    fclose(file);
    text[length] = '\0';
}

static void attach_stage(GLuint program, GLenum stage, const char *prelude, const char *path)
{
    char body[MOST_SOURCE], log[4096];
    read_source(path, body);
    const char *parts[] = {"#version 300 es\n", prelude, body};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint is_compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!is_compiled) fail_msg("%s: %s", path, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint program_for(draw_kind kind)
{
    if (programs[kind]) return programs[kind];
    const char *tracer = SOURCE_DIR "/shaders/trace.glsl";
    char query[MOST_SOURCE], log[4096];
    read_source(SOURCE_DIR "/shaders/query.glsl", query);
    GLuint program = glCreateProgram();
    attach_stage(program, GL_VERTEX_SHADER, "#define RPB_VERTEX_STAGE\n", tracer);
    attach_stage(program, GL_FRAGMENT_SHADER, query,
                 kind == DRAW_RAYS ? SOURCE_DIR "/tests/gpu/rays.glsl" : tracer);
    glLinkProgram(program);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked) fail_msg("%s", log);
    return programs[kind] = program;
}

static GLuint bind_slots(GLuint program, const char *name, GLint unit, const void *slots,
                         size_t bytes)
{
    size_t count = bytes / SLOT_BYTES, width = count < TEXTURE_WIDTH ? count : TEXTURE_WIDTH;
    size_t height = (count + TEXTURE_WIDTH - 1) / TEXTURE_WIDTH;
    void *padded = test_calloc(width * height, SLOT_BYTES);
    memcpy(padded, slots, bytes);

    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                 GL_FLOAT, padded);
    glUniform1i(glGetUniformLocation(program, name), unit);
    test_free(padded);
    return texture;
}

static void read_output(const draw_call *call, uint8_t *output)
{
    GLsizei width = (GLsizei)call->width, height = (GLsizei)call->height;
    if (call->kind == DRAW_RAYS) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, output);
        return;
    }
    bool is_float = call->kind == DRAW_PASS;
    size_t row_bytes = (size_t)call->width * (is_float ? SLOT_BYTES : 4);
    for (GLint row = height - 1; row >= 0; row--, output += row_bytes)
        glReadPixels(0, row, width, 1, GL_RGBA, is_float ? GL_FLOAT : GL_UNSIGNED_BYTE, output);
}

static void draw(const draw_call *call, void *output)
{
    GLuint program = program_for(call->kind), target, framebuffer;
    glUseProgram(program);
    const GLuint textures[] = {bind_slots(program, "u_scene", 0, call->scene, call->scene_bytes),
                               bind_slots(program, "u_frame", 1, call->input, call->input_bytes)};
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, call->kind == DRAW_PICTURE ? GL_RGBA8 : GL_RGBA32F,
                          (GLsizei)call->width, (GLsizei)call->height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);

    glViewport(0, 0, (GLsizei)call->width, (GLsizei)call->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    read_output(call, output);

    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &target);
    glDeleteTextures(COUNT_OF(textures), textures);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void close_display(void)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

int open_glsl(backend *opened)
{
    // The software renderer, unless the caller has set this to 0.
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL)) return lacking("EGL display");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return lacking("OpenGL ES 3 context");
    printf("GLSL on %s\n", (const char *)glGetString(GL_RENDERER));
    *opened = (backend){draw, close_display, true};
    return 0;
}

#else

int open_glsl(backend *opened)
{
    (void)opened;
    return lacking("EGL in this build");
}

#endif
