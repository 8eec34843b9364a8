/* Builds, refits and queries the tree of a mesh, and of one with ten times the triangles; then
 * changes a level of 10,000 props. Each time is the host's, over several runs and then one wait.
 *
 *     bench_tree [COLUMNS]     of 4 * COLUMNS^2 triangles: by default 512 on a GPU, and 64 on a CPU
 */
#include "torus.h"

#include <bench/measure.h>
#include <knead/tree.h>

#include <math.h>

static const char source[] =
    "#include <knead/tree.cl>\n"
    "kernel void closest(global const kn_tree *tree, global const float *starts,\n"
    "                    global const float *ways, float reach, global int *found) {\n"
    "    const size_t i = get_global_id(0);\n"
    "    const kn_tree_hit hit = kn_closest_point(tree, vload3(i, starts), reach, 0);\n"
    "    found[i] = hit.found ? (int)hit.triangle : -1;\n"
    "}\n"
    "kernel void cast(global const kn_tree *tree, global const float *starts,\n"
    "                 global const float *ways, float reach, global int *found) {\n"
    "    const size_t i = get_global_id(0);\n"
    "    const kn_tree_hit hit = kn_cast_ray(tree, vload3(i, starts), vload3(i, ways), reach, 0);\n"
    "    found[i] = hit.found ? (int)hit.triangle : -1;\n"
    "}\n";

typedef struct bench {
    kn_context *kn;
    torus shape;
    kn_tree_desc desc;
    kn_tree tree;
    kn_buffer starts, ways, found;
    kn_kernel query;
} bench;

enum { CREATE, REBUILD, REFIT, CLOSEST_NEAR, RAYS_NEAR, CLOSEST_FAR, RAYS_FAR, KEPT, ALL, FIGURES };

static const char *const labels[FIGURES] = {"create and destroy a tree, ms",
                                            "rebuild it, ms",
                                            "refit it, ms",
                                            "closest points within 0.02, ms",
                                            "rays of length 0.02, ms",
                                            "closest points within 10, ms",
                                            "rays of length 10, ms",
                                            "the tree, bytes a triangle",
                                            "with all scratch, bytes a triangle"};

static void create(bench *self)
{
    kn_destroy_tree(self->kn, kn_create_tree(self->kn, &self->desc));
}

static void rebuild(bench *self)
{
    kn_rebuild_tree(self->kn, self->tree);
}

static void refit(bench *self)
{
    kn_refit_tree(self->kn, self->tree);
}

static void query(bench *self)
{
    kn_run(self->kn, self->query, self->shape.query_count);
}

static double timed(bench *self, void (*work)(bench *self), int runs)
{
    work(self);
    kn_finish(self->kn);
    const double start = now_ms();
    for (int run = 0; run < runs; run++) work(self);
    kn_finish(self->kn);
    stop_on_error(self->kn);
    return (now_ms() - start) / runs;
}

static kn_buffer buffer_of(kn_context *kn, const void *data, size_t size)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){size, .data = data});
}

static bench start_bench(uint32_t columns, size_t queries)
{
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name()});
    const torus shape = make_torus(columns, queries);
    const size_t xyz = sizeof(float[3]);
    bench self = {
        kn,
        shape,
        .desc = {{buffer_of(kn, shape.points, shape.point_count * xyz), .count = shape.point_count},
                 buffer_of(kn, shape.triangles, shape.triangle_count * xyz),
                 .index_count = 3 * shape.triangle_count},
        .starts = buffer_of(kn, shape.starts, queries * xyz),
        .ways = buffer_of(kn, shape.ways, queries * xyz),
        .found = buffer_of(kn, NULL, queries * sizeof(int32_t))};
    self.tree = kn_create_tree(kn, &self.desc);
    stop_on_error(kn);
    return self;
}

static void end_bench(const bench *self)
{
    free_torus(&self->shape);
    kn_destroy(self->kn);
}

static double time_query(bench *self, const char *name, kn_tree tree, float reach)
{
    kn_context *kn = self->kn;
    self->query =
        kn_create_kernel(kn, kn_load_program(kn, &(kn_program_desc){.source = source}), name);
    kn_set_tree(kn, self->query, "tree", tree);
    kn_set_buffer(kn, self->query, "starts", self->starts);
    kn_set_buffer(kn, self->query, "ways", self->ways);
    kn_set_buffer(kn, self->query, "found", self->found);
    kn_set_float(kn, self->query, "reach", reach);
    return timed(self, query, 5);
}

static double time_and_check(bench *self, bool rays, float reach)
{
    const double ms = time_query(self, rays ? "cast" : "closest", self->tree, reach);
    const int32_t *found =
        kn_map(self->kn, self->found, 0, self->shape.query_count * sizeof *found, KN_READ_ONLY);
    stop_on_error(self->kn);
    (rays ? check_rays : check_closest)(&self->shape, found, reach);
    kn_unmap(self->kn, self->found);
    return ms;
}

