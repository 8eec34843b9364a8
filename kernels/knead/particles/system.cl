/* A particle system's kernels, as one program. */
#include <knead/particles/emit.cl>
#include <knead/particles/move.cl>
#include <knead/particles/show.cl>
