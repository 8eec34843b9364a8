#include "mesh.h"

void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) test_die("out of memory");
    return memory;
}

mesh new_mesh(size_t vertex_count, size_t triangle_count)
{
    return (mesh){zeros(vertex_count, sizeof(float[3])), zeros(vertex_count, sizeof(float[3])),
                  counting(3 * triangle_count + 1, 0), .vertex_count = vertex_count,
                  .triangle_count = triangle_count};
}

kn_buffer buffer_of(const void *data, size_t count, size_t size)
{
    return make_buffer((kn_buffer_desc){(count ? count : 1) * size, .data = data});
}

void plant(mesh *shape)
{
    memcpy(shape->before, shape->now, shape->vertex_count * sizeof *shape->now);
    shape->positions = buffer_of(shape->now, shape->vertex_count, sizeof *shape->now);
    const size_t corners = 3 * shape->triangle_count;
    shape->tree =
        kn_create_tree(kn, &(kn_tree_desc){{shape->positions, .count = shape->vertex_count},
                                           buffer_of(shape->indices, corners, sizeof(uint32_t)),
                                           .index_count = corners});
    assert_made(shape->tree);
}

void free_mesh(const mesh *shape)
{
    free(shape->now);
    free(shape->before);
    free(shape->indices);
}

mesh new_ball(uint32_t rings)
{
    const uint32_t around = 2 * rings, pole = rings * around;
    const mesh ball = new_mesh(pole + 2, 2 * pole);
    for (uint32_t i = 0; i < pole; i++) {
        const uint32_t ring = i / around, next = ring * around + (i + 1) % around;
        const double down = M_PI * (ring + 1) / (rings + 1), turn = M_PI * (i % around) / rings;
        const double radius = 1 + 0.1 * sin(3 * turn) * sin(4 * down);
        ball.now[i][0] = (float)(radius * sin(down) * cos(turn));
        ball.now[i][1] = (float)(radius * cos(down));
        ball.now[i][2] = (float)(radius * sin(down) * sin(turn));
        const uint32_t two[] = {i,    next, ring + 1 < rings ? i + around : pole + 1,
                                next, i,    ring ? next - around : pole};
        memcpy(ball.indices + 6 * i, two, sizeof two);
    }
    ball.now[pole][1] = 1;
    ball.now[pole + 1][1] = -1;
    return ball;
}

void bend(mesh *shape, float amount)
{
    const size_t size = shape->vertex_count * sizeof *shape->now;
    memcpy(shape->before, shape->now, size);
    for (size_t i = 0; i < shape->vertex_count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            shape->now[i][axis] += amount * sinf(1 + 2 * shape->before[i][(axis + 1) % 3]);
    assert_ok(kn_write(kn, shape->positions, 0, size, shape->now));
}

void refit(mesh *shape, float amount)
{
    bend(shape, amount);
    assert_ok(kn_refit_tree(kn, shape->tree));
}
