/* Failures while making contexts and objects, and in a frame. */
#include "failures.h"

#define WORDS ((size_t)300)

static bool create_context(void)
{
    try_reopen((kn_desc){.hot_reload = true, .include_dirs = (const char *[]){"kernels", NULL}});
    return kn != NULL;
}

TEST(creating_a_context)
{
    fail_each_step(close_context, create_context);
}

static GLuint games_buffer, games_texture;
static kn_kernel add;

static void prepare_frame(void)
{
    reopen((kn_desc){0});
    add = kernel_from("words.cl", "add");
    assert_ok(kn_set_uint(kn, add, "amount", 1));
}

typedef struct objects {
    kn_buffer wrapped, made, plain;
    kn_image wrapped_image, made_image;
} objects;

static bool make_objects(objects *o)
{
    const kn_range_desc range = {games_buffer, .offset = 4, .size = WORDS * 4};
    return (o->wrapped = kn_wrap_range(kn, &range)).id &&
           (o->made = kn_create_buffer(kn, &(kn_buffer_desc){WORDS * 4, .shared = true})).id &&
           (o->plain = kn_create_buffer(kn, &(kn_buffer_desc){.size = WORDS * 4})).id &&
           (o->wrapped_image = kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = games_texture}))
               .id &&
           (o->made_image = kn_create_image(kn, &(kn_image_desc){WIDTH, HEIGHT, .shared = true}))
               .id &&
           kn_rewrap(kn, o->wrapped) == KN_OK;
}

/* As a game would, it looks only at kn_end's status. */
static bool run_frame(const objects *o, uint32_t *word)
{
    kn_begin(kn);
    kn_fill(kn, o->plain, 0, WORDS * 4, (uint32_t[3]){5, 6, 7}, 12);
    kn_write(kn, o->plain, 4, 4, &(uint32_t){40});
    kn_set_buffer(kn, add, "x", o->wrapped);
    kn_run(kn, add, WORDS);
    kn_copy(kn, o->made, 0, o->wrapped, 0, WORDS * 4);
    kn_copy_image(kn, o->made_image, o->wrapped_image);
    uint32_t *mapped = kn_map(kn, o->plain, 0, 8, KN_READ_WRITE);
    if (mapped) {
        mapped[1] += mapped[0];
        kn_unmap(kn, o->plain);
    }
    const kn_ticket ticket = kn_read_async(kn, o->plain, 4, 4, word);
    const kn_status status = kn_end(kn);
    return (!ticket.id || kn_wait(kn, ticket, NULL) == KN_OK) && status == KN_OK;
}

static bool use_objects(void)
{
    objects o = {0};
    uint32_t word = 0;
    gl_write_counting(games_buffer, 1, WORDS, 0);
    const bool succeeded = make_objects(&o) && run_frame(&o, &word);
    if (succeeded) {
        assert_int_equal(word, 45);
        assert_gl_counts(games_buffer, 1, WORDS, 1);
        assert_gl_counts(kn_gl_buffer(kn, o.made), 0, WORDS, 1);
        assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, kn_gl_texture(kn, o.made_image), 0),
                      pattern(1), RGBA_SIZE);
    }
    kn_destroy_buffer(kn, o.wrapped);
    kn_destroy_image(kn, o.wrapped_image);
    return succeeded;
}

TEST(making_objects_and_using_them_in_a_frame)
{
    const pixels data = pattern(1);
    games_buffer = gl_counting_buffer(WORDS + 1, 0);
    games_texture = gl_rgba_texture(&data);
    fail_each_step(prepare_frame, use_objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(creating_a_context),
        ENTRY(making_objects_and_using_them_in_a_frame),
    };
    return RUN_WITH_GL(tests);
}
