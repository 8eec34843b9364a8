// A C++ game on SDL2 and GLEW. Its geometry shares one large vertex buffer, and a kernel bends the
// grass in one range of that. An effect blows petals over it. Both come from the game's archive.
//
//     embed_grass [FRAMES [PICTURE.bmp]]     with FRAMES it stops, and says what changed
#include <GL/glew.h>
#include <SDL.h>
#include <knead/draw.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "archive.hpp"

namespace
{

constexpr int width = 960, height = 540, corners = 7;
constexpr size_t blade_count = 30000;

struct blade {
    float x, z, height, shade, lean_x, lean_z, speed_x, speed_z;
};

// The buffer, in floats: a blade's outline and the game's other meshes, the blades, then more.
constexpr size_t first_blade = 1 << 18, blade_floats = blade_count * sizeof(blade) / sizeof(float);
constexpr size_t buffer_floats = 2 * first_blade + blade_floats;

// The camera of grass.vert.
constexpr float view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.7f, 0, 1};
constexpr float projection[16] = {0.9f, 0, 0, 0, 0, 1.6f, 0, 0, 0, 0.62f, 1, 1, 0, 0, -0.2f, 0};

std::vector<float> make_geometry()
{
    std::vector<float> all = {-1,   0,     1,     0,    -0.9f, 0.4f, 0.9f,
                              0.4f, -0.6f, 0.75f, 0.6f, 0.75f, 0,    1};
    all.resize(first_blade, 1);
    std::minstd_rand dice;
    std::uniform_real_distribution<float> roll;
    for (size_t i = 0; i < blade_count; i++) {
        const float z = 0.9f + 30 * std::pow(static_cast<float>(i) / blade_count, 1.5f);
        all.insert(all.end(), {(2 * roll(dice) - 1) * (1.15f * z + 0.5f), z,
                               0.55f + 0.4f * roll(dice), roll(dice), 0, 0, 0, 0});
    }
    all.resize(buffer_floats, 2);
    return all;
}

void attach_shader(GLuint program, GLenum stage, std::string_view path)
{
    const char *source = archive.at(path).data();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

void point_attribute(GLuint location, GLint lanes, size_t first_float, GLsizei stride)
{
    glVertexAttribPointer(location, lanes, GL_FLOAT, GL_FALSE, stride,
                          reinterpret_cast<const void *>(first_float * sizeof(float)));
    glVertexAttribDivisor(location, stride != 0);
    glEnableVertexAttribArray(location);
}

// Leaves the shaders, the vertex array and the returned buffer bound.
GLuint set_up_field(const std::vector<float> &geometry)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "shaders/grass.vert");
    attach_shader(program, GL_FRAGMENT_SHADER, "shaders/grass.frag");
    glLinkProgram(program);
    glUseProgram(program);

    GLuint vao, vbo;
    glGenVertexArrays(1, &vao);
    glBindVertexArray(vao);
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, buffer_floats * sizeof(float), geometry.data(), GL_DYNAMIC_DRAW);
    point_attribute(0, 2, 0, 0);
    point_attribute(1, 4, first_blade, sizeof(blade));
    point_attribute(2, 2, first_blade + 4, sizeof(blade));
    glEnable(GL_DEPTH_TEST);
    return vbo;
}

void draw_field()
{
    glClearColor(0.66f, 0.79f, 0.88f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST); // the soil
    glScissor(0, 0, width, height * 3 / 4);
    glClearColor(0.04f, 0.13f, 0.05f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, corners, blade_count);
}

int64_t read_from_archive(void *, const char *path, char *text, size_t capacity)
{
    const auto found = archive.find(path);
    if (found == archive.end()) return -1;
    found->second.copy(text, capacity);
    return static_cast<int64_t>(found->second.size());
}

void report_changes(const std::vector<float> &before)
{
    std::vector<float> after(buffer_floats);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, buffer_floats * sizeof(float), after.data());
    size_t bent = 0, others = 0;
    for (size_t i = 0; i < buffer_floats; i++) {
        const size_t within = i - first_blade, field = within < blade_floats ? within % 8 : 0;
        bent += field == 4 && after[i] != 0;
        others += field < 4 && after[i] != before[i];
    }
    std::printf("%zu blades bent, and %zu other numbers changed\n", bent, others);
}

// Nothing else has so much more red than green.
void report_petals()
{
    std::vector<std::array<uint8_t, 4>> pixels(size_t{width} * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const auto is_pink = [](const auto &pixel) { return pixel[0] > pixel[1] + 40; };
    std::printf("%td pixels of petals\n", std::count_if(pixels.begin(), pixels.end(), is_pink));
}

void save_picture(const char *path)
{
    std::vector<uint32_t> pixels(size_t{width} * height);
    for (int row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &pixels[static_cast<size_t>(row) * width]);
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormatFrom(pixels.data(), width, height, 32,
                                                              4 * width, SDL_PIXELFORMAT_RGBA32);
    if (SDL_SaveBMP(picture, path) != 0) std::fprintf(stderr, "%s\n", SDL_GetError());
    SDL_FreeSurface(picture);
}

SDL_Window *open_window()
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return nullptr;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("Knead in an SDL game", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, width, height, SDL_WINDOW_OPENGL);
    return window && SDL_GL_CreateContext(window) && glewInit() == GLEW_OK ? window : nullptr;
}

} // namespace

int main(int argc, char **argv)
{
    const long frames = argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1;
    SDL_Window *window = open_window();
    if (!window) {
        std::fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
        return 1;
    }
    const std::vector<float> geometry = make_geometry();

    kn_desc desc{};
    desc.gl_loader = KN_GL_LOADER(SDL_GL_GetProcAddress);
    desc.read_file = read_from_archive;
    desc.fetch = KN_WHEN_TOLD; // the game never writes the blades again
    desc.no_cache = true;
    kn_context *kn = kn_create(&desc);

    kn_range_desc range{};
    range.gl_buffer = set_up_field(geometry);
    range.offset = first_blade * sizeof(float);
    range.size = blade_count * sizeof(blade);
    const kn_kernel bend = kn_load_kernel(kn, "kernels/grass.cl", "bend");
    kn_set_buffer(kn, bend, "blades", kn_wrap_range(kn, &range));
    kn_set_float(kn, bend, "dt", 1.0f / 60);

    kn_particles_desc pool_desc{};
    pool_desc.capacity = 2048;
    pool_desc.prewarm = 6;
    const kn_particles pool = kn_create_particles(kn, &pool_desc);
    kn_play(kn, kn_load_effect(kn, pool, "effects/petals.json"), nullptr);
    const kn_particles_update update{1.0 / 60, true, {0, 1.7f, 0}};
    kn_draw_desc camera{};
    camera.view = view;
    camera.projection = projection;

    // Without OpenCL the log says why, these calls do nothing, and the grass stands still.
    for (long frame = 0; frame != frames && !SDL_QuitRequested(); frame++) {
        kn_begin(kn);
        kn_set_float(kn, bend, "time", static_cast<float>(frame) / 60);
        kn_run(kn, bend, blade_count);
        kn_update_particles(kn, pool, &update);
        kn_end(kn);
        draw_field();
        kn_draw_effects(kn, pool, &camera);
        if (frame + 1 == frames) report_petals();
        if (argc > 2 && frame + 1 == frames) save_picture(argv[2]);
        SDL_GL_SwapWindow(window);
    }
    if (frames >= 0) report_changes(geometry);
    kn_destroy(kn);
    SDL_Quit();
    return 0;
}
