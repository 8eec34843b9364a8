/* Takes the place of the folder `assimp` in a build without it. */
#include "importer.h"

bool kn_import_with_assimp(kn_model_data *data, const kn_model_source *source, kn_error *error)
{
    (void)data;
    return kn_set_error(error,
                        "%s: this Knead was built without Assimp, which it needs for FBX and glTF "
                        "1.0; export it as glTF 2.0",
                        source->path);
}
