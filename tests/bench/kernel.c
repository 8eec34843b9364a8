/* How close kn_run takes a plain kernel to the device's memory bandwidth, and what a count with
 * no divisor costs. */
#include "measure.h"

enum { LAUNCHES = 10, VALUES = 1021, VERTEX_SIZE = 3 * sizeof(float) };

static const float factor = 1.001f;
static const char *const source = "kernel void scale(global float *position, float factor) {\n"
                                  "    size_t i = get_global_id(0);\n"
                                  "    vstore3(vload3(i, position) * factor, i, position);\n"
                                  "}\n";

typedef struct scaling {
    kn_context *kn;
    kn_kernel kernel;
    kn_buffer buffer;
    size_t count;
} scaling;

typedef struct copying {
    plain_cl cl;
    cl_mem to, from;
    size_t size;
} copying;

static void scale(void *self)
{
    const scaling *job = self;
    kn_begin(job->kn);
    for (int i = 0; i < LAUNCHES; i++) kn_run(job->kn, job->kernel, job->count);
    kn_end(job->kn);
}

static void finish_scaling(void *self)
{
    kn_finish(((scaling *)self)->kn);
}

static void copy(void *self)
{
    const copying *job = self;
    for (int i = 0; i < LAUNCHES; i++)
        MUST(
            clEnqueueCopyBuffer(job->cl.queue, job->from, job->to, 0, 0, job->size, 0, NULL, NULL));
}

static void finish_copying(void *self)
{
    MUST(clFinish(((copying *)self)->cl.queue));
}

static scaling set_up_scaling(kn_context *kn, size_t count, const float *vertices)
{
    const kn_program program =
        kn_load_program(kn, &(kn_program_desc){.path = "scale.cl", .source = source});
    const scaling job = {
        kn, kn_create_kernel(kn, program, "scale"),
        kn_create_buffer(kn, &(kn_buffer_desc){.size = count * VERTEX_SIZE, .data = vertices}),
        count};
    kn_set_buffer(kn, job.kernel, "position", job.buffer);
    kn_set_float(kn, job.kernel, "factor", factor);
    stop_on_error(kn);
    return job;
}

static void check(const scaling *job, size_t runs, float *vertices)
{
    float expected[VALUES];
    for (size_t i = 0; i < VALUES; i++) {
        expected[i] = (float)(i + 1);
        for (size_t launch = 0; launch < runs * LAUNCHES; launch++) expected[i] *= factor;
    }
    kn_read(job->kn, job->buffer, 0, job->count * VERTEX_SIZE, vertices);
    stop_on_error(job->kn);
    for (size_t i = 0; i < job->count * 3; i++)
        if (vertices[i] != expected[i % VALUES]) test_die("float %zu is wrong", i);
}

int main(void)
{
    report_card();
    const bool gpu = plain_device_is_gpu();
    const size_t count = gpu ? 16 << 20 : 1 << 20, size = count * VERTEX_SIZE;
    const size_t prime_count = count - 3; /* prime at both sizes */
    float *vertices = zeroed(1, size);
    for (size_t i = 0; i < count * 3; i++) vertices[i] = (float)(i % VALUES + 1);

    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name()});
    scaling round = set_up_scaling(kn, count, vertices);
    scaling prime = set_up_scaling(kn, prime_count, vertices);
    copying plain = {.cl = plain_open(), .size = size};
    plain.to = plain_buffer(&plain.cl, size, NULL);
    plain.from = plain_buffer(&plain.cl, size, vertices);

    const char *const names[] = {"clEnqueueCopyBuffer", "scale", "scale, a prime count"};
    contender all[] = {{.self = &plain, .submit = copy, .finish = finish_copying},
                       {.self = &round, .submit = scale, .finish = finish_scaling},
                       {.self = &prime, .submit = scale, .finish = finish_scaling}};
    race(all, TEST_COUNT(all));
    check(&round, all[1].runs, vertices);
    check(&prime, all[2].runs, vertices);

    printf("\n%zu packed vertices\n", count);
    for (size_t i = 0; i < TEST_COUNT(all); i++) {
        const double ms = all[i].total_ms / LAUNCHES;
        printf("  %-28s %8.4f ms %8.1f GB/s read and written\n", names[i], ms,
               2e-6 * (double)size / ms);
    }
    if (gpu)
        report("share of the copy's bandwidth", all[0].total_ms / all[1].total_ms, AT_LEAST, 0.9);
    report("prime count / round count", all[2].total_ms / all[1].total_ms, AT_MOST, 1.2);

    MUST(clReleaseMemObject(plain.to));
    MUST(clReleaseMemObject(plain.from));
    plain_close(&plain.cl);
    kn_destroy(kn);
    free(vertices);
    return 0;
}
