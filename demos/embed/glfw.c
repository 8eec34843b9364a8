/* A game that embeds the compute module: a kernel grows a triangle in the game's own vertex
 * buffer. Start it in the folder that holds scale.cl, and edit that file while it runs.
 *
 *     embed_glfw [FRAMES]    with FRAMES it stops after that many and prints the vertices
 */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <knead/compute.h>

#include <stdio.h>
#include <stdlib.h>

enum { vertex_count = 3, FRAMES_TO_FILL_THE_WINDOW = 230 };

static const float triangle[vertex_count][3] = {
    {-0.1f, -0.06f, 0}, {0.1f, -0.06f, 0}, {0, 0.1f, 0}};

static const char *const vertex_shader =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "out vec3 tint;\n"
    "void main() {\n"
    "    tint = mix(vec3(0.2), vec3(1), equal(ivec3(gl_VertexID), ivec3(0, 1, 2)));\n"
    "    gl_Position = vec4(position, 1);\n"
    "}\n";

static const char *const fragment_shader = "#version 330 core\n"
                                           "in vec3 tint;\n"
                                           "out vec4 color;\n"
                                           "void main() { color = vec4(tint, 1); }\n";

static GLFWwindow *open_window(void)
{
#if defined(GLFW_PLATFORM) && defined(__linux__)
    /* GLFW 3.4 would try Wayland first, whose library complains on stderr if there is none. */
    if (!getenv("WAYLAND_DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(600, 600, "Knead in a GLFW game", NULL, NULL);
    if (!window) return NULL;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Leaves the shaders, the vertex array and the returned buffer bound. */
static GLuint set_up_triangle(void)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);

    GLuint vao, vbo;
    glGenVertexArrays(1, &vao);
    glBindVertexArray(vao);
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof triangle, triangle, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return vbo;
}

static void print_vertices(void)
{
    float now[vertex_count][3];
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof now, now);
    for (int i = 0; i < vertex_count; i++) printf("%.4f %.4f\n", now[i][0], now[i][1]);
}

int main(int argc, char **argv)
{
    const long frames = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
    GLFWwindow *window = open_window();
    if (!window) {
        const char *why = "";
        glfwGetError(&why);
        fprintf(stderr, "cannot open a window: %s\n", why);
        return 1;
    }
    const GLuint vbo = set_up_triangle();

    /* once, with the game's GL context current */
    kn_context *kn = kn_create(&(kn_desc){.gl_loader = glfwGetProcAddress, .hot_reload = true});
    kn_buffer positions = kn_wrap_buffer(kn, vbo);
    kn_kernel scale = kn_load_kernel(kn, "scale.cl", "scale");
    kn_set_buffer(kn, scale, "position", positions);

    for (long frame = 0; scale.id && frame != frames && !glfwWindowShouldClose(window); frame++) {
        if (frame % FRAMES_TO_FILL_THE_WINDOW == 0)
            glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof triangle, triangle);
        glClear(GL_COLOR_BUFFER_BIT);

        /* each frame */
        kn_begin(kn);
        kn_set_float(kn, scale, "factor", 1.01f);
        kn_run(kn, scale, vertex_count);
        if (kn_end(kn) != KN_OK) puts(kn_last_error(kn));
        glDrawArrays(GL_TRIANGLES, 0, vertex_count);

        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    if (scale.id && frames >= 0) print_vertices();

    kn_destroy(kn); /* releases everything it made */
    glfwTerminate();
    return scale.id ? 0 : 1;
}
