layout(points) in;
layout(points, max_vertices = 1) out;

in vec4 own_place[], own_color[], own_motion[], own_axis[];
flat in uvec4 own_names[];
out vec4 kept_place, kept_color, kept_motion, kept_axis;
flat out uvec4 kept_names;

void main()
{
    if (own_names[0].z == 0u) return;
    kept_place = own_place[0];
    kept_color = own_color[0];
    kept_motion = own_motion[0];
    kept_axis = own_axis[0];
    kept_names = own_names[0];
    gl_Position = NOWHERE;
    EmitVertex();
}
