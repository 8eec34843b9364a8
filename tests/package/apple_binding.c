#include "share/binding.h"

#include "base/platform.h"

#include <support/support.h>

static int framework, context, share_group, opened;
static bool is_current;

static void *current_context(void)
{
    return is_current ? &context : NULL;
}

static void *share_group_of(void *given)
{
    assert_ptr_equal(given, &context);
    return &share_group;
}

void *open_framework(const char *name)
{
    assert_string_equal(name, "/System/Library/Frameworks/OpenGL.framework/OpenGL");
    opened++;
    return &framework;
}

kn_gl_function find_in_framework(void *library, const char *name)
{
    assert_ptr_equal(library, &framework);
    if (strcmp(name, "CGLGetCurrentContext") == 0) return (kn_gl_function)current_context;
    return strcmp(name, "CGLGetShareGroup") == 0 ? (kn_gl_function)share_group_of : NULL;
}

void close_framework(void *library)
{
    opened -= library == &framework;
}

static void it_names_the_share_group_as_apple_does(void **state)
{
    (void)state;
    kn_binding binding;
    assert_false(kn_find_binding(&binding));
    assert_int_equal(opened, 0);
    is_current = true;
    assert_true(kn_find_binding(&binding));
    assert_string_equal(binding.name, "CGL");
    assert_ptr_equal(binding.current_context(), binding.context);
    const cl_context_properties expected[4] = {0x10000000, (cl_context_properties)&share_group};
    assert_memory_equal(binding.properties, expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_names_the_share_group_as_apple_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
