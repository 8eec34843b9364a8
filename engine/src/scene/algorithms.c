/* @sort, @scan and @reduce, which run before the kernel that they stand above. */
#include "planner.h"

static const char *const tags[] = {"sort", "scan", "reduce", NULL}; /* by algorithm_kind */
static const char *const reductions[] = {"sum", "min", "max", "bounds", NULL}; /* by kn_reduction */

static scene_slot *take_buffer(note_reader *reader)
{
    char name[NAME_SIZE];
    if (!kn_note_word(reader, name)) {
        kn_note_misused(reader);
        return NULL;
    }
    scene_slot *slot = kn_scene_find_slot(&reader->planner->next, name);
    if (slot && is_used(slot) && !slot->is_image) return slot;
    kn_plan_fail(reader->planner, reader->note->place, "@%s: no kernel takes a buffer called '%s'",
                 reader->note->tag, name);
    return NULL;
}

static bool holds_words(const scene_slot *slot)
{
    return slot->stride == 4 &&
           (slot->scalar == KN_UINT || slot->scalar == KN_INT || slot->scalar == KN_FLOAT);
}

static bool finds_bounds(const scene_algorithm *it)
{
    return it->kind == ALGORITHM_REDUCE && it->reduction == KN_BOUNDS;
}

static size_t output_elements(const scene_algorithm *it)
{
    return it->kind != ALGORITHM_REDUCE ? it->input->elements : finds_bounds(it) ? 6 : 1;
}

static bool check_types(const note_reader *reader, const scene_algorithm *it)
{
    scene_planner *planner = reader->planner;
    const kn_place place = reader->note->place;
    const scene_slot *in = it->input, *out = it->output;
    if (finds_bounds(it) && (in->stride < 12 || (in->role == ROLE_STATE && in->scalar != KN_FLOAT)))
        return kn_plan_fail(planner, place,
                            "@reduce bounds needs three floats each, which '%s' lacks", in->name);
    if (!finds_bounds(it) && !holds_words(in))
        return kn_plan_fail(planner, place, "@%s needs '%s' to hold one uint, int or float each",
                            reader->note->tag, in->name);
    if (!out) return true;
    const kn_scalar scalar = it->kind == ALGORITHM_SORT ? KN_UINT
                             : finds_bounds(it)         ? KN_FLOAT
                                                        : in->scalar;
    if (out->role != ROLE_STATE || !holds_words(out) || out->scalar != scalar ||
        (out == in && it->kind != ALGORITHM_SCAN))
        return kn_plan_fail(planner, place, "@%s needs '%s' to be state of its own, of type %s *",
                            reader->note->tag, out->name,
                            scalar == KN_UINT  ? "uint"
                            : scalar == KN_INT ? "int"
                                               : "float");
    return !out->has_size || out->elements >= output_elements(it) ||
           kn_plan_fail(planner, place, "@%s needs %zu elements in '%s'; remove its @size",
                        reader->note->tag, output_elements(it), out->name);
}

static bool read_algorithm(scene_planner *planner, scene_stage *stage, const kn_note *note)
{
    static const char *const usages[] = {
        "a buffer of keys, then perhaps one for their order",
        "a buffer, then one for its running sums",
        "sum, min, max or bounds, a buffer, and one for the result"};
    scene_algorithm it = {.kind = (algorithm_kind)kn_scene_find_name(tags, note->tag)};
    note_reader reader = {planner, note, note->text, usages[it.kind]};
    if (it.kind == ALGORITHM_REDUCE) {
        char word[NAME_SIZE];
        kn_note_word(&reader, word);
        if (!reductions[kn_scene_find_name(reductions, word)]) return kn_note_misused(&reader);
        it.reduction = (kn_reduction)kn_scene_find_name(reductions, word);
    }
    if (!(it.input = take_buffer(&reader))) return false;
    if ((*reader.at || it.kind != ALGORITHM_SORT) && !(it.output = take_buffer(&reader)))
        return false;
    if (!kn_note_end(&reader) || !check_types(&reader, &it)) return false;
    if (stage->algorithm_count == MOST_ALGORITHMS)
        return kn_plan_fail(planner, note->place,
                            "a kernel has at most %d of @sort, @scan and @reduce", MOST_ALGORITHMS);
    stage->algorithms[stage->algorithm_count++] = it;

    scene_slot *const written[] = {it.output, it.kind == ALGORITHM_SORT ? it.input : NULL};
    for (size_t i = 0; i < 2; i++)
        if (written[i])
            *(stage->timing == AT_START ? &written[i]->written_once
                                        : &written[i]->written_each_frame) = true;
    if (!it.output || it.output->has_size) return true;
    it.output->has_size = it.kind == ALGORITHM_REDUCE;
    if (it.output->has_size || it.output->elements < output_elements(&it))
        it.output->elements = output_elements(&it);
    return true;
}

bool kn_plan_algorithms(scene_planner *planner, scene_stage *stage)
{
    EACH (const kn_note, note, planner->notes, planner->note_count)
        if (strcmp(note->kernel, stage->name) == 0 && tags[kn_scene_find_name(tags, note->tag)] &&
            !kn_plan_excuse(planner, read_algorithm(planner, stage, note)))
            return false;
    return true;
}

void kn_scene_run_algorithm(kn_scene *scene, const scene_algorithm *it)
{
    kn_scene_prepare_slot(scene, it->input);
    const kn_view input = view_of(it->input);
    const kn_view output =
        it->output ? (kn_view){buffer_of(it->output), .count = input.count} : (kn_view){0};
    const kn_address limit = kn_scene_limit(it->input);
    const kn_scalar scalar = finds_bounds(it) ? KN_FLOAT : it->input->scalar;
    switch (it->kind) {
    case ALGORITHM_SORT:
        kn_sort(scene->kn,
                &(kn_sort_desc){input, output, scalar, .indices = it->output, .limit = limit});
        kn_scene_note_write(it->input);
        break;
    case ALGORITHM_SCAN:
        kn_scan(scene->kn, &(kn_scan_desc){input, output, scalar, .limit = limit});
        break;
    case ALGORITHM_REDUCE:
        kn_reduce(scene->kn,
                  &(kn_reduce_desc){input, {output.buffer, 0}, it->reduction, scalar, limit});
        break;
    }
}
