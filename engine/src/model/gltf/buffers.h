#ifndef KNEAD_ENGINE_GLTF_BUFFERS_H
#define KNEAD_ENGINE_GLTF_BUFFERS_H

#include "file.h"

#include <cjson/cJSON.h>

/* Fills the file's buffers, views and images. `chunk` is a GLB's binary data, if it has any. */
bool kn_load_gltf_buffers(kn_importer *in, const cJSON *root, kn_gltf_view chunk,
                          kn_gltf_file *file);

/* NULL if `object` is NULL or lacks it. */
static inline cJSON *kn_gltf_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* The first item of the object's list, or NULL. */
static inline const cJSON *kn_gltf_first(const cJSON *object, const char *list)
{
    const cJSON *items = kn_gltf_member(object, list);
    return items ? items->child : NULL;
}

/* "" if it is no string. */
static inline const char *kn_gltf_text(const cJSON *value)
{
    const char *text = cJSON_GetStringValue(value);
    return text ? text : "";
}

#endif
