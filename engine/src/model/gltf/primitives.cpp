/* A glTF primitive's vertices, triangles and morph targets. */
#include "common/srgb.h"
#include "reader.hpp"

#include <numeric>

using reader = kn_gltf_reader;
using attribute_list = std::map<std::string, int>;

static kn_number_type type_of(int component_type)
{
    const int type = component_type - TINYGLTF_COMPONENT_TYPE_BYTE;
    return type >= KN_NUMBER_I8 && type <= KN_NUMBER_F32 ? kn_number_type(type) : KN_NUMBER_UNKNOWN;
}

kn_gltf_accessor kn_find_gltf_accessor(const kn_gltf_reader &from, int index)
{
    const tinygltf::Accessor &given = from.at(from.model.accessors, index, "accessor");
    kn_gltf_accessor found = {};
    found.number = index;
    found.count = given.count;
    found.lanes = size_t(tinygltf::GetNumComponentsInType(uint32_t(given.type)));
    found.normalized = given.normalized;
    found.values = {given.bufferView == -1 ? kn_gltf_view{} : from.view(given.bufferView),
                    given.byteOffset, type_of(given.componentType)};
    if (!given.sparse.isSparse) return found;
    const auto &indices = given.sparse.indices;
    const auto &values = given.sparse.values;
    found.sparse_count = size_t(given.sparse.count);
    found.sparse_indices = {from.view(indices.bufferView), size_t(indices.byteOffset),
                            type_of(indices.componentType)};
    found.sparse_values = {from.view(values.bufferView), size_t(values.byteOffset),
                           found.values.type};
    return found;
}

namespace
{
struct primitive_reader {
    reader &from;
    const tinygltf::Primitive &given;
    kn_mesh *mesh;
    kn_vertex *vertices;

    bool has(const std::string &name) const
    {
        return given.attributes.count(name);
    }

    /* NULL if Draco does not hold that attribute. */
    const kn_draco_array *find_compressed(const std::string &name) const
    {
        const tinygltf::Value &draco =
            reader::member(given.extensions, "KHR_draco_mesh_compression");
        const int id = reader::whole_number(
            reader::member(reader::member(draco, "attributes"), name.c_str()), -1);
        if (!draco.IsObject() || (id < 0 && name != "indices")) return nullptr;
        const int view = reader::whole_number(reader::member(draco, "bufferView"), -1);
        const auto [entry, is_new] = from.draco_meshes.try_emplace(view);
        if (is_new) reader::require(kn_decode_draco(from.in, from.view(view), entry->second));
        if (name == "indices") return &entry->second.indices;
        reader::require(entry->second.attributes.count(id) ||
                        kn_refuse_damaged(from.in, "a Draco mesh lacks its %s", name.c_str()));
        return &entry->second.attributes[id];
    }

    kn_gltf_accessor accessor(const std::string &name) const
    {
        kn_gltf_accessor found = {};
        if (has(name)) found = kn_find_gltf_accessor(from, given.attributes.at(name));
        if (const kn_draco_array *array = find_compressed(name)) {
            found.count = array->count;
            found.lanes = array->lanes;
            found.values = {{array->bytes.data(), array->bytes.size(), 0}, 0, array->type};
        }
        return found;
    }

    std::vector<float> per_vertex(const kn_gltf_accessor &found, size_t lanes) const
    {
        reader::require(found.count >= mesh->vertices.count ||
                        kn_refuse_damaged(from.in,
                                          "accessor %d is short of its mesh's %zu vertices",
                                          found.number, mesh->vertices.count));
        return from.floats(found, lanes);
    }

    template <typename Record, size_t Size>
    void copy(const kn_gltf_accessor &found, size_t lanes, Record *records,
              float (Record::*field)[Size]) const
    {
        const std::vector<float> numbers = per_vertex(found, lanes);
        for (size_t i = 0; i < mesh->vertices.count; i++)
            memcpy(records[i].*field, &numbers[lanes * i], lanes * sizeof(float));
    }

    void read_colors() const
    {
        const kn_gltf_accessor found = accessor("COLOR_0");
        copy(found, found.lanes == 3 ? 3 : 4, vertices, &kn_vertex::color);
        for (size_t i = 0; i < mesh->vertices.count; i++)
            for (size_t k = 0; k < 3; k++)
                vertices[i].color[k] = kn_linear_to_srgb(vertices[i].color[k]);
        mesh->has_colors = true;
    }

    void read_uvs(const kn_uv_mapping &mapping, float (kn_vertex::*field)[2]) const
    {
        const std::string name = "TEXCOORD_" + std::to_string(mapping.set);
        if (!has(name)) {
            kn_warn_of(from.in, "a textured mesh lacks its %s", name.c_str());
            return;
        }
        const std::vector<float> uvs = per_vertex(accessor(name), 2);
        for (size_t i = 0; i < mesh->vertices.count; i++)
            for (size_t row = 0; row < 2; row++) {
                const float *factors = &mapping.matrix[3 * row];
                (vertices[i].*field)[row] =
                    factors[0] * uvs[2 * i] + factors[1] * uvs[2 * i + 1] + factors[2];
            }
        mesh->has_uvs = true;
    }

