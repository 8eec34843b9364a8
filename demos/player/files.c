/* knead new and knead check. */
#include <errno.h>

#include "commands.h"
#include "host.h"
#include "report.h"

bool write_starter(const char *path)
{
    /* The empty file claims the name, so that no other is ever replaced. */
    FILE *claim = fopen(path, "wx");
    if (!claim && errno == EEXIST) return report("%s already exists; choose another name", path);
    if (!claim) return cannot_write(path);
    fclose(claim);
    const char *source =
        has_extension(path, ".json") ? "assets/starter.json" : "kernels/scenes/internal/starter.cl";
    kn_output starter;
    if (kn_open_output(&starter, path)) fputs(demo_find_file(source).data, starter.file);
    if (!starter.file || !kn_commit_output(&starter)) {
        cannot_write(path);
        remove(path);
        return false;
    }
    printf("Wrote %s. Open it with knead run, then edit it and save.\n", path);
    return true;
}

/* A game may supply a texture itself, so a missing one is only a warning. */
static bool check_effect(kn_context *kn, const char *path)
{
    const kn_particles pool = kn_create_particles(kn, &(kn_particles_desc){.capacity = 1});
    const bool is_sound = pool.id && kn_load_effect(kn, pool, path).id;
    kn_particles_info info = {0};
    kn_particle_look look;
    if (is_sound) kn_get_particles_info(kn, pool, &info);
    for (size_t i = 0; i < info.look_count; i++)
        if (kn_get_particle_look(kn, pool, i, &look) == KN_OK && *look.texture &&
            !is_regular_file(look.texture))
            report("%s: warning: there is no texture %s", path, look.texture);
    kn_destroy_particles(kn, pool);
    return is_sound;
}

bool check_files(const options *given)
{
    host self = {.given = given};
    listener log = {0};
    kn_context *kn = open_context(&self, KN_SHARE_AUTO, &log);
    if (!kn) return report("%s", log.first_error.text);
    log.echo_errors = true;
    bool all_built = true;
    for (const char *const *path = given->operands.items; *path; path++) {
        if (has_extension(*path, ".json")) {
            all_built &= check_effect(kn, *path);
            continue;
        }
        const kn_program program =
            kn_load_program(kn, &(kn_program_desc){.path = *path,
                                                   .defines = given->demo.defines.items,
                                                   .include_dirs = given->demo.include_dirs.items});
        all_built &= program.id != 0;
    }
    kn_destroy(kn);
    return all_built;
}
