#include "stats.h"

#include <math.h>
#include <stdlib.h>

#include "json.h"

void add_frame_time(frame_times *times, double ms)
{
    times->ms[times->count++ % KEPT_FRAMES] = (float)ms;
    if (ms > times->longest_ms) times->longest_ms = (float)ms;
}

static int compare_floats(const void *a, const void *b)
{
    const float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

/* By nearest rank. */
static double percentile(const float *sorted, size_t count, size_t percent)
{
    return count ? sorted[(count * percent + 99) / 100 - 1] : 0;
}

static void write_kernels(FILE *file, kn_context *kn)
{
    const char *separator = "";
    kn_kernel kernel;
    for (size_t i = 0; (kernel = kn_kernel_at(kn, i)).id; i++) {
        kn_kernel_info info = {0};
        if (kn_get_kernel_info(kn, kernel, &info) != KN_OK || info.launches == 0) continue;
        fputs(separator, file);
        json_text(file, "\n  {\"name\": ", info.name);
        fprintf(file, ", \"ms\": %.6f, \"launches\": %llu, \"group\": [%zu, %zu, %zu]}",
                info.timing.median_ms, (unsigned long long)info.launches, info.last_group[0],
                info.last_group[1], info.last_group[2]);
        separator = ",";
    }
}

void demo_add_figure(demo_figures *figures, const char *name, double value)
{
    if (figures->count == MOST_FIGURES) return;
    snprintf(figures->items[figures->count].name, sizeof figures->items->name, "%s", name);
    figures->items[figures->count++].value = value;
}

static void write_figures(FILE *file, const demo_figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        json_text(file, ",\n ", figures->items[i].name);
        if (isfinite(figures->items[i].value))
            fprintf(file, ": %.15g", figures->items[i].value);
        else
            fputs(": null", file);
    }
}

bool write_stats(const char *path, const instance *demo, const demo_figures *figures,
                 frame_times *times)
{
    kn_context *kn = demo->kn;
    const kn_scene_info *scene = &demo->info;
    kn_output output;
    if (!kn_open_output(&output, path)) return cannot_write(path);
    FILE *file = output.file;
    kn_context_info context = {0};
    kn_device_info device = {0};
    kn_poll(kn);
    kn_get_info(kn, &context);
    kn_get_device_info(kn, &device);
    const size_t kept = times->count < KEPT_FRAMES ? (size_t)times->count : KEPT_FRAMES;
    qsort(times->ms, kept, sizeof *times->ms, compare_floats);

    json_text(file, "{\"share\": ", kn_share_name(context.share));
    json_text(file, ",\n \"device\": ", device.name);
    json_text(file, ",\n \"gl_renderer\": ", context.gl_renderer);
    fprintf(file,
            ",\n \"frames\": %llu,\n \"elements\": %zu,\n \"triangles\": %zu,\n"
            " \"frame_ms\": {\"median\": %.4f, \"p99\": %.4f, \"max\": %.4f},\n \"kernels\": [",
            (unsigned long long)times->count, scene->elements, scene->triangles,
            percentile(times->ms, kept, 50), percentile(times->ms, kept, 99), times->longest_ms);
    write_kernels(file, kn);
    fprintf(file,
            "],\n \"hand_overs\": %llu,\n \"bytes\": {\"fetched\": %llu, \"returned\": %llu},\n"
            " \"cache\": {\"hits\": %llu, \"misses\": %llu},\n"
            " \"reloads\": {\"ok\": %llu, \"failed\": %llu}",
            (unsigned long long)context.hand_overs, (unsigned long long)context.bytes_fetched,
            (unsigned long long)context.bytes_returned, (unsigned long long)context.cache_hits,
            (unsigned long long)context.cache_misses, (unsigned long long)context.reloads_ok,
            (unsigned long long)context.reloads_failed);
    write_figures(file, figures);
    fputs("}\n", file);
    return kn_commit_output(&output) || cannot_write(path);
}