    void read_influences(const std::string &set) const
    {
        const std::vector<float> joints = per_vertex(accessor("JOINTS_" + set), 4);
        const std::vector<float> weights = per_vertex(accessor("WEIGHTS_" + set), 4);
        for (size_t i = 0; i < 4 * mesh->vertices.count; i++) {
            if (weights[i] == 0) continue;
            reader::require((joints[i] >= 0 && joints[i] < float(mesh->bones.count)) ||
                            kn_refuse_damaged(from.in, "a vertex uses a joint that is not there"));
            kn_add_influence(from.in, &vertices[i / 4], uint16_t(joints[i]), weights[i]);
        }
    }

    void read_vertices(const kn_gltf_material &material)
    {
        const kn_gltf_accessor positions = accessor("POSITION");
        reader::require(kn_check_accessor(from.in, &positions));
        vertices = kn_add_vertices(from.in, positions.count);
        reader::require(vertices);
        copy(positions, 3, vertices, &kn_vertex::position);
        if (has("NORMAL")) copy(accessor("NORMAL"), 3, vertices, &kn_vertex::normal);
        if (has("COLOR_0")) read_colors();
        if (!material.mappings.empty())
            read_uvs(material.mappings[0], &kn_vertex::uv);
        else if (has("TEXCOORD_0"))
            read_uvs({0, {1, 0, 0, 0, -1, 1}}, &kn_vertex::uv);
        if (material.mappings.size() > 1) read_uvs(material.mappings[1], &kn_vertex::second_uv);
        for (int set = 0; mesh->bones.count; set++) {
            const std::string number = std::to_string(set);
            if (!has("JOINTS_" + number) || !has("WEIGHTS_" + number)) break;
            read_influences(number);
        }
        for (const auto &[name, index] : given.attributes)
            if (name[0] == '_' || (name.rfind("COLOR_", 0) == 0 && name != "COLOR_0"))
                kn_warn_of(from.in, "the attribute %s is left out", name.c_str());
    }

    /* Knead makes its own tangents. */
    void read_targets(kn_range targets) const
    {
        targets.count = given.targets.size();
        kn_morph_offset *offsets = kn_add_targets(from.in, targets);
        reader::require(offsets);
        for (const attribute_list &target : given.targets) {
            for (const auto &[name, index] : target)
                if (name == "POSITION" || name == "NORMAL")
                    copy(kn_find_gltf_accessor(from, index), 3, offsets,
                         name == "NORMAL" ? &kn_morph_offset::normal : &kn_morph_offset::position);
                else if (name != "TANGENT")
                    kn_warn_of(from.in, "a morph target's %s is left out", name.c_str());
            offsets += mesh->vertices.count;
        }
    }

    std::vector<uint32_t> read_indices() const
    {
        const kn_gltf_accessor found = accessor("indices");
        if (!found.lanes) {
            std::vector<uint32_t> in_order(mesh->vertices.count);
            std::iota(in_order.begin(), in_order.end(), 0u);
            return in_order;
        }
        reader::require(kn_check_accessor(from.in, &found));
        std::vector<uint32_t> indices(found.count * found.lanes);
        kn_read_indices(&found, indices.data());
        return indices;
    }

    /* Draco gives a list of triangles, even of what was a strip. */
    void read_triangles() const
    {
        const std::vector<uint32_t> corners = read_indices();
        const bool is_list = given.mode == TINYGLTF_MODE_TRIANGLES || find_compressed("indices");
        if (is_list && corners.size() % 3 != 0)
            kn_warn_of(from.in, "a mesh's last, incomplete triangle is left out");
        for (size_t i = 0; i + 2 < corners.size(); i += is_list ? 3 : 1) {
            uint32_t a = corners[i], b = corners[i + 1];
            if (!is_list && given.mode == TINYGLTF_MODE_TRIANGLE_FAN)
                a = corners[0];
            else if (!is_list && i % 2 != 0)
                std::swap(a, b);
            reader::require(kn_add_triangle(from.in, a, b, corners[i + 2]));
        }
    }
};
} // namespace

void kn_add_gltf_primitive(kn_gltf_reader &from, const tinygltf::Primitive &primitive, size_t node,
                           kn_range bones, kn_range targets)
{
    primitive_reader each = {from, primitive, nullptr, nullptr};
    if (!each.has("POSITION")) {
        kn_warn_of(from.in, "a primitive without positions is left out");
        return;
    }
    from.place(primitive.mode, TINYGLTF_MODE_TRIANGLE_FAN + 1, "primitive mode");
    const kn_gltf_material &material = *kn_use_gltf_material(from, primitive.material);
    each.mesh = kn_add_mesh(from.in, node, material.number);
    reader::require(each.mesh);
    each.mesh->has_lines =
        primitive.mode != TINYGLTF_MODE_POINTS && primitive.mode < TINYGLTF_MODE_TRIANGLES;
    if (each.has("JOINTS_0")) each.mesh->bones = bones;
    each.read_vertices(material);
    if (!primitive.targets.empty()) each.read_targets(targets);
    if (primitive.mode >= TINYGLTF_MODE_TRIANGLES) each.read_triangles();
}
