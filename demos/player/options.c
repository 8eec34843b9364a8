#include "options.h"

#include <getopt.h>
#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <knead/layer.h>

#include "common/parse.h"

enum { LARGEST_WINDOW = 16384, MOST_SAMPLES = 32 };

enum {
    GALLERY = 1 << COMMAND_GALLERY,
    RUN = 1 << COMMAND_RUN,
    TUNE = 1 << COMMAND_TUNE,
    CHECK = 1 << COMMAND_CHECK,
    INFO = 1 << COMMAND_INFO,
    PLAY = GALLERY | RUN,
    SCENE = PLAY | TUNE,
    ANY = ~0
};

static const struct {
    const char *name, *operand;
    size_t most_operands;
} commands[] = {
    [COMMAND_GALLERY] = {"", NULL, 0},
    [COMMAND_RUN] = {"run", "a demo's name, a .cl file or a .json effect", 1},
    [COMMAND_TUNE] = {"tune", "a demo's name or a .cl file", 1},
    [COMMAND_CHECK] = {"check", "a .cl file or a .json effect", WORD_LIST_CAPACITY},
    [COMMAND_INFO] = {"info", NULL, 0},
    [COMMAND_LIST] = {"list", NULL, 0},
    [COMMAND_NEW] = {"new", "the name of a .cl or .json file to create", 1},
    [COMMAND_HELP] = {"help", NULL, 0},
};

static KN_PRINTF(1, 2) bool bad_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("knead: ", stderr);
    vfprintf(stderr, format, values);
    fputs(" (see knead --help)\n", stderr);
    va_end(values);
    return false;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

bool is_image_export(const char *path)
{
    return has_extension(path, ".png") || has_extension(path, ".hdr");
}

static bool append(word_list *list, const char *word)
{
    if (list->count == WORD_LIST_CAPACITY)
        return bad_usage("'%s' is past the limit of %d of its kind", word, WORD_LIST_CAPACITY);
    list->items[list->count++] = word;
    return true;
}

static bool parse_seconds(const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    if (*end == '/') *seconds /= strtod(end + 1, &end);
    return !*end && isfinite(*seconds) && *seconds > 0;
}

static bool parse_camera(const char *text, options *parsed)
{
    size_t count = 0;
    char *end = NULL;
    do {
        parsed->camera[count] = strtod(text, &end);
        if (end == text || !isfinite((float)parsed->camera[count++])) return false;
        text = end + 1;
    } while (*end == ',' && count < 6);
    parsed->camera_count = count;
    return !*end && (count == 2 || ((count == 3 || count == 6) && parsed->camera[2] > 0));
}

static bool parse_share(const char *text, kn_share *share)
{
    for (*share = KN_SHARE_AUTO; *share < KN_SHARE_NONE; ++*share)
        if (strcmp(text, kn_share_name(*share)) == 0) return true;
    return false;
}

typedef struct flag {
    const char *name;
    int key;
    int commands;
    const char *takes; /* NULL for a switch */
} flag;

/* A flag of one letter is its own key; the other keys only need to differ. */
static const flag flags[] = {
    {"--mesh", 'm', SCENE, "cube, sphere, grid:N or a model file"},
    {"--clip", 'c', SCENE, "an animation's name"},
    {"--points", 'p', SCENE, "a whole number above 0"},
    {"--image", 'i', SCENE, NULL},
    {"--kernel", 'k', SCENE, "a kernel's name"},
    {"--bind", 'b', SCENE, "ARG=NAME"},
    {"--set", 's', SCENE, "NAME=VALUE"},
    {"--2d", '2', SCENE, NULL},
    {"-D", 'D', SCENE | CHECK, "NAME or NAME=VALUE"},
    {"-I", 'I', SCENE | CHECK, "a folder"},
    {"--draw", 'w', SCENE, "points, sprites or splat"},
    {"--validate", 'v', PLAY, NULL},
    {"--patience", 'e', PLAY, "seconds, or 0 to run unwatched in one process"},
    {"--camera", 'C', PLAY, "YAW,PITCH in degrees, then perhaps ,DISTANCE and then ,X,Y,Z"},
    {"--share", 'a', SCENE, "auto, gl, external, mapped or copy"},
    {"--device", 'd', SCENE | CHECK | INFO, "part of a device's name"},
    {"--size", 'z', SCENE, "WxH, each from 1 to 16384"},
    {"--samples", 'A', PLAY, "a whole number from 1 to 32"},
    {"--headless", 'H', SCENE | INFO, NULL},
    {"--frames", 'f', PLAY, "a whole number above 0"},
    {"--dt", 't', SCENE, "seconds above 0, such as 0.01 or 1/60"},
    {"--screenshot", 'P', PLAY, "a .png file"},
    {"--record", 'R', PLAY, "a .gif or .mp4 file"},
    {"--trace", 'T', PLAY, "a file"},
    {"--export", 'E', PLAY, "an .obj, .ply, .png or .hdr file"},
    {"--stats", 'S', PLAY, "a file"},
    {"--json", 'j', INFO, NULL},
    {"--wiring", 'W', CHECK, NULL},
    {"--help", 'h', ANY, NULL},
    {"--version", 'V', ANY, NULL},
};
enum { FLAG_COUNT = sizeof flags / sizeof *flags };

