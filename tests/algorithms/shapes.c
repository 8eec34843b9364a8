/* distance.cl and color.cl, against values worked out from the geometry and the sRGB standard. */
#include "data.h"

typedef struct fact {
    const char *expression;
    double value;
} fact;

static void check_facts(const fact *facts, size_t count)
{
    char body[3072] = "";
    for (size_t i = 0; i < count; i++)
        snprintf(body + strlen(body), sizeof body - strlen(body), "out[%zu] = %s;\n", i,
                 facts[i].expression);
    float *seen =
        evaluate("#include <knead/distance.cl>\n#include <knead/color.cl>\n#define V (float3)\n"
                 "constant float4 stops[] = {(float4)(0), (float4)(8), (float4)(2)};",
                 body, 1, NULL, 0, count);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(seen[i] - facts[i].value) < 1e-4))
            fail_msg("%s is %g, not %g", facts[i].expression, seen[i], facts[i].value);
    free(seen);
}

TEST(distances_are_right_inside_and_beyond_faces_and_edges)
{
    static const fact facts[] = {{"kn_sphere_distance(V(3, 0, 4), 2)", 3},
                                 {"kn_sphere_distance(V(0), 2)", -2},
                                 {"kn_plane_distance(V(9, -1, 9), V(0, 1, 0), 2)", -3},
                                 {"kn_box_distance(V(0, 5, 0), V(1, 2, 3))", 3},
                                 {"kn_box_distance(V(-4, 6, 0), V(1, 2, 3))", 5},
                                 {"kn_box_distance(V(0, 0, 2.5f), V(1, 2, 3))", -0.5},
                                 {"kn_capsule_distance(V(1, 3, 0), V(0), V(2, 0, 0), 1)", 2},
                                 {"kn_capsule_distance(V(5, 4, 0), V(0), V(2, 0, 0), 1)", 4},
                                 {"kn_capsule_distance(V(3, 4, 0), V(0), V(0), 1)", 4},
                                 {"kn_cylinder_distance(V(0, -6, 4), 1, 2)", 5},
                                 {"kn_cylinder_distance(V(0, 1.75f, 0), 1, 2)", -0.25},
                                 {"kn_torus_distance(V(0, 4, 0), 3, 1)", 4},
                                 {"kn_torus_distance(V(0, 0, -3), 3, 1)", -1},
                                 {"kn_smooth_union(1, 5, 2)", 1},
                                 {"kn_smooth_union(1, 1, 2)", 0.5},
                                 {"kn_smooth_union(1, 1, 0)", 1}};
    check_facts(facts, TEST_COUNT(facts));
}

TEST(colours_and_ramps_are_right)
{
    static const fact facts[] = {{"kn_from_srgb(V(0.5f)).x", 0.21404},
                                 {"kn_from_srgb(V(0.02f)).y", 0.001548},
                                 {"kn_to_srgb(V(0.5f)).z", 0.73536},
                                 {"kn_to_srgb(V(0)).x", 0},
                                 {"distance(kn_hsv(1.0f / 3, 1, 1), V(0, 1, 0))", 0},
                                 {"distance(kn_hsv(-1.0f / 6, 0.5f, 2), V(2, 1, 2))", 0},
                                 {"kn_ramp(stops, 3, 0.25f).x", 4},
                                 {"kn_ramp(stops, 3, 7).w", 2},
                                 {"kn_ramp(stops, 3, NAN).y", 0},
                                 {"distance(kn_heat_ramp(2.0f / 3), V(1, 1, 0))", 0},
                                 {"distance(kn_ice_ramp(1.0f / 3), V(0, 0, 1))", 0},
                                 {"distance(kn_rainbow_ramp(-1), V(0, 0, 1))", 0},
                                 {"distance(kn_rainbow_ramp(1), V(1, 0, 0))", 0}};
    check_facts(facts, TEST_COUNT(facts));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(distances_are_right_inside_and_beyond_faces_and_edges),
        ENTRY(colours_and_ramps_are_right),
    };
    return RUN_WITHOUT_GL(tests);
}
