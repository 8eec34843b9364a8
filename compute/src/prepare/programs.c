/* The defines must be spelled as the layers spell them, which the compute.prepare test checks. */
#include "prepare/programs.h"

#include "algorithms/common.h"
#include "deform/launches.h"
#include "particles/system.h"

#include <knead/prepare.h>

#include <stdarg.h>
#include <stdio.h>

static void add(kn_program_list *list, const char *file, const char *defines, ...) KN_PRINTF(3, 4);
static void add(kn_program_list *list, const char *file, const char *defines, ...)
{
    kn_layer_program program = {.file = file};
    va_list values;
    va_start(values, defines);
    vsnprintf(program.defines, sizeof program.defines, defines, values);
    va_end(values);
    for (size_t i = 0; i < list->count; i++)
        if (kn_same_program(&list->items[i], &program)) return;
    if (list->count < KN_MOST_LAYER_PROGRAMS) list->items[list->count++] = program;
}

static void add_plain(kn_program_list *list, const char *file)
{
    add(list, file, "%s", "");
}

static void add_sort_and_scan(const kn_call *call, kn_program_list *list)
{
    if (call->form.nvidia) {
        add(list, "algorithms/sort_nvidia", "GROUP=%d ITEMS=%d", KN_NVIDIA_SORT_GROUP,
            KN_NVIDIA_SORT_ITEMS);
        add(list, "algorithms/scan_nvidia", "T=uint GROUP=%d FEW=%d MANY=%d", KN_NVIDIA_SCAN_GROUP,
            KN_NVIDIA_SCAN_FEW, KN_NVIDIA_SCAN_MANY);
    } else {
        add(list, "algorithms/sort", "GROUP=%u%s", call->form.group, call->form.subgroups);
        add(list, "algorithms/scan", "T=uint GROUP=%u%s", call->form.group, call->form.subgroups);
    }
    add_plain(list, "algorithms/copy");
}

static void add_particles(const kn_call *call, bool with_trees, kn_program_list *list)
{
    if (with_trees) add(list, "particles/system", "GROUP=%u TREES", kn_particle_group(call, true));
    add(list, "particles/system", "GROUP=%u", call->form.group);
    if (call->form.group > 1)
        add(list, "particles/system", "GROUP=%u LANE_WORDS=%d", call->form.group, KN_LANE_WORDS);
    add(list, "algorithms/scan", "T=float GROUP=%u%s", call->form.group, call->form.subgroups);
    add_sort_and_scan(call, list);
    add_plain(list, "particles/triangles");
    add_plain(list, "particles/renumber");
}

static void add_cloth(const kn_call *call, bool with_trees, kn_program_list *list)
{
    const uint32_t groups[] = {kn_group_for(call, KN_MOST_IN_GROUP), kn_group_for(call, 1), 0};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        for (int tree = 0; tree <= with_trees; tree++)
            add(list, "deform/cloth", "GROUP=%u SELF=0 TREE=%d", groups[i], tree);
    add_plain(list, "deform/normals");
}

static void add_deform(const kn_call *call, kn_program_list *list)
{
    const uint32_t groups[] = {kn_group_for(call, KN_MOST_IN_GROUP), kn_group_for(call, 1)};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        add(list, "deform/fused", "GROUP=%u", groups[i]);
        add(list, "deform/fused", "GROUP=%u NO_SOURCES", groups[i]);
    }
    add_plain(list, "deform/fused");
    add_plain(list, "deform/passes");
    add_plain(list, "deform/normals");
    add_plain(list, "deform/queries");
}

static void add_trees(const kn_call *call, kn_program_list *list)
{
    add_plain(list, "tree/rays");
    add_plain(list, "tree/nodes");
    add_plain(list, "tree/items");
    add_plain(list, "tree/fit");
    add_sort_and_scan(call, list);
    add(list, "algorithms/reduce", KN_BOUNDS_DEFINES " GROUP=%u", call->form.group);
    if (call->form.nvidia)
        add(list, "algorithms/reduce", KN_BOUNDS_DEFINES " GROUP=%u NVIDIA", call->form.group);
}

void kn_list_programs(const kn_call *call, uint32_t layers, kn_program_list *list)
{
    const bool with_trees = layers & KN_PREPARE_TREES;
    list->count = 0;
    if (layers & KN_PREPARE_PARTICLES) add_particles(call, with_trees, list);
    if (layers & KN_PREPARE_CLOTH) add_cloth(call, with_trees, list);
    if (layers & KN_PREPARE_DEFORM) add_deform(call, list);
    if (with_trees) add_trees(call, list);
}
