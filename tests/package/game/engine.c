/* Prints the number of a scene's vertices after drawing it. An argument replaces its mesh. */
#include <knead/scene.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    const char *source =
        "// @mesh grid:5\nkernel void k(global float4 *position) { position[0].y = 1; }";
    kn_error error = {""};
    kn_engine *engine = kn_create_engine(&(kn_engine_desc){.headless = true}, &error);
    kn_context *kn = engine ? kn_create(&(kn_desc){.gl_loader = kn_engine_loader(engine)}) : NULL;
    kn_scene *scene =
        kn ? kn_load_scene(engine, kn,
                           &(kn_scene_desc){.source = source, .mesh = argc > 1 ? argv[1] : NULL},
                           &error)
           : NULL;
    if (scene) {
        kn_begin(kn);
        kn_record_scene(scene, &(kn_scene_step){.dt = 1});
        kn_end(kn);
        kn_begin_drawing(engine, NULL);
        kn_draw_scene(scene, false);
        kn_end_drawing(engine);
        printf("%zu%s\n", kn_get_scene_info(scene)->elements, kn_last_error(kn));
    }
    kn_free_scene(scene);
    kn_destroy(kn);
    kn_destroy_engine(engine);
    return fputs(error.text, stderr) < 0;
}
