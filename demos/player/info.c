/* knead info: the devices, the GL context, and each way to share, tried for real. */
#include "commands.h"
#include "host.h"
#include "json.h"
#include "report.h"

enum { MOST_DEVICES = 64 };

typedef struct way {
    bool works;
    kn_error reason;
} way;

typedef struct findings {
    kn_device_info devices[MOST_DEVICES], chosen;
    size_t device_count;
    kn_context_info context;
    kn_error gl_problem;
    way ways[KN_SHARE_NONE];
} findings;

static const char *const why_it_works[KN_SHARE_NONE] = {
    [KN_SHARE_GL] = "cl_khr_gl_sharing passed the self-test",
    [KN_SHARE_EXTERNAL] = "memory exported by Vulkan passed the self-test",
    [KN_SHARE_MAPPED] = "a persistently mapped GL buffer passed the self-test",
    [KN_SHARE_COPY] = "staging through the host passed the self-test"};

static const char *type_name(kn_device_type type)
{
    return type == KN_DEVICE_GPU ? "gpu" : type == KN_DEVICE_CPU ? "cpu" : "other";
}

static way try_way(host *on, kn_share share)
{
    if (!on->engine) return (way){.reason = {"there is no GL context"}};
    listener log = {.quiet = true};
    kn_context *kn = open_context(on, share, &log);
    way found = {.works = kn != NULL, .reason = log.first_error};
    if (kn) snprintf(found.reason.text, sizeof found.reason.text, "%s", why_it_works[share]);
    kn_destroy(kn);
    return found;
}

static void print_text(const findings *found)
{
    printf("knead %s\n\nOpenCL devices\n", KN_VERSION);
    for (size_t i = 0; i < found->device_count; i++) {
        const kn_device_info *device = &found->devices[i];
        printf(
            "  %s (%s)\n"
            "    %s; %s; driver %s\n"
            "    %u compute units at %u MHz; %.1f GiB, %.1f GiB a buffer; %s images, %s doubles\n",
            device->name, type_name(device->type), device->platform, device->version,
            device->driver, device->compute_units, device->clock_mhz,
            (double)device->memory / (1 << 30), (double)device->max_buffer_size / (1 << 30),
            device->images ? "with" : "no", device->doubles ? "with" : "no");
    }
    printf("\nIn use\n  device    %s\n", found->chosen.name);
    if (*found->gl_problem.text)
        printf("  GL        none: %s\n", found->gl_problem.text);
    else
        printf("  GL        %s, through %s\n", found->context.gl_renderer,
               found->context.gl_binding);
    printf("  share     %s\n  cache     %s\n\nWays to share\n", kn_share_name(found->context.share),
           *found->context.cache_dir ? found->context.cache_dir : "none");
    for (kn_share share = KN_SHARE_GL; share < KN_SHARE_NONE; share++)
        printf("  %-9s %s: %s\n", kn_share_name(share), found->ways[share].works ? "works" : "no",
               found->ways[share].reason.text);
}

static void print_json_device(const kn_device_info *device)
{
    json_text(stdout, "\n  {\"name\": ", device->name);
    json_text(stdout, ", \"type\": ", type_name(device->type));
    json_text(stdout, ", \"vendor\": ", device->vendor);
    json_text(stdout, ",\n   \"platform\": ", device->platform);
    json_text(stdout, ", \"version\": ", device->version);
    json_text(stdout, ", \"driver\": ", device->driver);
    printf(",\n   \"compute_units\": %u, \"clock_mhz\": %u, \"memory\": %llu, "
           "\"max_buffer_size\": %llu, \"local_memory\": %llu, \"max_group_size\": %llu,\n"
           "   \"little_endian\": %s, \"host_memory\": %s, \"images\": %s, \"doubles\": %s, "
           "\"lists_gl_sharing\": %s}",
           device->compute_units, device->clock_mhz, (unsigned long long)device->memory,
           (unsigned long long)device->max_buffer_size, (unsigned long long)device->local_memory,
           (unsigned long long)device->max_group_size, json_bool(device->little_endian),
           json_bool(device->host_memory), json_bool(device->images), json_bool(device->doubles),
           json_bool(device->lists_gl_sharing));
}

static void print_json(const findings *found)
{
    json_text(stdout, "{\"version\": ", KN_VERSION);
    json_text(stdout, ",\n \"device\": ", found->chosen.name);
    json_text(stdout, ",\n \"share\": ", kn_share_name(found->context.share));
    json_text(stdout, ",\n \"gl_renderer\": ", found->context.gl_renderer);
    json_text(stdout, ",\n \"gl_binding\": ", found->context.gl_binding);
    json_text(stdout, ",\n \"gl_error\": ", found->gl_problem.text);
    json_text(stdout, ",\n \"cache_dir\": ", found->context.cache_dir);
    fputs(",\n \"devices\": [", stdout);
    for (size_t i = 0; i < found->device_count; i++) {
        if (i) putchar(',');
        print_json_device(&found->devices[i]);
    }
    fputs("],\n \"ways\": [", stdout);
    for (kn_share share = KN_SHARE_GL; share < KN_SHARE_NONE; share++) {
        json_text(stdout, share == KN_SHARE_GL ? "\n  {\"name\": " : ",\n  {\"name\": ",
                  kn_share_name(share));
        printf(", \"works\": %s", json_bool(found->ways[share].works));
        json_text(stdout, ", \"reason\": ", found->ways[share].reason.text);
        putchar('}');
    }
    puts("]}");
}

bool print_info(const options *given)
{
    static findings found;
    host self = {.given = given, .engine = open_hidden_engine(given, &found.gl_problem)};
    if (self.engine) found.gl_problem.text[0] = '\0';
    for (kn_share share = KN_SHARE_GL; share < KN_SHARE_NONE; share++)
        found.ways[share] = try_way(&self, share);

    listener log = {0};
    kn_context *kn = open_context(&self, KN_SHARE_AUTO, &log);
    if (kn) {
        const size_t count = kn_list_devices(found.devices, MOST_DEVICES);
        found.device_count = count < MOST_DEVICES ? count : MOST_DEVICES;
        kn_get_device_info(kn, &found.chosen);
        kn_get_info(kn, &found.context);
        (given->json ? print_json : print_text)(&found);
    } else {
        report("%s", log.first_error.text);
    }
    const bool opened = kn != NULL;
    kn_destroy(kn);
    return close_host(&self) && opened;
}