/* Where any name would do, a forgotten one must not swallow the next flag. */
static bool is_flag(const char *word)
{
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (strcmp(flags[i].name, word) == 0) return true;
    return false;
}

/* Returns whether `value` is what the flag takes. */
static bool store(options *parsed, int key, const char *value)
{
    demo_options *demo = &parsed->demo;
    uint64_t count = 0;
    switch (key) {
    case 'm': demo->mesh = value; break;
    case 'c': demo->clip = value; break;
    case 'i': demo->image = true; break;
    case '2': demo->launch_2d = true; break;
    case 'v': parsed->validate = true; break;
    case 'd': parsed->device = value; break;
    case 'H': parsed->headless = true; break;
    case 'T': parsed->trace = value; return !is_flag(value);
    case 'S': parsed->stats = value; return !is_flag(value);
    case 'j': parsed->json = true; break;
    case 'W': parsed->wiring = true; break;
    case 'k': return append(&demo->kernels, value);
    case 'b': return kn_split_name_value(value).value && append(&demo->binds, value);
    case 's': return kn_split_name_value(value).value && append(&demo->sets, value);
    case 'D': return append(&demo->defines, value);
    case 'I': return append(&demo->include_dirs, value);
    case 'a': return parse_share(value, &parsed->share);
    case 'z': return kn_parse_size(value, LARGEST_WINDOW, &parsed->width, &parsed->height);
    case 'f': return kn_parse_count(value, UINT64_MAX, &parsed->frames);
    case 't': return parse_seconds(value, &parsed->dt);
    case 'e': return parse_seconds(value, &parsed->patience) || strcmp(value, "0") == 0;
    case 'C': return parse_camera(value, parsed);
    case 'p':
        if (!kn_parse_count(value, SIZE_MAX, &count)) return false;
        demo->points = (size_t)count;
        break;
    case 'A':
        if (!kn_parse_count(value, MOST_SAMPLES, &count)) return false;
        parsed->samples = (uint32_t)count;
        break;
    case 'w':
        demo->draw = value;
        return strcmp(value, "points") == 0 || strcmp(value, "sprites") == 0 ||
               strcmp(value, "splat") == 0;
    case 'P': parsed->screenshot = value; return has_extension(value, ".png");
    case 'R':
        parsed->record = value;
        return has_extension(value, ".gif") || has_extension(value, ".mp4");
    case 'E':
        parsed->export_path = value;
        return has_extension(value, ".obj") || has_extension(value, ".ply") ||
               is_image_export(value);
    default: break;
    }
    return true;
}

static const flag *flag_with_key(int key)
{
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (flags[i].key == key) return &flags[i];
    return NULL;
}

