#include "state.h"

#include <cglm/cglm.h>
#include <string.h>

typedef struct axes {
    vec3 right, up, back;
} axes;

static axes camera_axes(const kn_camera *camera)
{
    const float sy = sinf(camera->yaw), cy = cosf(camera->yaw);
    const float sp = sinf(camera->pitch), cp = cosf(camera->pitch);
    return (axes){{cy, 0, -sy}, {-sy * sp, cp, -cy * sp}, {sy * cp, sp, cy * cp}};
}

/* Half the frame's width and height, one unit in front of the eye. */
static void half_extent(const kn_camera *camera, uint32_t width, uint32_t height, vec2 half)
{
    const float per_pixel = tanf(camera->fov / 2) / (float)(width < height ? width : height);
    half[0] = per_pixel * (float)width;
    half[1] = per_pixel * (float)height;
}

kn_camera kn_frame_bounds(const float min[3], const float max[3])
{
    kn_camera camera = {.yaw = 0.6f, .pitch = 0.35f, .fov = 0.65f};
    vec3 half;
    for (int i = 0; i < 3; i++) {
        const bool finite = isfinite(min[i]) && isfinite(max[i]);
        camera.target[i] = finite ? min[i] / 2 + max[i] / 2 : 0;
        half[i] = finite ? fabsf(max[i] / 2 - min[i] / 2) : 1;
    }
    camera.radius = hypotf(hypotf(half[0], half[1]), half[2]);
    if (camera.radius == 0) camera.radius = 1;

    /* Something flat is seen better from higher up. */
    if (half[1] < 0.1f * camera.radius) camera.pitch = 0.65f;
    camera.distance = camera.radius / sinf(camera.fov / 2);
    return camera;
}

void kn_orbit(kn_camera *camera, const kn_input *input)
{
    vec2 half;
    half_extent(camera, input->width, input->height, half);
    const float across = 2 * half[0] * input->mouse_motion[0];
    const float upward = 2 * half[1] * input->mouse_motion[1];
    if (input->left) {
        const float turn = GLM_PIf / camera->fov;
        camera->yaw -= turn * across;
        camera->pitch = glm_clamp(camera->pitch - turn * upward, -GLM_PI_2f, GLM_PI_2f);
    } else if (input->right || input->middle) {
        axes to = camera_axes(camera);
        glm_vec3_muladds(to.right, -across * camera->distance, camera->target);
        glm_vec3_muladds(to.up, -upward * camera->distance, camera->target);
    }
    if (input->scroll != 0)
        camera->distance = glm_clamp(camera->distance * powf(0.88f, input->scroll),
                                     0.01f * camera->radius, 1000 * camera->radius);
}

static void find_eye(const kn_camera *camera, const axes *to, float eye[3])
{
    for (int i = 0; i < 3; i++) eye[i] = camera->target[i] + to->back[i] * camera->distance;
}

void kn_mouse_ray(const kn_camera *camera, const kn_input *input, float origin[3],
                  float direction[3])
{
    axes to = camera_axes(camera);
    vec2 half;
    half_extent(camera, input->width, input->height, half);
    find_eye(camera, &to, origin);
    glm_vec3_negate_to(to.back, direction);
    glm_vec3_muladds(to.right, (2 * input->mouse[0] - 1) * half[0], direction);
    glm_vec3_muladds(to.up, (2 * input->mouse[1] - 1) * half[1], direction);
    glm_vec3_normalize(direction);
}

kn_lens kn_camera_lens(const kn_camera *camera, uint32_t width, uint32_t height)
{
    axes to = camera_axes(camera);
    vec3 eye;
    find_eye(camera, &to, eye);
    mat4 view = GLM_MAT4_IDENTITY_INIT;
    glm_vec3_copy(to.right, view[0]);
    glm_vec3_copy(to.up, view[1]);
    glm_vec3_copy(to.back, view[2]);
    glm_vec3_copy(eye, view[3]);
    glm_inv_tr(view);

    /* Kernels move things far outside the bounds that were framed. */
    const float nearest = 0.02f * camera->distance;
    const float farthest = camera->distance + 1000 * camera->radius;
    vec2 half;
    half_extent(camera, width, height, half);
    mat4 projection;
    glm_perspective(2 * atanf(half[1]), half[0] / half[1], nearest, farthest, projection);

    kn_lens lens;
    memcpy(lens.view, view, sizeof lens.view);
    memcpy(lens.projection, projection, sizeof lens.projection);
    return lens;
}
