/* A kernel adds light to a shared canvas, which GL then reads in place as a buffer texture. */
#include "pass.h"

#include "src/kit/call.h"

#include <cglm/cglm.h>
#include <string.h>

/* As in knead/splat.cl. */
enum { CHANNEL_BITS = 21, STEPS = 1024 };

typedef struct splat_view {
    float columns[16];
    int32_t size[2];
    float scale, brightness;
    uint32_t hides, unused[3];
} splat_view;

/* A context's. */
typedef struct canvas {
    kn_buffer sums, depths;
    size_t pixels;
} canvas;

static char canvas_key;

static canvas *open_canvas(kn_context *kn, size_t pixels)
{
    canvas *self = kn_layer_state(kn, &canvas_key, sizeof *self, kn_free);
    if (!self || self->pixels == pixels) return self;
    kn_destroy_buffer(kn, self->sums);
    kn_destroy_buffer(kn, self->depths);
    kn_buffer_desc desc = {pixels * sizeof(uint64_t), .shared = true, .fetch = KN_WHEN_TOLD,
                           .label = "the splats' canvas"};
    self->sums = kn_create_buffer(kn, &desc);
    desc.size = pixels * sizeof(float);
    desc.label = "the meshes' depth";
    self->depths = kn_create_buffer(kn, &desc);
    self->pixels = self->sums.id && self->depths.id ? pixels : 0;
    return self->pixels ? self : NULL;
}

static splat_view make_view(const kn_engine *engine, float brightness)
{
    const GLsizei width = engine->targets.width, height = engine->targets.height;
    const kn_lens lens =
        kn_camera_lens(&engine->drawing.camera, engine->input.width, engine->input.height);
    mat4 view, projection, to_pixels = GLM_MAT4_IDENTITY_INIT;
    memcpy(view, lens.view, sizeof view);
    memcpy(projection, lens.projection, sizeof projection);
    glm_scale(to_pixels, (vec3){(float)width / 2, (float)height / 2, 0.5f});
    glm_translate(to_pixels, GLM_VEC3_ONE);
    glm_mat4_mul(to_pixels, projection, to_pixels);
    glm_mat4_mul(to_pixels, view, to_pixels);

    splat_view made = {.size = {width, height},
                       .scale = projection[1][1] * (float)height / 2,
                       .brightness = brightness > 0 ? brightness : 1,
                       .hides = engine->drawing.has_solids};
    memcpy(made.columns, to_pixels, sizeof made.columns);
    return made;
}

/* These two choose the source's kernel, and return its count. */
static size_t choose_for_points(kn_call *call, const kn_engine *engine, kn_splats splats)
{
    const size_t count = splats.positions.count;
    if (splats.colors.buffer.id && splats.colors.count < count)
        call->status =
            kn_fail(call->kn, KN_ERROR_USAGE, "kn_draw_splats: %zu positions, but %zu colors",
                    count, splats.colors.count);
    else if (splats.colors.buffer.id)
        kn_keep_status(
            call, kn_check_view(call->kn, &splats.colors, sizeof(vec3), "kn_draw_splats: colors"));
    kn_keep_status(call, kn_check_view(call->kn, &splats.positions, sizeof(vec3),
                                       "kn_draw_splats: positions"));
    const float diameter = kn_point_diameter(engine, count);
    kn_choose_kernel(call, "particles/splats", "splat_points");
    kn_pass_view(call, "positions", splats.positions);
    kn_pass_view(call, "colors", splats.colors);
    kn_pass_bytes(call, "diameter", &diameter, sizeof diameter);
    return count;
}

static size_t choose_for_particles(kn_call *call, kn_particles particles)
{
    kn_particles_info info = {0};
    kn_keep_status(call, kn_get_particles_info(call->kn, particles, &info));
    kn_choose_kernel(call, "particles/splats", "splat_particles");
    kn_pass_buffer(call, "instances", info.instances);
    return info.capacity;
}

static bool saturates(const kn_call *call)
{
    kn_kernel_info info = {0};
    kn_arg_info arg;
    if (!call->status) kn_get_kernel_info(call->kn, call->kernel, &info);
    for (size_t i = 0; i < info.arg_count && !kn_get_arg_info(call->kn, call->kernel, i, &arg); i++)
        if (strcmp(arg.name, "kn_overflows") == 0) return true;
    return false;
}

