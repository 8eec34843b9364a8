/* A glTF 2.0 file while it is read. After an error is set, these throw kn_gltf_refusal. */
#ifndef KNEAD_ENGINE_GLTF_READER_HPP
#define KNEAD_ENGINE_GLTF_READER_HPP

#include "draco.hpp"
#include "tiny_gltf.hpp"

struct kn_gltf_refusal {
};

/* How a texture's coordinates come from a set of a primitive's: rows of an affine matrix. */
struct kn_uv_mapping {
    int set;
    std::array<float, 6> matrix;
};

struct kn_gltf_material {
    size_t number; /* the importer's, plus one */
    /* For a vertex's `uv`, then for its `second_uv`. None if it has no textures. */
    std::vector<kn_uv_mapping> mappings;
};

struct kn_gltf_reader {
    kn_importer *in;
    kn_gltf_file *file;
    tinygltf::Model model;
    std::map<int, kn_gltf_material> materials;
    std::map<int, kn_draco_mesh> draco_meshes; /* by buffer view */

    static void require(bool succeeded)
    {
        if (!succeeded) throw kn_gltf_refusal();
    }

    /* Checks an index that the file gives. */
    size_t place(int index, size_t count, const char *kind) const
    {
        require((index >= 0 && size_t(index) < count) ||
                kn_refuse_damaged(in, "it uses %s %d, which is not there", kind, index));
        return size_t(index);
    }

    template <typename T> const T &at(const std::vector<T> &list, int index, const char *kind) const
    {
        return list[place(index, list.size(), kind)];
    }

    kn_gltf_view view(int index) const
    {
        const size_t checked = place(index, file->views.count, "buffer view");
        return file->views.items[checked];
    }

    /* These two give a null value for what is absent. */
    static const tinygltf::Value &member(const tinygltf::Value::Object &object, const char *name)
    {
        static const tinygltf::Value none;
        const auto found = object.find(name);
        return found == object.end() ? none : found->second;
    }

    static const tinygltf::Value &member(const tinygltf::Value &object, const char *name)
    {
        return member(object.Get<tinygltf::Value::Object>(), name);
    }

    static int whole_number(const tinygltf::Value &value, int absent)
    {
        return value.IsInt() ? value.Get<int>() : absent;
    }

    std::vector<float> floats(const kn_gltf_accessor &accessor, size_t lanes) const
    {
        require(kn_check_accessor(in, &accessor));
        require(accessor.lanes == lanes ||
                kn_refuse_damaged(in, "accessor %d has %zu numbers an element, where %zu belong",
                                  accessor.number, accessor.lanes, lanes));
        std::vector<float> numbers(accessor.count * lanes);
        kn_read_floats(&accessor, numbers.data());
        return numbers;
    }
};

extern "C" {

kn_gltf_accessor kn_find_gltf_accessor(const kn_gltf_reader &from, int index);

/* Reads a material at its first use. */
const kn_gltf_material *kn_use_gltf_material(kn_gltf_reader &from, int index);

/* Adds a use of a primitive. `node`, `bones` and `targets` are the importer's. */
void kn_add_gltf_primitive(kn_gltf_reader &from, const tinygltf::Primitive &primitive, size_t node,
                           kn_range bones, kn_range targets);
}

#endif
