#include "draco.hpp"

#include <draco/compression/decode.h>

static kn_number_type type_of(draco::DataType type)
{
    switch (type) {
    case draco::DT_INT8: return KN_NUMBER_I8;
    case draco::DT_UINT8: return KN_NUMBER_U8;
    case draco::DT_INT16: return KN_NUMBER_I16;
    case draco::DT_UINT16: return KN_NUMBER_U16;
    case draco::DT_INT32: return KN_NUMBER_I32;
    case draco::DT_UINT32: return KN_NUMBER_U32;
    case draco::DT_FLOAT32: return KN_NUMBER_F32;
    default: return KN_NUMBER_UNKNOWN;
    }
}

static bool unpack(const draco::PointAttribute &attribute, uint32_t count, kn_draco_array &array)
{
    const size_t size = size_t(attribute.byte_stride());
    array = {std::vector<char>(count * size), count, size_t(attribute.num_components()),
             type_of(attribute.data_type())};
    for (uint32_t i = 0; i < count; i++) {
        const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute.size()) return false;
        memcpy(&array.bytes[i * size], attribute.GetAddress(index), size);
    }
    return true;
}

bool kn_decode_draco(kn_importer *in, kn_gltf_view view, kn_draco_mesh &decoded)
{
    draco::DecoderBuffer buffer;
    buffer.Init(view.bytes, view.size);
    const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        return kn_refuse(in, "Draco cannot decode a mesh: %s", result.status().error_msg());
    const draco::Mesh &mesh = *result.value();
    if (!kn_check_model_size(in, mesh.num_points(), mesh.num_faces())) return false;

    const size_t corners = 3 * size_t(mesh.num_faces());
    decoded.indices = {std::vector<char>(corners * sizeof(uint32_t)), corners, 1, KN_NUMBER_U32};
    for (size_t i = 0; i < corners; i++) {
        const uint32_t index = mesh.face(draco::FaceIndex(uint32_t(i / 3)))[i % 3].value();
        memcpy(&decoded.indices.bytes[i * sizeof index], &index, sizeof index);
    }
    for (int i = 0; i < mesh.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *mesh.attribute(i);
        if (!unpack(attribute, mesh.num_points(), decoded.attributes[int(attribute.unique_id())]))
            return kn_refuse_damaged(in, "a Draco mesh uses a value that is not there");
    }
    return true;
}