static void launch_and_clamp(kn_call *call, const canvas *self, size_t count)
{
    const uint32_t zero = 0;
    const kn_buffer overflows =
        kn_scratch(call, "the splats' overflows", (1 + 3 * self->pixels) * sizeof zero);
    if (!call->status)
        call->status = kn_fill(call->kn, overflows, 0, sizeof zero, &zero, sizeof zero);
    kn_pass_buffer(call, "kn_overflows", overflows);
    kn_launch_items(call, count);
    kn_choose_kernel(call, "particles/splats", "clamp_light");
    kn_pass_buffer(call, "canvas", self->sums);
    kn_pass_buffer(call, "overflows", overflows);
    kn_launch_items(call, self->pixels);
}

static kn_status splat(const kn_engine *engine, kn_context *kn, const canvas *self,
                       kn_splats splats)
{
    const splat_view view = make_view(engine, splats.brightness);
    const kn_status status = kn_begin(kn);
    if (status != KN_OK) return status;
    kn_call call = kn_start_call(kn, "kn_draw_splats");
    call.kernel = splats.kernel;
    if (splats.positions.buffer.id) splats.count = choose_for_points(&call, engine, splats);
    if (splats.particles.id) splats.count = choose_for_particles(&call, splats.particles);
    kn_fill(kn, self->sums, 0, self->pixels * sizeof(uint64_t), &(uint32_t){0}, sizeof(uint32_t));
    kn_pass_buffer(&call, "kn_canvas", self->sums);
    kn_pass_buffer(&call, "kn_depth", self->depths);
    kn_pass_bytes(&call, "kn_view", &view, sizeof view);
    if (saturates(&call))
        launch_and_clamp(&call, self, splats.count);
    else
        kn_launch_items(&call, splats.count);
    return kn_end(kn);
}

static void share_depth(kn_engine *engine, kn_context *kn, const canvas *self)
{
    const GladGLContext *gl = &engine->gl;
    kn_resolve_depth(engine);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, kn_gl_buffer(kn, self->depths));
    gl->PixelStorei(GL_PACK_ALIGNMENT, 4);
    gl->ReadPixels(0, 0, engine->targets.width, engine->targets.height, GL_DEPTH_COMPONENT,
                   GL_FLOAT, NULL);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    kn_touch(kn, self->depths);
}

kn_status kn_draw_splats_sized(kn_engine *engine, kn_context *kn, const kn_splats *given,
                               size_t splats_size)
{
    kn_splats splats;
    kn_copy_struct(&splats, sizeof splats, given, splats_size);
    if (!engine || !!splats.positions.buffer.id + !!splats.particles.id + !!splats.kernel.id != 1)
        return kn_fail(
            kn, KN_ERROR_USAGE,
            "kn_draw_splats needs an engine, and one of positions, particles and kernel");
    kn_settle_canvas(engine);
    canvas *self = open_canvas(kn, (size_t)engine->targets.width * (size_t)engine->targets.height);
    if (!self) return kn_last_status(kn);
    if (engine->drawing.has_solids) share_depth(engine, kn, self);
    const kn_status status = splat(engine, kn, self, splats);
    if (status == KN_OK) kn_take_canvas(engine, kn_gl_buffer(kn, self->sums));
    return status;
}

kn_status kn_sum_splats(kn_context *kn, double light[3])
{
    const canvas *self = kn_attached(kn, &canvas_key);
    if (!light) return kn_fail(kn, KN_ERROR_USAGE, "kn_sum_splats: light is null");
    if (!self || !self->pixels)
        return kn_fail(kn, KN_ERROR_STATE, "kn_sum_splats: nothing has been splatted");
    const kn_status status = kn_begin(kn);
    if (status != KN_OK) return status;
    const uint64_t *sums = kn_map(kn, self->sums, 0, self->pixels * sizeof *sums, KN_READ_ONLY);
    for (int channel = 0; sums && channel < 3; channel++) {
        uint64_t steps = 0;
        for (size_t i = 0; i < self->pixels; i++)
            steps += sums[i] >> CHANNEL_BITS * channel & ((1U << CHANNEL_BITS) - 1);
        light[channel] = (double)steps / STEPS;
    }
    if (sums) kn_unmap(kn, self->sums);
    return kn_end(kn);
}
