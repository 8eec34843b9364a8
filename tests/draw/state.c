/* Drawing neither changes the game's GL state nor depends on it. */
#include "canvas.h"

/* Every name in this range is asked for, so the test needs no list of what drawing touches. */
enum { FIRST_NAME = 0x0B00, NAME_COUNT = 0x9400 - FIRST_NAME, UNITS = 6, TIMESTAMP = 0x8E28 };

typedef struct snapshot {
    GLint values[NAME_COUNT][4];
    GLint units[UNITS][3], indexed[2][4][4], attribute[2];
} snapshot;

static void take_snapshot(snapshot *into)
{
    static const GLenum bindings[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_BUFFER,
                                      GL_SAMPLER_BINDING};
    static const GLenum indexed[] = {GL_COLOR_WRITEMASK, GL_BLEND,
                                     GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
                                     GL_TRANSFORM_FEEDBACK_BUFFER_START};
    assert_int_equal(glGetError(), GL_NO_ERROR);
    memset(into, 0, sizeof *into);
    for (GLenum i = 0; i < NAME_COUNT; i++) {
        const GLenum name = FIRST_NAME + i;
        GLint values[1024] = {0}; /* some are lists */
        const bool is_free_memory =
            (name >= 0x87FB && name <= 0x87FD) || (name >= 0x9047 && name <= 0x904B);
        if (name != TIMESTAMP && !is_free_memory) glGetIntegerv(name, values);
        memcpy(into->values[i], values, sizeof into->values[i]);
    }
    glGetError(); /* most of them name no state */
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < 3; i++) glGetIntegerv(bindings[i], &into->units[unit][i]);
    }
    glActiveTexture((GLenum)into->values[GL_ACTIVE_TEXTURE - FIRST_NAME][0]);
    for (GLuint index = 0; index < 2; index++)
        for (size_t i = 0; i < 4; i++) glGetIntegeri_v(indexed[i], index, into->indexed[index][i]);
    glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &into->attribute[0]);
    glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &into->attribute[1]);
}

static void bind_odd_objects(void)
{
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER};
    GLuint name;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    for (size_t i = 0; i < TEST_COUNT(targets); i++) {
        glGenBuffers(1, &name);
        glBindBuffer(targets[i], name);
        glBufferData(targets[i], 64, NULL, GL_STATIC_DRAW);
    }
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, name, 16, 32);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_BUFFER, name);
        glGenSamplers(1, &name);
        glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glBindSampler(unit, name);
    }

    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    const char *source = "#version 330 core\nvoid main() { gl_Position = vec4(0); }";
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
}

static void set_odd_state(void)
{
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CULL_FACE,
                                      GL_SCISSOR_TEST,
                                      GL_RASTERIZER_DISCARD,
                                      GL_COLOR_LOGIC_OP,
                                      GL_CLIP_DISTANCE0,
                                      GL_PRIMITIVE_RESTART,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_STENCIL_TEST,
                                      GL_DEPTH_CLAMP,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE};
    bind_odd_objects();
    for (size_t i = 0; i < TEST_COUNT(switches); i++) glEnable(switches[i]);
    glCullFace(GL_FRONT_AND_BACK);
    glScissor(1, 1, 2, 2);
    glPolygonOffset(9, 9000);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glBlendFuncSeparate(GL_DST_COLOR, GL_ZERO, GL_SRC_ALPHA, GL_ONE);
    glBlendEquationSeparate(GL_MIN, GL_FUNC_SUBTRACT);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glColorMaski(0, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 41);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
}

static void start_one_of_each(void)
{
    reopen((kn_desc){0});
    start("{'burst': 1, 'size': 3, 'look': {'texture': 'quarters.png', 'softness': 9}},"
          "{'burst': 1, 'position': [1, 1, 0], 'look': {'kind': 'mesh', 'mesh': 'cube'}}");
}

TEST(the_state_stays_and_makes_no_difference)
{
    static picture usual;
    static snapshot before, after;
    start_one_of_each();
    supply_textures();
    clear_canvas(1);
    draw((kn_draw_desc){.gl_depth_texture = canvas_depth});
    usual = drawn;
    assert_true(count_drawn() > (size_t)8 * UNIT * UNIT);

    /* In a new context, so that the programs, the atlas and the meshes are made in that state. */
    start_one_of_each();
    clear_canvas(1);
    set_odd_state();
    take_snapshot(&before);
    supply_textures();
    draw_over((kn_draw_desc){.gl_depth_texture = canvas_depth, .linear = true});
    close_context();
    take_snapshot(&after);
    for (unsigned i = 0; i < NAME_COUNT; i++)
        if (memcmp(before.values[i], after.values[i], sizeof after.values[i]) != 0)
            fail_msg("0x%x has changed", FIRST_NAME + i);
    assert_memory_equal(&before, &after, sizeof after);
    assert_memory_equal(&usual, &drawn, sizeof drawn);
}

TEST(a_lack_of_memory_is_reported_and_the_next_draw_is_whole)
{
    static picture usual;
    start_one_of_each();
    supply_textures();
    const long before = hooks.allocator.calls;
    draw((kn_draw_desc){0});
    const long calls = hooks.allocator.calls - before;
    usual = drawn;
    draw((kn_draw_desc){0});
    assert_int_equal(hooks.allocator.calls - before, calls);

    start_one_of_each();
    supply_textures();
    const kn_draw_desc desc = {camera_view, flat_lens, .linear = true};
    for (long i = calls; i > 0; i--) {
        hooks.allocator.fail_at = hooks.allocator.calls + 1 + (calls - i) / 2;
        const kn_status status = kn_draw_effects(kn, pool, &desc);
        assert_status(status,
                      hooks.allocator.calls >= hooks.allocator.fail_at ? KN_ERROR_MEMORY : KN_OK);
    }
    hooks.allocator.fail_at = 0;
    draw(desc);
    assert_memory_equal(&usual, &drawn, sizeof drawn);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_lack_of_memory_is_reported_and_the_next_draw_is_whole),
        ENTRY(the_state_stays_and_makes_no_difference),
    };
    return RUN_WITH_GL(tests);
}
