#include "fixture.h"

void fixture_assert_near(double value, double expected, double tolerance, const char *file,
                         int line)
{
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

kn_engine *open_engine(const char *shader_dir, uint32_t samples)
{
    kn_error error;
    const kn_engine_desc desc = {.width = FRAME_WIDTH,
                                 .height = FRAME_HEIGHT,
                                 .headless = true,
                                 .samples = samples,
                                 .shader_dir = shader_dir};
    kn_engine *engine = kn_create_engine(&desc, &error);
    if (!engine) test_die("%s", error.text);
    gladLoadGL(kn_engine_loader(engine));
    return engine;
}

uint32_t upload(const void *bytes, size_t size)
{
    GLuint buffer = 0;
    if (!bytes) return 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

kn_attribute upload_floats(const float *floats, size_t count, uint32_t lanes)
{
    return (kn_attribute){.gl_buffer = upload(floats, count * lanes * sizeof(float)),
                          .lanes = lanes};
}

kn_geometry upload_model(kn_engine *engine, const kn_model *model)
{
    const size_t count = model->vertex_count;
    return (kn_geometry){.vertex_count = count,
                         .position = upload_floats(model->positions, count, 3),
                         .normal = upload_floats(model->normals, count, 3),
                         .uv = upload_floats(model->uvs, count, 2),
                         .color = upload_floats(model->colors, count, 4),
                         .gl_indices =
                             upload(model->indices, model->index_count * sizeof(uint32_t)),
                         .index_count = model->index_count,
                         .materials = kn_upload_materials(engine, model, NULL)};
}

frame finish_frame(kn_engine *engine)
{
    frame picture;
    kn_end_drawing(engine);
    kn_present(engine);
    assert_true(kn_read_frame(engine, sizeof picture, (uint8_t *)&picture, NULL));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return picture;
}

frame render(kn_engine *engine, const kn_camera *camera, const kn_geometry *geometry, size_t count)
{
    kn_poll_input(engine);
    kn_begin_drawing(engine, camera);
    for (size_t i = 0; i < count; i++) kn_draw(engine, &geometry[i]);
    return finish_frame(engine);
}

kn_model *load_model(const char *name)
{
    kn_error error;
    kn_model *model = kn_load_model(name, &error);
    if (!model) {
        fail_msg("%s", error.text);
        abort();
    }
    return model;
}

const char *write_model(const char *name, const char *text)
{
    return test_write(test_join(test_folder(), name), text);
}
