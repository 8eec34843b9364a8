/* Knead with no GL: adds two vectors on the fastest device, and says how long that took. */
#include <knead/compute.h>

#include <stdio.h>

enum { COUNT = 1000003 };

static const char source[] =
    "kernel void add(global const float *a, global const float *b, global float *sum)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    sum[i] = a[i] + b[i];\n"
    "}\n";

static float a[COUNT], b[COUNT], sum[COUNT];

int main(void)
{
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)i;
        b[i] = 2 * (float)i;
    }
    kn_context *kn = kn_create(NULL);
    if (!kn) return 1; /* the log has said why */

    const kn_program program = kn_load_program(kn, &(kn_program_desc){.source = source});
    const kn_kernel add = kn_create_kernel(kn, program, "add");
    const kn_buffer first = kn_create_buffer(kn, &(kn_buffer_desc){.size = sizeof a});
    const kn_buffer second = kn_create_buffer(kn, &(kn_buffer_desc){.size = sizeof b});
    const kn_buffer result = kn_create_buffer(kn, &(kn_buffer_desc){.size = sizeof sum});
    kn_set_buffer(kn, add, "a", first);
    kn_set_buffer(kn, add, "b", second);
    kn_set_buffer(kn, add, "sum", result);

    /* Nothing waits until the read. */
    kn_ticket launch;
    kn_write_async(kn, first, 0, sizeof a, a);
    kn_write_async(kn, second, 0, sizeof b, b);
    kn_dispatch(kn, add, &(kn_launch){.size = {COUNT}, .ticket = &launch});
    kn_read(kn, result, 0, sizeof sum, sum);

    double ms;
    kn_device_info device;
    kn_wait(kn, launch, &ms);
    kn_get_device_info(kn, &device);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += sum[i] != a[i] + b[i];
    const bool ok = kn_last_status(kn) == KN_OK;
    if (ok) printf("%d sums, %d wrong, in %.3f ms on %s\n", COUNT, wrong, ms, device.name);
    kn_destroy(kn);
    return !ok || wrong;
}
