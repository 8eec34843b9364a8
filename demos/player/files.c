/* knead new and knead check. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "commands.h"
#include "gallery.h"
#include "host.h"
#include "json.h"
#include "process.h"
#include "report.h"

/* The headers are in the checkout, or installed beside the folder of programs. */
static void write_clangd_settings(FILE *file)
{
    char *program = find_own_program();
    char *folder = source_folder() ? g_build_filename(source_folder(), "kernels", NULL)
                                   : g_canonicalize_filename("../../include",
                                                             program ? program : "/usr/bin/knead");
    json_text(file,
              "If:\n  PathMatch: .*\\.cl\n"
              "CompileFlags:\n  Add: [-xcl, -cl-std=CL1.2, -isystem, ",
              folder);
    fputs("]\n", file);
    g_free(folder);
    g_free(program);
}

bool write_starter(const char *path)
{
    /* The empty file claims the name, so that no other is ever replaced. Windows's old C
     * library lacks fopen's x. */
    const int claim = g_open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (claim < 0 && errno == EEXIST) return report("%s already exists; choose another name", path);
    if (claim < 0) return cannot_write(path);
    g_close(claim, NULL);
    const bool is_effect = has_extension(path, ".json"), is_clangd = has_extension(path, ".clangd");
    const char *source = is_effect ? "assets/starter.json" : "kernels/scenes/internal/starter.cl";
    kn_output starter;
    if (kn_open_output(&starter, path) && is_clangd)
        write_clangd_settings(starter.file);
    else if (starter.file)
        fputs(demo_find_file(source).data, starter.file);
    if (!starter.file || !kn_commit_output(&starter)) {
        cannot_write(path);
        remove(path);
        return false;
    }
    printf("Wrote %s. %s\n", path,
           is_clangd ? "clangd now understands the .cl files in that folder and below."
                     : "Open it with knead run, then edit it and save.");
    if (!is_clangd && !is_effect) puts("For completion in an editor, run: knead new .clangd");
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

static bool check_kernels(kn_context *kn, const char *path, const demo_options *given)
{
    const kn_program_desc desc = {
        .path = path, .defines = given->defines.items, .include_dirs = given->include_dirs.items};
    return kn_load_program(kn, &desc).id;
}

/* Whatever went to the log as an error comes back in `error` too, with its place. */
static bool check_scene(kn_context *kn, const char *path, const demo_options *given)
{
    const kn_scene_desc desc = {
        .path = path, .defines = given->defines.items, .include_dirs = given->include_dirs.items};
    kn_error error;
    return kn_check_scene(kn, &desc, &error) || report("%s", error.text);
}

bool check_files(const options *given)
{
    host self = {.given = given};
    listener log = {0};
    kn_context *kn = open_context(&self, KN_SHARE_AUTO, &log);
    if (!kn) return report("%s", log.first_error.text);
    bool all_sound = true;
    for (const char *const *path = given->operands.items; *path; path++) {
        const bool is_effect = has_extension(*path, ".json");
        log.echo_errors = is_effect || !given->wiring;
        all_sound &= is_effect       ? check_effect(kn, *path)
                     : given->wiring ? check_scene(kn, *path, &given->demo)
                                     : check_kernels(kn, *path, &given->demo);
    }
    kn_destroy(kn);
    return all_sound;
}
