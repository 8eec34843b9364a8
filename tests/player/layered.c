/* Linked into a copy of the player, this sends its GL calls through the test layer, which cannot
 * simulate `external` otherwise. */
#include <knead/engine.h>
#include <support/layer.h>

kn_gl_loader __real_kn_engine_loader(const kn_engine *engine);
kn_gl_loader __wrap_kn_engine_loader(const kn_engine *engine);

static kn_gl_loader engines_loader;

static kn_gl_function load_through_layer(const char *name)
{
    const kn_gl_function function = engines_loader(name);
    return function ? test_layer()->watch_gl(name, function) : NULL;
}

kn_gl_loader __wrap_kn_engine_loader(const kn_engine *engine)
{
    engines_loader = __real_kn_engine_loader(engine);
    return test_sharing_layer() ? load_through_layer : engines_loader;
}
