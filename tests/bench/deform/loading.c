/* How the time and memory to load a mesh and prepare its topology, stack and cloth grow with its
 * size. Each load is a process of its own. Its memory is its growth and its reader's, together. */
#include <bench/measure.h>
#include <knead/deform.h>
#include <knead/engine.h>

#include <math.h>
#include <sys/resource.h>

enum { SMALL_SIDE = 316, LARGE_SIDE = 999, ROUNDS = 5 };

static const char *write_hills(int side)
{
    const char *path = test_path("hills%d.obj", side);
    FILE *file = fopen(path, "w");
    if (!file) test_die("cannot write %s", path);
    for (int i = 0; i < side * side; i++) {
        const int x = i % side, z = i / side;
        fprintf(file, "v %.4f %.4f %.4f\n", x * 0.01, sin(x * 0.05) * cos(z * 0.07), z * 0.01);
    }
    for (int i = 1; i <= side * (side - 1); i++)
        if (i % side) fprintf(file, "f %d %d %d %d\n", i, i + side, i + side + 1, i + 1);
    fclose(file);
    return path;
}

static void prepare(kn_context *kn, const char *name)
{
    kn_error error;
    kn_model *model = kn_load_model(name, &error);
    if (!model) test_die("%s", error.text);
    const size_t count = model->vertex_count;
    const kn_view positions = {
        kn_create_buffer(kn, &(kn_buffer_desc){12 * count, .data = model->positions}),
        .count = count};
    const kn_view normals = {
        kn_create_buffer(kn, &(kn_buffer_desc){12 * count, .data = model->normals}),
        .count = count};
    const kn_buffer indices =
        kn_create_buffer(kn, &(kn_buffer_desc){4 * model->index_count, .data = model->indices});
    const kn_topology topology = kn_create_topology(
        kn, &(kn_topology_desc){positions, normals, indices, .index_count = model->index_count});
    kn_create_stack(kn, &(kn_stack_desc){positions, normals, .topology = topology});
    kn_create_cloth(
        kn, &(kn_cloth_desc){topology, positions, normals, (uint32_t[]){0}, .pin_count = 1});
    kn_finish(kn);
    stop_on_error(kn);
    kn_free_model(model);
}

static double peak_mib(int whose)
{
    struct rusage usage;
    getrusage(whose, &usage);
    return (double)usage.ru_maxrss / 1024;
}

/* A small mesh goes first, so that no kernel's build is counted. */
static int be_the_child(const char *path)
{
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name()});
    prepare(kn, write_hills(40));
    const double memory = peak_mib(RUSAGE_SELF) + peak_mib(RUSAGE_CHILDREN), start = now_ms();
    prepare(kn, path);
    printf("%f %f\n", now_ms() - start, peak_mib(RUSAGE_SELF) + peak_mib(RUSAGE_CHILDREN) - memory);
    kn_destroy(kn);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--child") == 0) return be_the_child(argv[2]);
    report_card();
    const char *const paths[] = {write_hills(SMALL_SIDE), write_hills(LARGE_SIDE)};
    samples times[2] = {{0}}, memory[2] = {{0}};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        test_output output =
            test_run((const char *[]){"/proc/self/exe", "--child", paths[turn % 2], NULL}, NULL);
        if (output.code) test_die("a load failed: %s", output.err);
        char *next;
        add_sample(&times[turn % 2], strtod(output.out, &next));
        add_sample(&memory[turn % 2], strtod(next, NULL));
        test_free_output(&output);
    }
    printf("\n");
    for (int i = 0; i < 2; i++)
        printf("  an OBJ of %7d vertices: %8.1f ms, %7.1f MiB\n",
               i ? LARGE_SIDE * LARGE_SIDE : SMALL_SIDE * SMALL_SIDE, median(&times[i]),
               median(&memory[i]));
    report("times the time", median(&times[1]) / median(&times[0]), AT_MOST, 12);
    report("times the memory", median(&memory[1]) / median(&memory[0]), AT_MOST, 12);
    for (int i = 0; i < 2; i++) {
        free_samples(&times[i]);
        free_samples(&memory[i]);
    }
    return 0;
}
