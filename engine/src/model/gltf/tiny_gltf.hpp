/* TinyGLTF, in a namespace of Knead's own. Debian's Draco library exports another version under the
 * usual names, whose structs differ, and a game may bring a third. */
#ifndef KNEAD_ENGINE_TINY_GLTF_HPP
#define KNEAD_ENGINE_TINY_GLTF_HPP

#define tinygltf kn_tinygltf
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#endif
