/* Runs Assimp on files that Knead reads for it, and so knows of. */
#include "assimp.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

typedef struct model_file {
    kn_model_data *data;
    const char *path;
    kn_bytes bytes;
    size_t size_so_far; /* with the files that it names */
    kn_error unread;    /* why the latest of those could not be opened */
} model_file;

typedef struct stream {
    struct aiFile calls;
    kn_bytes bytes;
    bool owns_bytes;
    size_t at;
} stream;

static size_t read_stream(struct aiFile *file, char *to, size_t size, size_t count)
{
    stream *from = (stream *)file;
    const size_t left = size ? (from->bytes.size - from->at) / size : 0;
    if (count > left) count = left;
    if (count) memcpy(to, from->bytes.data + from->at, size * count);
    from->at += size * count;
    return count;
}

static size_t tell_stream(struct aiFile *file)
{
    return ((stream *)file)->at;
}

static size_t measure_stream(struct aiFile *file)
{
    return ((stream *)file)->bytes.size;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    stream *in = (stream *)file;
    const size_t from = origin == aiOrigin_SET   ? 0
                        : origin == aiOrigin_CUR ? in->at
                                                 : in->bytes.size;
    if (from + offset > in->bytes.size) return aiReturn_FAILURE;
    in->at = from + offset;
    return aiReturn_SUCCESS;
}

static void close_stream(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    stream *opened = (stream *)file;
    if (opened->owns_bytes) free(opened->bytes.data);
    free(opened);
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *path, const char *mode)
{
    (void)mode;
    model_file *model = (model_file *)(void *)io->UserData;
    stream *opened = calloc(1, sizeof *opened);
    if (!opened) return NULL;
    opened->calls = (struct aiFile){.ReadProc = read_stream,
                                    .TellProc = tell_stream,
                                    .FileSizeProc = measure_stream,
                                    .SeekProc = seek_stream};
    opened->bytes = model->bytes;
    opened->owns_bytes = strcmp(path, model->path) != 0;
    if (opened->owns_bytes && !kn_read_whole_file(path, true, &opened->bytes, &model->unread)) {
        free(opened);
        return NULL;
    }
    if (!opened->owns_bytes) return &opened->calls;
    kn_limit_import(model->size_so_far += opened->bytes.size);
    if (kn_add_model_file(model->data, path)) return &opened->calls;
    close_stream(io, &opened->calls);
    return NULL;
}

const struct aiScene *kn_run_assimp(kn_importer *in)
{
    /* Validation keeps bad indices from the later steps. */
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    model_file model = {in->data, in->path, in->file, .size_so_far = in->file.size};
    struct aiFileIO io = {open_stream, close_stream, (char *)&model};
    kn_limit_import(model.size_so_far);
    const struct aiScene *scene = aiImportFileEx(in->path, steps, &io);
    kn_lift_import_limits();
    if (scene && scene->mRootNode) return scene;
    kn_refuse(in, "the model is damaged, or of a kind that Assimp does not read: %s%s%s",
              scene ? "it has no scene" : aiGetErrorString(), *model.unread.text ? "; " : "",
              model.unread.text);
    return NULL;
}
