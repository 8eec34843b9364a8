/* A primitive that KHR_draco_mesh_compression holds. */
#ifndef KNEAD_ENGINE_GLTF_DRACO_HPP
#define KNEAD_ENGINE_GLTF_DRACO_HPP

#include <map>
#include <vector>

extern "C" {
#include "file.h"
}

struct kn_draco_array {
    std::vector<char> bytes; /* packed */
    size_t count, lanes;
    kn_number_type type;
};

struct kn_draco_mesh {
    kn_draco_array indices;
    std::map<int, kn_draco_array> attributes; /* by the number that the extension gives */
};

extern "C" bool kn_decode_draco(kn_importer *in, kn_gltf_view view, kn_draco_mesh &decoded);

#endif
