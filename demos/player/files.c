/* knead new and knead check. */
#include <errno.h>
#include <string.h>

#include "commands.h"
#include "host.h"
#include "report.h"

bool write_starter(const char *path)
{
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST) return report("%s already exists; choose another name", path);
    if (!file) return report("cannot write %s: %s", path, strerror(errno));
    fputs(demo_find_file("kernels/scenes/internal/starter.cl").data, file);
    if (!close_output(file, path)) return false;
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
