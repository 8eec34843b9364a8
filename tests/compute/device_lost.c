/* A kernel that writes far out of bounds ends its context, and not the game. */
#include "fixture.h"

#include <CL/cl.h>

static void check_stays_lost(kn_kernel kernel, kn_buffer buffer)
{
    assert_error_has("lost");
    kn_begin(kn);
    kn_run(kn, kernel, 1);
    assert_status(kn_end(kn), KN_ERROR_DEVICE_LOST);
    assert_status(kn_finish(kn), KN_ERROR_DEVICE_LOST);
    assert_ok(kn_get_buffer_info(kn, buffer, &(kn_buffer_info){0}));
    assert_true(arg_info(kernel, "amount").value[0] == 1); /* a panel can still print its values */
    close_context();
}

TEST(a_lost_device_is_reported_from_then_on)
{
    layer_control *layer = test_require_layer();
    reopen((kn_desc){0});
    const kn_buffer buffer = counting_buffer(1, 0);
    const kn_kernel add = adder(buffer, 1);
    frame(add, 1);
    layer->fail_code = CL_INVALID_COMMAND_QUEUE;
    layer->fail_at = layer->calls + 1;
    assert_status(kn_finish(kn), KN_ERROR_DEVICE_LOST);
    assert_error_has("'add'");
    check_stays_lost(add, buffer);
}

TEST(a_wild_kernel_on_a_gpu_loses_the_device)
{
    if (device_info().type != KN_DEVICE_GPU) skip_because("on a CPU it would end the process");
    reopen((kn_desc){0});
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = 4, .shared = true});
    const char *source = "kernel void add(global uint *x, uint amount) { x[(1UL << 40) + "
                         "get_global_id(0)] += amount; }";
    const kn_kernel add = kernel_of(load((kn_program_desc){.source = source}), "add");
    assert_ok(kn_set_uint(kn, add, "amount", 1));
    assert_ok(kn_set_buffer(kn, add, "x", buffer));
    kn_status status = KN_OK;
    for (int round = 0; round < 10000 && status == KN_OK; round++) {
        kn_begin(kn);
        kn_run(kn, add, 1 << 16);
        status = kn_end(kn);
    }
    assert_status(status, KN_ERROR_DEVICE_LOST);
    assert_error_has("'add'");
    check_stays_lost(add, buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_lost_device_is_reported_from_then_on),
        ENTRY(a_wild_kernel_on_a_gpu_loses_the_device),
    };
    return RUN_WITH_GL(tests);
}
