/* Edits to a running scene. `age` counts the frames that its state has lived through, and `mark`
 * remembers the first version that saw it, so the exported geometry shows what survived. */
#include "player.h"

#include <math.h>
#include <signal.h>

#define I "get_global_id(0)"
#define COUNT(type, version)                                                                       \
    "kernel void count(global " type " *age, global int *mark)\n"                                  \
    "{ age[" I "] += 1; if (!mark[" I "]) mark[" I "] = " version "; }\n"
#define SHOW(type, more, z)                                                                        \
    "kernel void show(global float *position, global const " type                                  \
    " *age, global const int *mark,\n"                                                             \
    "                 int frame" more ")\n"                                                        \
    "{ vstore3((float3)(mark[" I "], frame + 1 - age[" I "], " z "), " I ", position); }\n"
#define GRID "// @mesh grid:3\n"

static const char first[] = GRID COUNT("int", "1") SHOW("int", "", "0");

typedef struct session {
    const char *scene, *trace, *model, *stats;
    test_process player;
    size_t reloads;
} session;

static session begin(const char *source)
{
    const char *folder = test_folder();
    session s = {.scene = test_write(test_join(folder, "live.cl"), source),
                 .trace = test_join(folder, "trace.json"),
                 .model = test_join(folder, "out.obj"),
                 .stats = test_join(folder, "stats.json")};
    s.player = start_scene(
        s.scene, WORDS("--trace", s.trace, "--export", s.model, "--stats", s.stats), NULL);
    await_frame(s.trace);
    return s;
}

static void edit(session *s, const char *source)
{
    save_file(s->scene, source);
    await_message(s->player, "reloaded", ++s->reloads);
}

static void edit_badly(session *s, const char *source, const char *error)
{
    save_file(s->scene, source);
    await_message(s->player, error, 1);
    await_frame(s->trace);
}

static mesh end(session *s, int mark, double z)
{
    const test_output output = stop_player(s->player, SIGTERM);
    if (output.code != 0) fail_msg("knead exited with %d:\n%s", output.code, output.err);
    const mesh last = read_obj(s->model);
    assert_true(last.vertex_count > 0);
    for (size_t i = 0; i < last.vertex_count; i++) {
        assert_near(last.vertices[i].position[0], mark, 0);
        assert_near(last.vertices[i].position[1], 0, 0);
        assert_near(last.vertices[i].position[2], z, 0);
    }
    return last;
}

static void state_survives_while_kernels_buffers_and_comments_come_and_go(void **state)
{
    (void)state;
    session s = begin(first);
    edit(&s, GRID "// @set gain=4\n" COUNT(
                 "int",
                 "2") "kernel void paint(global float *color, global float *extra) { color[3 * " I
                      "] = extra[" I "] = 0.5f; }\n" SHOW("int", ", float gain", "gain"));
    /* `gain` goes back from the comment's value to a default, and `rest_position` is the model's.
     */
    edit(&s, GRID "// @draw points\n" COUNT("int", "3")
                 SHOW("int", ", global const float *rest_position,\nfloat gain // @param 7\n",
                      "gain + rest_position[0]"));
    const mesh last = end(&s, 1, 6);
    assert_int_equal(last.triangle_count, 0);
    assert_near(last.vertices[0].color[0], 1, 0);
}

static void a_new_type_for_state_resets_the_scene(void **state)
{
    (void)state;
    session s = begin(first);
    edit(&s, GRID COUNT("float", "2") SHOW("float", "", "0"));
    end(&s, 2, 0);
}

static void a_new_subject_resets_the_scene(void **state)
{
    (void)state;
    session s = begin(first);
    edit(&s, "// @image 8x8\nkernel void fill(global float4 *image) {}\n");
    edit(&s, "// @points 5\n" COUNT("int", "2") SHOW("int", "", "0"));
    assert_int_equal(end(&s, 2, 0).vertex_count, 5);
}

