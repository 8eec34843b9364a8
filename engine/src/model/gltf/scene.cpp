/* A glTF file's nodes, skins and animations. They refer to each other by number, never by name. */
#include "reader.hpp"

#include <algorithm>

using reader = kn_gltf_reader;

static const kn_transform unmoved = {{{0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
static const char *const instance_paths[] = {"TRANSLATION", "ROTATION", "SCALE"};

static size_t lanes_of(size_t property)
{
    return property == KN_MORPH_WEIGHT ? 1 : property == KN_ROTATION ? 4 : 3;
}

namespace
{
struct placed_node {
    size_t number; /* the importer's, or 0 until it is placed */
    kn_range targets;
};

/* A node's mesh, which hangs on one of the importer's nodes. */
struct mesh_use {
    size_t node, number;
};

struct scene_reader {
    reader &from;
    std::vector<placed_node> nodes;
    std::vector<mesh_use> uses;
    std::map<int, kn_range> skins;
    uint64_t vertex_count, corner_count;

    void copy(const std::vector<double> &given, size_t count, float *to, const char *name) const
    {
        reader::require(given.empty() || given.size() == count ||
                        kn_refuse_damaged(from.in, "a node's %s has %zu numbers, not %zu", name,
                                          given.size(), count));
        for (size_t i = 0; i < given.size(); i++) to[i] = float(given[i]);
    }

    void add_node(const tinygltf::Node &given, size_t parent) const
    {
        kn_transform transform = unmoved;
        float matrix[16] = {};
        copy(given.translation, 3, transform.properties[KN_TRANSLATION], paths[KN_TRANSLATION]);
        copy(given.rotation, 4, transform.properties[KN_ROTATION], paths[KN_ROTATION]);
        copy(given.scale, 3, transform.properties[KN_SCALING], paths[KN_SCALING]);
        copy(given.matrix, 16, matrix, "matrix");
        reader::require(given.matrix.empty() ? kn_add_node(from.in, parent, &transform, nullptr)
                                             : kn_add_node(from.in, parent, nullptr, matrix));
    }

    /* A small file can use a large mesh many times, so the size is checked before any is read. */
    void add_use(size_t node, size_t number)
    {
        const int mesh = from.model.nodes[node].mesh;
        for (const auto &primitive : from.at(from.model.meshes, mesh, "mesh").primitives)
            for (const auto &[name, index] : primitive.attributes) {
                if (name != "POSITION" && name != "indices") continue;
                const size_t count = from.at(from.model.accessors, index, "accessor").count;
                (name == "indices" ? corner_count : vertex_count) +=
                    std::min<size_t>(count, INT32_MAX);
            }
        reader::require(kn_check_model_size(from.in, vertex_count, corner_count / 3));
        uses.push_back({node, number});
    }

    /* Each copy that EXT_mesh_gpu_instancing asks for gets a node of its own. */
    void add_uses(size_t node)
    {
        const tinygltf::Value &attributes = reader::member(
            reader::member(from.model.nodes[node].extensions, "EXT_mesh_gpu_instancing"),
            "attributes");
        std::vector<kn_transform> copies;
        for (size_t property = 0; property < KN_MORPH_WEIGHT; property++) {
            const int index =
                reader::whole_number(reader::member(attributes, instance_paths[property]), -1);
            if (index < 0) continue;
            const size_t lanes = lanes_of(property);
            const kn_gltf_accessor accessor = kn_find_gltf_accessor(from, index);
            reader::require(kn_check_model_size(from.in, accessor.count, 0));
            const std::vector<float> values = from.floats(accessor, lanes);
            copies.resize(accessor.count, unmoved);
            for (size_t i = 0; i < accessor.count; i++)
                memcpy(copies[i].properties[property], &values[lanes * i], lanes * sizeof(float));
        }
        if (copies.empty()) add_use(node, nodes[node].number);
        for (const kn_transform &each : copies) {
            reader::require(kn_add_node(from.in, nodes[node].number, &each, nullptr));
            add_use(node, from.in->nodes.count - 1);
        }
    }

    /* The importer limits the depth. */
    void add_tree(int index, size_t parent, bool is_shown)
    {
        const size_t node = from.place(index, nodes.size(), "node");
        reader::require(
            !nodes[node].number ||
            kn_refuse_damaged(from.in, "node %d has two parents, or is its own ancestor", index));
        const tinygltf::Node &given = from.model.nodes[node];
        nodes[node].number = from.in->nodes.count;
        add_node(given, parent);
        if (given.mesh != -1 && is_shown) add_uses(node);
        if (given.mesh != -1 && !is_shown)
            kn_warn_of(from.in, "the meshes outside its default scene are left out");
        for (const int child : given.children) add_tree(child, nodes[node].number, is_shown);
    }

    /* Nodes outside the scene can still be joints. A file with no scene shows all its nodes, and
     * one with no nodes all its meshes. */
    void add_nodes()
    {
        tinygltf::Model &model = from.model;
        if (model.nodes.empty() && model.scenes.empty()) {
            model.nodes.resize(model.meshes.size());
            for (size_t i = 0; i < model.nodes.size(); i++) model.nodes[i].mesh = int(i);
        }
        nodes.resize(model.nodes.size());
        if (!model.scenes.empty())
            for (const int root :
                 from.at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes)
                add_tree(root, 0, true);
        std::vector<bool> is_child(nodes.size());
        for (const tinygltf::Node &each : model.nodes)
            for (const int child : each.children)
                is_child[from.place(child, nodes.size(), "node")] = true;
        for (size_t i = 0; i < nodes.size(); i++)
            if (!is_child[i] && !nodes[i].number) add_tree(int(i), 0, model.scenes.empty());
    }

    kn_range use_skin(int index)
    {
        if (index == -1 || skins.count(index)) return skins[index];
        const tinygltf::Skin &skin = from.at(from.model.skins, index, "skin");
        const size_t count = skin.joints.size();
        reader::require(count <= UINT16_MAX + 1 ||
                        kn_refuse(from.in, "the model is too large: a skin has %zu joints", count));
        std::vector<float> matrices(16 * count);
        for (size_t i = 0; i < matrices.size(); i++) matrices[i] = i % 16 % 5 == 0 ? 1 : 0;
        if (skin.inverseBindMatrices != -1)
            matrices = from.floats(kn_find_gltf_accessor(from, skin.inverseBindMatrices), 16);
        reader::require(matrices.size() >= 16 * count ||
                        kn_refuse_damaged(from.in, "skin %d has too few bind matrices", index));
        kn_bone *bones = static_cast<kn_bone *>(KN_APPEND(from.in, from.in->bones, count));
        reader::require(bones);
        for (size_t i = 0; i < count; i++) {
            bones[i].node = from.at(nodes, skin.joints[i], "node").number;
            memcpy(bones[i].offset, &matrices[16 * i], sizeof bones[i].offset);
        }
        return skins[index] = {from.in->bones.count - count, count};
    }

    /* A node's weights take the place of its mesh's. */
    kn_range add_targets(const tinygltf::Node &node, const tinygltf::Mesh &mesh) const
    {
        kn_range targets = {from.in->target_weights.count, 0};
        for (const tinygltf::Primitive &each : mesh.primitives)
            targets.count = std::max(targets.count, each.targets.size());
        float *weights =
            static_cast<float *>(KN_APPEND(from.in, from.in->target_weights, targets.count));
        reader::require(weights);
        const std::vector<double> &given = node.weights.empty() ? mesh.weights : node.weights;
        for (size_t i = 0; i < targets.count && i < given.size(); i++) weights[i] = float(given[i]);
        return targets;
    }

    void add_meshes()
    {
        for (const mesh_use &use : uses) {
            const tinygltf::Node &node = from.model.nodes[use.node];
            const tinygltf::Mesh &mesh = from.model.meshes[size_t(node.mesh)];
            kn_range &targets = nodes[use.node].targets;
            if (!targets.count) targets = add_targets(node, mesh);
            const kn_range bones = use_skin(node.skin);
            for (const tinygltf::Primitive &each : mesh.primitives)
                kn_add_gltf_primitive(from, each, use.number, bones, targets);
        }
    }

    kn_interpolation interpolation_of(const tinygltf::AnimationSampler &sampler) const
    {
        const std::string &name = sampler.interpolation;
        if (name == "STEP") return KN_STEP_KEYS;
        if (name == "CUBICSPLINE") return KN_CUBIC_KEYS;
        if (name != "LINEAR") kn_warn_of(from.in, "%s keys play as linear ones", name.c_str());
        return KN_LINEAR_KEYS;
    }

    /* A channel of weights has one for each of its node's targets in each key. */
    void add_channels(const tinygltf::AnimationSampler &sampler, const std::vector<float> &times,
                      kn_property property, kn_range subjects) const
    {
        const kn_interpolation interpolation = interpolation_of(sampler);
        const size_t lanes = lanes_of(property), each = interpolation == KN_CUBIC_KEYS ? 3 : 1;
        const size_t count = each * times.size();
        const std::vector<float> values =
            from.floats(kn_find_gltf_accessor(from, sampler.output), lanes);
        reader::require(values.size() / lanes / subjects.count >= count ||
                        kn_refuse_damaged(from.in,
                                          "accessor %d has too few values for its clip's keys",
                                          sampler.output));
        for (size_t subject = 0; subject < subjects.count; subject++) {
            kn_key *keys =
                kn_add_channel(from.in, subjects.first + subject, property, interpolation, count);
            reader::require(keys);
            for (size_t i = 0; i < count; i++) {
                keys[i].seconds = times[i / each];
                memcpy(keys[i].value, &values[(i * subjects.count + subject) * lanes],
                       lanes * sizeof(float));
            }
        }
    }

    /* A clip lasts as long as its longest sampler, whatever that moves. A channel without a node,
     * or with another path, belongs to an extension. */
    void add_clip(const tinygltf::Animation &given) const
    {
        kn_clip *clip = kn_add_clip(from.in, given.name.c_str());
        reader::require(clip);
        std::map<int, std::vector<float>> times;
        for (const tinygltf::AnimationSampler &sampler : given.samplers) {
            if (times.count(sampler.input)) continue;
            times[sampler.input] = from.floats(kn_find_gltf_accessor(from, sampler.input), 1);
            for (const float time : times[sampler.input])
                if (time > clip->duration && std::isfinite(time)) clip->duration = time;
        }
        for (const tinygltf::AnimationChannel &channel : given.channels) {
            const auto *path = std::find(std::begin(paths), std::end(paths), channel.target_path);
            if (channel.target_node == -1 || path == std::end(paths)) continue;
            const kn_property property = kn_property(path - paths);
            const placed_node &node = from.at(nodes, channel.target_node, "node");
            const auto &sampler = from.at(given.samplers, channel.sampler, "animation sampler");
            const kn_range subjects =
                property == KN_MORPH_WEIGHT ? node.targets : kn_range{node.number, 1};
            if (subjects.count && node.number)
                add_channels(sampler, times[sampler.input], property, subjects);
        }
    }
};
} // namespace

static void read_scene(kn_importer *in, kn_gltf_file *file)
{
    reader from = {in, file, {}, {}, {}};
    std::string fault, remarks;
    reader::require(tinygltf::TinyGLTF().LoadASCIIFromString(&from.model, &fault, &remarks,
                                                             file->json,
                                                             unsigned(strlen(file->json)), "") ||
                    kn_refuse_damaged(in, "%s", fault.c_str()));
    scene_reader scene = {from, {}, {}, {}, 0, 0};
    scene.add_nodes();
    scene.add_meshes();
    for (const tinygltf::Animation &each : from.model.animations) scene.add_clip(each);
}

bool kn_read_gltf(kn_importer *in)
{
    kn_gltf_file file = {};
    bool read = kn_open_gltf(in, &file);
    try {
        if (read) read_scene(in, &file);
    } catch (const kn_gltf_refusal &) {
        read = false;
    } catch (const std::bad_alloc &) {
        read = kn_refuse(in, "out of memory");
    } catch (const std::exception &fault) {
        read = kn_refuse_damaged(in, "%s", fault.what());
    }
    kn_close_gltf(&file);
    return read;
}
