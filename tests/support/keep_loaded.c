/* Preloaded under the sanitizers. GLFW unloads the GL driver as it ends, and the driver's own leaks
 * would then have no library's name for leaks.supp to match. */
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