/* Adds up the buffers that Knead's own kernels have been given, except the mesh's. */
static void count_memory(const bench *self, double figures[FIGURES])
{
    uint64_t seen[64] = {0, self->desc.positions.buffer.id, self->desc.indices.id};
    size_t seen_count = 3;
    kn_kernel kernel;
    for (size_t k = 0; (kernel = kn_kernel_at(self->kn, k)).id; k++) {
        kn_kernel_info info;
        kn_get_kernel_info(self->kn, kernel, &info);
        for (size_t a = 0; info.built_in && a < info.arg_count; a++) {
            kn_arg_info arg;
            kn_get_arg_info(self->kn, kernel, a, &arg);
            size_t i = 0;
            while (i < seen_count && seen[i] != arg.buffer.id) i++;
            if (i < seen_count) continue;
            if (seen_count == TEST_COUNT(seen)) test_die("there are too many buffers to count");
            seen[seen_count++] = arg.buffer.id;
            kn_buffer_info buffer = {.label = ""};
            kn_get_buffer_info(self->kn, arg.buffer, &buffer);
            const double each = (double)buffer.size / (double)self->shape.triangle_count;
            figures[ALL] += each;
            if (strcmp(buffer.label, "a mesh's tree") == 0) figures[KEPT] = each;
        }
    }
}

static void measure_mesh(uint32_t columns, size_t queries, double figures[FIGURES])
{
    bench self = start_bench(columns, queries);
    figures[CREATE] = timed(&self, create, 20);
    figures[REBUILD] = timed(&self, rebuild, 20);
    figures[REFIT] = timed(&self, refit, 20);
    count_memory(&self, figures);
    figures[CLOSEST_NEAR] = time_and_check(&self, false, 0.02f);
    figures[RAYS_NEAR] = time_and_check(&self, true, 0.02f);
    figures[CLOSEST_FAR] = time_and_check(&self, false, 10);
    figures[RAYS_FAR] = time_and_check(&self, true, 10);
    end_bench(&self);
}

/* Small turned tori, in the space where the queries start. */
static const float *random_transform(void)
{
    static float m[16];
    const double turn = 2 * M_PI * uniform();
    m[0] = m[5] = (float)(0.03 * cos(turn));
    m[1] = (float)(0.03 * sin(turn));
    m[4] = -m[1];
    m[10] = 0.04f;
    for (size_t axis = 0; axis < 3; axis++) m[12 + axis] = (float)(2 * uniform() - 1);
    return m;
}

static void measure_level(size_t queries)
{
    enum { PROPS = 10000, FRAMES = 340 };
    static kn_placement props[PROPS];
    bench self = start_bench(16, queries);
    kn_context *kn = self.kn;
    const kn_tree level = kn_create_level(kn);
    for (uint32_t i = 0; i < PROPS; i++)
        props[i] =
            kn_place_tree(kn, level, &(kn_placement_desc){self.tree, random_transform(), .id = i});
    double host_ms = 0, total_ms = 0;
    for (int frame = -FRAMES; frame < FRAMES; frame++) {
        if (frame == 0) host_ms = total_ms = 0;
        const double start = now_ms();
        kn_begin(kn);
        kn_move_placement(kn, props[FRAMES + frame], random_transform());
        kn_refit_tree(kn, level);
        kn_end(kn);
        host_ms += now_ms() - start;
        kn_finish(kn);
        total_ms += now_ms() - start;
    }
    printf("\nA level of %d props of %zu triangles\n", PROPS, self.shape.triangle_count);
    printf("  %-36s %10.3f\n", "move one and refit: the host's ms", host_ms / FRAMES);
    printf("  %-36s %10.3f\n", "with a wait for the device, ms", total_ms / FRAMES);
    printf("  %-36s %10.3f\n", labels[RAYS_NEAR], time_query(&self, "cast", level, 0.02f));
    printf("  %-36s %10.3f\n", labels[RAYS_FAR], time_query(&self, "cast", level, 10));
    end_bench(&self);
}

int main(int argc, char **argv)
{
    report_card();
    const bool on_gpu = plain_device_is_gpu();
    const uint32_t columns = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : on_gpu ? 512 : 64;
    if (columns < 2 || columns > 1800) test_die("COLUMNS must be from 2 to 1800");
    const uint32_t more_columns = (uint32_t)(columns * sqrt(10));
    const size_t queries = on_gpu ? 1 << 20 : 1 << 14;
    double small[FIGURES] = {0}, large[FIGURES] = {0};
    measure_mesh(columns, queries, small);
    measure_mesh(more_columns, queries, large);

    printf("\n%zu queries\n  %-36s %10u %10u %8s\n", queries, "triangles", 4 * columns * columns,
           4 * more_columns * more_columns, "ratio");
    double most_growth = 0;
    for (size_t i = 0; i < FIGURES; i++) {
        const double growth = large[i] / small[i] * (i >= KEPT ? 10 : 1);
        printf("  %-36s %10.3f %10.3f %8.2f\n", labels[i], small[i], large[i], growth);
        most_growth = fmax(most_growth, growth);
    }
    report("bytes a triangle, with all scratch", fmax(small[ALL], large[ALL]), AT_MOST, 128);
    if (on_gpu) report("growth of any time or memory", most_growth, AT_MOST, 12);
    measure_level(queries);
    return 0;
}
