/* Links all of knead::draw, with no GL library, and prints that it will not draw without GL. */
#include <knead/draw.h>

#include <stdio.h>

int main(void)
{
    kn_context *kn = kn_create(NULL);
    const uint8_t white[4] = {255, 255, 255, 255};
    const bool refused = kn_supply_texture(kn, "white", 1, 1, white) == KN_ERROR_UNSUPPORTED &&
                         kn_draw_effects(kn, (kn_particles){0}, NULL) == KN_ERROR_USAGE;
    kn_destroy(kn);
    return puts(refused ? "refused" : "accepted") < 0;
}
