/* Callers built against an older or a newer header. */
#include "fixture.h"

/* A copy of a struct's first bytes on the heap, where a sanitizer sees any access past them. */
static void *shortened(const void *whole, size_t size)
{
    return memcpy(counting((size + 3) / 4, 0), whole, size);
}

TEST(fields_that_an_older_descriptor_lacks_are_defaults)
{
    const kn_buffer_desc whole = {
        .size = 8, .shared = true, .access = KN_READ_ONLY, .label = "new"};
    const size_t size = offsetof(kn_buffer_desc, shared);
    assert_int_equal(buffer_info(kn_create_buffer_sized(kn, &whole, size)).access, KN_READ_WRITE);
    void *older = shortened(&whole, size);
    assert_int_equal(buffer_info(kn_create_buffer_sized(kn, older, size)).size, 8);
    free(older);

    const kn_buffer buffer = counting_buffer(8, 0);
    const kn_launch launch = {.size = {8}, .offset = {4}, .group = {3}};
    assert_ok(kn_dispatch_sized(kn, adder(buffer, 1), &launch, offsetof(kn_launch, offset)));
    assert_buffer_counts(buffer, 8, 1);

    older = shortened(&(kn_desc){.share = KN_SHARE_GL}, offsetof(kn_desc, share));
    kn_context *context = kn_create_sized(older, offsetof(kn_desc, share));
    free(older);
    assert_non_null(context);
    kn_destroy(context);
}

TEST(a_newer_descriptor_works_while_its_new_fields_are_zero)
{
    struct {
        kn_buffer_desc known;
        uint64_t added;
    } newer = {.known.size = 8};
    assert_made(kn_create_buffer_sized(kn, &newer.known, sizeof newer));
}

TEST(an_older_info_is_not_overrun)
{
    const kn_buffer buffer = counting_buffer(3, 0);
    kn_buffer_info info;
    memset(&info, 0x55, sizeof info);
    assert_ok(kn_get_buffer_info_sized(kn, buffer, &info, offsetof(kn_buffer_info, element_size)));
    assert_int_equal(info.size, 12);
    assert_int_equal(info.element_size, (size_t)0x5555555555555555U);

    kn_arg_info arg = {.type = "untouched"};
    assert_ok(kn_get_arg_info_sized(kn, adder(buffer, 1), 1, &arg, offsetof(kn_arg_info, type)));
    assert_string_equal(arg.name, "amount");
    assert_string_equal(arg.type, "untouched");
}

TEST(a_newer_infos_new_fields_are_zeroed)
{
    struct {
        kn_context_info known;
        uint64_t added;
    } newer = {.added = 1};
    assert_ok(kn_get_info_sized(kn, &newer.known, sizeof newer));
    assert_int_equal(newer.known.share, KN_SHARE_NONE);
    assert_int_equal(newer.added, 0);
}

TEST(a_list_of_devices_has_the_callers_stride)
{
    kn_device_info devices[8];
    char names[8][sizeof devices[0].name];
    const size_t count = kn_list_devices(devices, 8);
    assert_int_equal(kn_list_devices_sized((kn_device_info *)(void *)names, 8, sizeof *names),
                     count);
    for (size_t i = 0; i < count && i < 8; i++) assert_string_equal(names[i], devices[i].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(fields_that_an_older_descriptor_lacks_are_defaults),
        ENTRY(a_newer_descriptor_works_while_its_new_fields_are_zero),
        ENTRY(an_older_info_is_not_overrun),
        ENTRY(a_newer_infos_new_fields_are_zeroed),
        ENTRY(a_list_of_devices_has_the_callers_stride),
    };
    return RUN_WITHOUT_GL(tests);
}
