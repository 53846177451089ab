// Windows and its C library read these before main().

// A prompt leaves *.fbx to the program.
int _dowildcard = -1;

// On a laptop with two graphics chips, the faster one.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
