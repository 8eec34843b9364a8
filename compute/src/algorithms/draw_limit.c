#include "common.h"

kn_status kn_limit_draw_sized(kn_context *kn, const kn_draw_limit_desc *given, size_t desc_size)
{
    kn_draw_limit_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_limit_draw", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    const size_t size = desc.element_size ? desc.element_size : 4;
    kn_expect(&call, desc.limit.buffer.id, "it needs a limit");
    kn_expect(&call, desc.command.buffer.id || desc.elements.buffer.id,
              "it needs a command, or elements");
    kn_expect(&call, size % 4 == 0, "element_size must be a multiple of 4");
    const kn_view limit = kn_view_at(&views, desc.limit, 4, "limit");
    const kn_view command = kn_view_at(&views, desc.command, sizeof(uint32_t[5]), "command");
    kn_take_optional_view(&views, &desc.elements, size, "elements");
    kn_expect_alone(&views, "command", NULL);
    kn_expect_alone(&views, "elements", NULL);

    kn_choose_kernel(&call, "algorithms/draw_limit", "limit_draw");
    kn_pass_view(&call, "limit", limit);
    kn_pass_view(&call, "command", command);
    kn_pass_uint(&call, "instance_vertices", desc.instance_vertices);
    kn_pass_view(&call, "elements", desc.elements);
    kn_pass_uint(&call, "count", desc.elements.count);
    kn_pass_uint(&call, "words", size / 4);
    kn_pass_uint(&call, "blank", desc.blank);
    return kn_launch_items(&call, KN_MAX(desc.elements.count, 1));
}
