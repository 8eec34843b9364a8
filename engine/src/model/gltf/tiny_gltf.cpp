#define TINYGLTF_IMPLEMENTATION
#include "tiny_gltf.hpp"
