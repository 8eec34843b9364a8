/* A laptop with two GPUs gives a program the faster one if it exports these. */
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;

#ifdef __MINGW32__
/* Windows's shells leave wildcards to the program. */
int _dowildcard = -1;
#endif
