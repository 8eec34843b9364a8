#include "support.h"

#include <unistd.h>

const char *test_real_model(const char *name)
{
    const char *folder = getenv("KNEAD_MODELS");
    const char *path = test_join(folder ? folder : KNEAD_SOURCE_DIR "/../shared/models", name);
    if (access(path, R_OK) != 0) skip_because("there is no %s: set KNEAD_MODELS", path);
    return path;
}
