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
    kn_output starter;
    if (kn_open_output(&starter, path))
        fputs(demo_find_file("kernels/scenes/internal/starter.cl").data, starter.file);
    if (!starter.file || !kn_commit_output(&starter)) {
        cannot_write(path);
        remove(path);
        return false;
    }
    printf("Wrote %s. Open it with knead run, then edit it and save.\n", path);
    return true;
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
        const kn_program program =
            kn_load_program(kn, &(kn_program_desc){.path = *path,
                                                   .defines = given->demo.defines.items,
                                                   .include_dirs = given->demo.include_dirs.items});
        all_built &= program.id != 0;
    }
    kn_destroy(kn);
    return all_built;
}