/* Collects every word that is no flag as an operand, and notes in `given` which flags came. */
static bool parse_flags(int argc, char **argv, options *parsed, bool given[FLAG_COUNT])
{
    struct option long_flags[FLAG_COUNT + 1] = {{0}};
    for (size_t i = 0, count = 0; i < FLAG_COUNT; i++)
        if (flags[i].name[1] == '-')
            long_flags[count++] =
                (struct option){flags[i].name + 2, flags[i].takes ? required_argument : no_argument,
                                NULL, flags[i].key};

    for (int key = 0; (key = getopt_long(argc, argv, "-:D:I:h", long_flags, NULL)) != -1;) {
        if (key == 1) {
            if (!append(&parsed->operands, optarg)) return false;
            continue;
        }
        const flag *found = flag_with_key(key == ':' ? optopt : key);
        if (!found && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            return bad_usage("unknown option '-%c'", optopt);
        if (!found) return bad_usage("unknown option '%s'", argv[optind - 1]);
        if (key == ':') return bad_usage("%s takes %s", found->name, found->takes);
        const char *value = found->takes ? optarg : "";
        if ((found->takes && !*value) || !store(parsed, key, value))
            return bad_usage("%s takes %s, not '%s'", found->name, found->takes, value);
        given[found - flags] = true;
    }
    for (int i = optind; i < argc; i++)
        if (!append(&parsed->operands, argv[i])) return false;
    return true;
}

static bool take_command(options *parsed)
{
    word_list *operands = &parsed->operands;
    if (operands->count == 0) return true;
    const char *word = operands->items[0];
    memmove(operands->items, operands->items + 1, operands->count-- * sizeof *operands->items);
    for (command c = COMMAND_RUN; c <= COMMAND_HELP; c++)
        if (strcmp(word, commands[c].name) == 0) parsed->command = c;
    if (parsed->command == COMMAND_GALLERY)
        return bad_usage("unknown command '%s'; to open a scene, use knead run SCENE", word);

    const size_t most = commands[parsed->command].most_operands;
    if (most > 0 && operands->count == 0)
        return bad_usage("%s needs %s", word, commands[parsed->command].operand);
    if (operands->count > most) return bad_usage("unexpected '%s'", operands->items[most]);
    return true;
}

bool parse_options(int argc, char **argv, options *parsed)
{
    bool given[FLAG_COUNT] = {0};
    *parsed = (options){.width = 1280, .height = 720, .patience = 8};
    if (!parse_flags(argc, argv, parsed, given)) return false;
    if (given[flag_with_key('h') - flags])
        parsed->command = COMMAND_HELP;
    else if (given[flag_with_key('V') - flags])
        parsed->command = COMMAND_VERSION;
    if (parsed->command != COMMAND_GALLERY) return true;

    if (!take_command(parsed)) return false;
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (given[i] && !(flags[i].commands & (1 << parsed->command)))
            return bad_usage("%s is not an option of 'knead%s%s'", flags[i].name,
                             parsed->command ? " " : "", commands[parsed->command].name);
    if ((parsed->demo.mesh != NULL) + (parsed->demo.points > 0) + parsed->demo.image > 1)
        return bad_usage("give only one of --mesh, --points and --image");
    if (parsed->frames && parsed->dt == 0) parsed->dt = 1.0 / 60;
    return true;
}

void print_help(void)
{
    puts("Knead runs OpenCL kernels on OpenGL geometry, in place, and reloads them as you edit.\n"
         "\n"
         "  knead                    open the gallery\n"
         "  knead run SCENE          open a built-in demo, a .cl scene or a .json effect\n"
         "  knead list               list the built-in demos\n"
         "  knead new FILE           write a starter .cl scene or .json effect\n"
         "  knead new .clangd        let an editor find <knead/*.cl>\n"
         "  knead check FILE...      look for mistakes, and run nothing\n"
         "    --wiring               in a scene's comments and arguments too\n"
         "  knead tune SCENE         search group sizes and @tune values; remember the best\n"
         "  knead info [--json]      devices, the GL context, and which ways to share work\n"
         "  knead --help, --version\n"
         "\n"
         "The scene (these override its comments):\n"
         "  --mesh cube|sphere|grid:N|FILE   work on a mesh\n"
         "  --clip NAME                      play that animation of the model\n"
         "  --points N                       work on N points\n"
         "  --image                          work on an image\n"
         "  --kernel NAME                    run only the kernels named so\n"
         "  --bind ARG=NAME                  treat the argument ARG as if it were called NAME\n"
         "  --set NAME=VALUE                 give an argument a value: 0.5, or 1,0.5,0\n"
         "  --2d                             launch every kernel over the grid in 2D\n"
         "  --draw points|sprites|splat      how to draw points, or a mesh's vertices\n"
         "  -D NAME=VALUE, -I DIR            a define, an include folder\n"
         "\n"
         "The run:\n"
         "  --device TEXT                    part of an OpenCL device's name\n"
         "  --share auto|gl|external|mapped|copy\n"
         "  --size WxH                       1280x720 by default\n"
         "  --samples N                      smooth meshes' edges; 4 by default, 1 with no GPU\n"
         "  --headless                       open no window\n"
         "  --frames N                       stop after N frames, at a fixed step\n"
         "  --dt SECONDS                     the fixed step; 1/60 by default\n"
         "  --validate                       name the kernel that writes a NaN or out of bounds\n"
         "  --patience SECONDS               how long one kernel may run; 8 by default\n"
         "  --camera YAW,PITCH,DISTANCE      the first view, in degrees\n"
         "\n"
         "Files to write:\n"
         "  --screenshot FILE.png            the last frame\n"
         "  --export FILE.obj|.ply           the last frame's geometry\n"
         "  --export FILE.png|.hdr           a scene's images\n"
         "  --record FILE.gif|.mp4           every frame, through ffmpeg\n"
         "  --stats FILE.json                frame and kernel times\n"
         "  --trace FILE.json                host and device spans, for Perfetto\n"
         "\n"
         "Exits 0 on success, 1 on a failure and 2 on bad usage.");
}
