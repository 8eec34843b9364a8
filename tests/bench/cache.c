/* Loading programs at a cold start and at a warm one. Each start is a process of its own. */
#include "measure.h"

enum { PROGRAMS = 5, ROUNDS = 2, COUNT = 1024 };

typedef struct start {
    double load_ms, launch_ms; /* of all the programs */
    double compiled, checksum;
} start;

static const char *program_path(const char *folder, int index)
{
    char name[32];
    snprintf(name, sizeof name, "ripple%d.cl", index);
    return test_join(folder, name);
}

static void write_program(const char *path)
{
    char source[1024];
    snprintf(source, sizeof source,
             "kernel void ripple(global float *position, float time) {\n"
             "    uint i = get_global_id(0);\n"
             "    float3 p = (float3)(i, i * %uu >> 24, 1) / 256;\n"
             "    p += normalize(p) * sin(8 * p.y + time) * exp(-length(p.xz));\n"
             "    vstore3(vload3(i, position) + p, i, position);\n"
             "}\n",
             fresh_number());
    test_write(path, source);
}

/* The child: prints a `start`. */
static int load_and_launch(const char *folder)
{
    static float position[COUNT * 3];
    start took = {0};
    kn_context *kn = kn_create(
        &(kn_desc){.device = plain_device_name(), .cache_dir = test_join(folder, "knead")});
    const kn_buffer buffer = kn_create_buffer(kn, &(kn_buffer_desc){.size = sizeof position});
    for (int i = 0; i < PROGRAMS; i++) {
        const double before = now_ms();
        const kn_kernel kernel = kn_load_kernel(kn, program_path(folder, i), "ripple");
        const double loaded = now_ms();
        kn_set_buffer(kn, kernel, "position", buffer);
        kn_set_float(kn, kernel, "time", 1);
        kn_run(kn, kernel, COUNT);
        kn_finish(kn);
        took.load_ms += loaded - before;
        took.launch_ms += now_ms() - loaded;
    }
    kn_context_info info;
    kn_get_info(kn, &info);
    kn_read(kn, buffer, 0, sizeof position, position);
    stop_on_error(kn);
    for (size_t i = 0; i < TEST_COUNT(position); i++) took.checksum += position[i];
    printf("%f %f %d %a\n", took.load_ms, took.launch_ms, (int)info.cache_misses, took.checksum);
    kn_destroy(kn);
    return 0;
}

static start run_child(const char *folder, bool driver_cache)
{
    const char *const argv[] = {"/proc/self/exe", "--child", folder, NULL};
    const char *const off[] = {"CUDA_CACHE_DISABLE=1", "POCL_KERNEL_CACHE=0", NULL};
    const char *const on[] = {"CUDA_CACHE_DISABLE", "POCL_KERNEL_CACHE", NULL};
    test_output output = test_run(argv, driver_cache ? on : off);
    if (output.code) test_die("a start failed: %s", output.err);
    char *next = output.out;
    start took;
    took.load_ms = strtod(next, &next);
    took.launch_ms = strtod(next, &next);
    took.compiled = strtod(next, &next);
    took.checksum = strtod(next, &next);
    test_free_output(&output);
    return took;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--child") == 0) return load_and_launch(argv[2]);
    report_card();

    enum { COLD, WARM_ALONE, WARM, KINDS };
    const char *const names[KINDS] = {"cold, the driver's cache off",
                                      "warm, the driver's cache off",
                                      "warm, the driver's cache on"};
    start sums[KINDS] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        const char *folder = test_folder();
        for (int i = 0; i < PROGRAMS; i++) write_program(program_path(folder, i));
        start took[KINDS];
        took[COLD] = run_child(folder, false);
        took[WARM_ALONE] = run_child(folder, false);
        run_child(folder, true); /* fills the driver's cache */
        took[WARM] = run_child(folder, true);
        for (int kind = 0; kind < KINDS; kind++) {
            if (took[kind].checksum != took[COLD].checksum) test_die("'%s' differs", names[kind]);
            sums[kind].load_ms += took[kind].load_ms;
            sums[kind].launch_ms += took[kind].launch_ms;
            sums[kind].compiled += took[kind].compiled;
        }
    }

    printf("\n%d starts of %d programs; ms a program\n", ROUNDS, PROGRAMS);
    printf("  %-30s %10s %14s\n", "", "load", "first launch");
    for (int kind = 0; kind < KINDS; kind++)
        printf("  %-30s %10.2f %14.2f\n", names[kind], sums[kind].load_ms / (ROUNDS * PROGRAMS),
               sums[kind].launch_ms / (ROUNDS * PROGRAMS));
    report("sources compiled by warm starts", sums[WARM].compiled + sums[WARM_ALONE].compiled,
           AT_MOST, 0);
    report("cold load / warm load, the driver's cache on", sums[COLD].load_ms / sums[WARM].load_ms,
           AT_LEAST, 10);
    report("cold load / warm load, the driver's cache off",
           sums[COLD].load_ms / sums[WARM_ALONE].load_ms, AT_LEAST, 10);
    return 0;
}
