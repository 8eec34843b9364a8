#include <stdlib.h>

#include "commands.h"
#include "gallery.h"
#include "process.h"
#include "report.h"

static void list_demos(void)
{
    const gallery *list = get_gallery();
    for (size_t i = 0; i < list->count; i++)
        printf("%-10s %s\n", list->entries[i].name, list->entries[i].summary);
}

static bool run_command(const options *given, session *shared)
{
    switch (given->command) {
    case COMMAND_GALLERY:
    case COMMAND_RUN: return play(given, shared);
    case COMMAND_TUNE: return tune(given);
    case COMMAND_CHECK: return check_files(given);
    case COMMAND_INFO: return print_info(given);
    case COMMAND_NEW: return write_starter(given->operands.items[0]);
    case COMMAND_LIST: list_demos(); break;
    case COMMAND_HELP: print_help(); break;
    case COMMAND_VERSION: puts("knead " KN_VERSION); break;
    }
    return true;
}

int main(int argc, char **argv)
{
    static options given;
    prepare_process();
    if (!parse_options(argc, argv, &given)) return EXIT_USAGE;
    static session alone;
    session *shared = join_supervisor(sizeof *shared);
    if (!shared && given.command <= COMMAND_RUN && given.patience > 0)
        return supervise(&given, argv);
    if (!shared) shared = &alone;

    const bool ok = run_command(&given, shared) && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                                                    report("cannot write to standard output"));
    shared->phase = FINISHED;
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
