/* Every struct of compute.h and layer.h, as a program built against 0.1.0 passes it. */
#include <knead/layer.h>
#include <release/caller.h>

static const char source[] = "#warning careful\n"
                             "kernel void add(global uint *x,\n"
                             "                uint amount) // @param 7\n"
                             "{ x[get_global_id(0)] += amount; }\n";

static kn_program load_program(void)
{
    return kn_load_program(kn, OLD(kn_program_desc, .path = "add.cl", .source = source));
}

static kn_kernel adder(kn_buffer buffer)
{
    const kn_kernel add = kn_create_kernel(kn, load_program(), "add");
    assert_ok(kn_set_buffer(kn, add, "x", buffer));
    return add;
}

static void the_context_and_its_device_are_described(void **state)
{
    (void)state;
    kn_context_info *info = OLD(kn_context_info, .share = KN_SHARE_NONE);
    kn_device_info *device = OLD(kn_device_info, .name = "");
    assert_ok(kn_get_info(kn, info));
    assert_string_equal(info->gl_binding, "EGL");
    assert_ok(kn_get_device_info(kn, device));
    assert_true(device->max_group_size > 0);
    device->max_group_size = 0;
    assert_true(kn_list_devices(device, 1) > 0 && device->max_group_size > 0);
}

static void a_launch_changes_a_wrapped_range(void **state)
{
    (void)state;
    uint32_t words[4] = {1, 2, 3, 4};
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof words, words, GL_DYNAMIC_DRAW);
    const kn_buffer range = kn_wrap_range(kn, OLD(kn_range_desc, name, .offset = 4));
    const kn_kernel add = adder(range);
    const kn_launch *launch = OLD(kn_launch, .size = {2});
    kn_begin(kn);
    kn_dispatch(kn, add, launch);
    assert_ok(kn_end(kn));
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof words, words);
    assert_memory_equal(words, ((uint32_t[]){1, 9, 10, 4}), sizeof words);

    size_t elements = 0;
    assert_ok(kn_count_elements(kn, add, "x", launch, &elements));
    assert_int_equal(elements, 2);
    kn_buffer_info *info = OLD(kn_buffer_info, .size = 0);
    assert_ok(kn_get_buffer_info(kn, range, info));
    assert_true(info->size == 12 && info->gl_offset == 4);
    kn_view *view = OLD(kn_view, range, .count = 3);
    assert_ok(kn_check_view(kn, view, 4, "words"));
    assert_int_equal(view->stride, 4);
}

static void an_image_is_copied_to_a_wrapped_texture(void **state)
{
    (void)state;
    uint32_t pixels[4] = {1, 2, 3, 4};
    const kn_image image = kn_create_image(kn, OLD(kn_image_desc, 2, 2, .data = pixels));
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    const kn_image texture = kn_wrap_texture(kn, OLD(kn_texture_desc, .gl_name = name));
    kn_begin(kn);
    kn_write_image(kn, image, OLD(kn_box, .x = 1, .y = 1), 4, &(uint32_t){9});
    kn_copy_image(kn, texture, image);
    assert_ok(kn_end(kn));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_memory_equal(pixels, ((uint32_t[]){1, 2, 3, 9}), sizeof pixels);

    kn_image_info *info = OLD(kn_image_info, .size = 0);
    assert_ok(kn_get_image_info(kn, texture, info));
    assert_true(info->gl_name == name && info->size == sizeof pixels);
}

static void a_program_is_reflected(void **state)
{
    (void)state;
    const kn_program program = load_program();
    const kn_kernel add = kn_create_kernel(kn, program, "add");
    kn_program_info *about = OLD(kn_program_info, .version = 0);
    kn_kernel_info *kernel = OLD(kn_kernel_info, .arg_count = 0);
    kn_arg_info *arg = OLD(kn_arg_info, .lanes = 0);
    kn_note *note = OLD(kn_note, .tag = NULL);
    assert_ok(kn_get_program_info(kn, program, about));
    assert_true(about->version == 1 && about->kernel_count == 1 && about->note_count == 1);
    assert_ok(kn_get_kernel_info(kn, add, kernel));
    assert_true(kernel->arg_count == 2 && kernel->place.line == 2);
    assert_ok(kn_get_arg_info(kn, add, 1, arg));
    assert_true(arg->scalar == KN_UINT && arg->is_param && arg->default_value[0] == 7);
    assert_ok(kn_get_note(kn, program, 0, note));
    assert_true(strcmp(note->tag, "param") == 0 && note->place.line == 3);

    /* Not every driver passes warnings on. */
    kn_diagnostic *warning = OLD(kn_diagnostic, .text = NULL);
    if (!about->diagnostic_count) return;
    assert_ok(kn_get_diagnostic(kn, program, 0, warning));
    assert_contains(warning->text, "careful");
}

static int32_t keep_buffer(void *user, const kn_native_handles *handles)
{
    *(void **)user = handles->buffers[0];
    return 0;
}

static bool keep_first_trial(void *user, const kn_trial *trial)
{
    if (trial->verdict == KN_TRIAL_BASELINE) snprintf(user, 8, "%s", trial->subject);
    return false;
}

static void hooks_get_what_they_expect(void **state)
{
    (void)state;
    const kn_buffer buffer = make_buffer(NULL, 4096 * sizeof(uint32_t));
    void *memory = NULL;
    assert_ok(kn_native(
        kn, OLD(kn_native_desc, keep_buffer, &memory, .buffers = &buffer, .buffer_count = 1)));
    assert_non_null(memory);

    char subject[8] = "";
    const kn_kernel add = adder(buffer);
    kn_begin(kn);
    kn_run(kn, add, 4096);
    kn_tune(kn, OLD(kn_tune_desc, keep_first_trial, .user = subject));
    assert_ok(kn_end(kn));
    assert_string_equal(subject, "add");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_and_its_device_are_described),
        cmocka_unit_test(a_launch_changes_a_wrapped_range),
        cmocka_unit_test(an_image_is_copied_to_a_wrapped_texture),
        cmocka_unit_test(a_program_is_reflected),
        cmocka_unit_test(hooks_get_what_they_expect),
    };
    return RUN_AS_OLD_CALLER(tests);
}
