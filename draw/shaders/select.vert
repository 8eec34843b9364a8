// With select.geom, copies the particles that are meshes.

layout(location = 0) in vec4 place;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 motion;
layout(location = 3) in uvec4 names;
layout(location = 4) in uvec4 detail;

out vec4 own_place, own_color, own_motion, own_axis;
flat out uvec4 own_names; // its id, its look, and whether it is a mesh

void main()
{
    own_place = place;
    own_color = color;
    own_motion = motion;
    own_axis = uintBitsToFloat(uvec4(detail.xyz, names.x));
    bool is_mesh = place.w > 0.0 && names.z == 16u && find_look(detail.w).kind == MESH;
    own_names = uvec4(names.y, detail.w, is_mesh, 0u);
}