/* The scene resets only for the first edit, which adds objects. */
static void comments_about_objects_come_and_go(void **state)
{
    (void)state;
#define OBJECTS                                                                                    \
    GRID                                                                                           \
        "// @object dots points 9 @object skin image 2x2 @object tile mesh grid:2\n"               \
        "#include <knead/neighbours.cl>\n#include <knead/topology.cl>\n#include <knead/tree.cl>\n"
    session s = begin(first);
    edit(&s, OBJECTS COUNT("int", "2") SHOW("int", "", "0"));
    edit(&s, OBJECTS "// @stage @bounds 0 0 0 1 1 1 @camera 1, 2 @neighbours dots 0.5 @input none\n"
                     "// @texture tile skin @instance tile dots @slider gain 3\n" //
         COUNT("int", "3") "// @sort keys @scan keys keys @reduce sum mark total @per_frame\n"
                           "// @over dots\nkernel void k(global int *keys, global int *total, "
                           "read_only image2d_t none, global const kn_tree *tile_tree, global "
                           "const kn_point_grid *dots_grid, global const kn_topology *t) {}\n" //
         SHOW("int", ", float gain", "gain"));
    edit(&s, OBJECTS "// @slider gain 5\n" COUNT("int", "4") SHOW("int", ", float gain", "gain"));
    assert_int_equal(stop_player(s.player, SIGTERM).code, 0);
    const mesh last = read_obj(s.model);
    assert_int_equal(last.vertex_count, 9 + 9 + 4);
    assert_memory_equal(last.vertices[8].position, ((const float[]){2, 0, 5}), sizeof(float[3]));
}

#define IDLE "kernel void idle(global float *position) {}\n"
#define BAKER "// @mesh \"" KNEAD_SOURCE_DIR "/assets/baker.glb\"\n"

static mesh mesh_after_edit(const char *before, const char *after)
{
    session s = begin(before);
    edit(&s, after);
    assert_int_equal(stop_player(s.player, SIGTERM).code, 0);
    return read_obj(s.model);
}

static void subdivision_comes_and_goes(void **state)
{
    (void)state;
    const char *const coarse = GRID IDLE, *const fine = GRID "// @subdivide 512\n" IDLE;
    assert_in_range(mesh_after_edit(coarse, fine).triangle_count, 256, 1024);
    assert_int_equal(mesh_after_edit(fine, coarse).triangle_count, 8);
}

static void a_clip_starts_when_its_comment_comes(void **state)
{
    (void)state;
    const mesh still = mesh_after_edit(BAKER IDLE, BAKER "\n" IDLE);
    const mesh posed = mesh_after_edit(BAKER IDLE, BAKER "// @clip\n" IDLE);
    assert_int_equal(posed.vertex_count, still.vertex_count);
    float farthest = 0;
    for (size_t i = 0; i < still.vertex_count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            farthest = fmaxf(farthest, fabsf(posed.vertices[i].position[axis] -
                                             still.vertices[i].position[axis]));
    assert_true(farthest > 0.01f);
}

static void a_bad_save_keeps_the_last_good_version(void **state)
{
    (void)state;
    session s = begin(first);
    edit_badly(&s, GRID "kernel void count() { oops; }\n", "live.cl:2:23: error: ");
    edit_badly(&s, "// @points 7\n" COUNT("float", "2") SHOW("float", ", float unset", "0"),
               "live.cl:5:35: error: 'unset'");
    edit_badly(&s, "// @points 1000000000000\n" COUNT("int", "2") SHOW("int", "", "0"),
               "live.cl:1:4: error: ");
    edit_badly(&s, "", "live.cl:1:1: error: ");
    edit(&s, GRID COUNT("int", "2") SHOW("int", "", "9"));
    assert_int_equal(end(&s, 1, 9).vertex_count, 9);
    const cJSON *reloads = json_member(read_json(s.stats), "reloads");
    assert_near(json_number(reloads, "ok"), 1, 0);
    assert_near(json_number(reloads, "failed"), 4, 0);
}

static void a_scene_that_starts_broken_waits_to_be_mended(void **state)
{
    (void)state;
    for (const char *const *broken =
             WORDS("kernel void count() { oops; }\n", "kernel void count(int oops) {}\n");
         *broken; broken++) {
        session s = begin(*broken);
        await_message(s.player, "live.cl:1:23: error: ", 1);
        edit(&s, first);
        end(&s, 1, 0);
        assert_int_equal(count_parts(keep(test_read(s.player.err_path, NULL)), "error:"), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_survives_while_kernels_buffers_and_comments_come_and_go),
        cmocka_unit_test(a_new_type_for_state_resets_the_scene),
        cmocka_unit_test(a_new_subject_resets_the_scene),
        cmocka_unit_test(comments_about_objects_come_and_go),
        cmocka_unit_test(subdivision_comes_and_goes),
        cmocka_unit_test(a_clip_starts_when_its_comment_comes),
        cmocka_unit_test(a_bad_save_keeps_the_last_good_version),
        cmocka_unit_test(a_scene_that_starts_broken_waits_to_be_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
