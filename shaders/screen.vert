#version 330 core
// One triangle that covers the frame, at the far plane so that any solid hides it.

out vec2 place; // 0 to 1 from the bottom left

void main()
{
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, 1.0, 1.0);
}
