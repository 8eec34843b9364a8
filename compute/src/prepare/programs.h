/* Which programs each layer builds on this device. */
#ifndef KN_PREPARE_PROGRAMS_H
#define KN_PREPARE_PROGRAMS_H

#include "kit/call.h"

enum { KN_MOST_LAYER_PROGRAMS = 48 };

typedef struct kn_program_list {
    kn_layer_program items[KN_MOST_LAYER_PROGRAMS];
    size_t count;
} kn_program_list;

/* `layers` is as kn_prepare takes it. A program is listed once, and the slowest come first. */
void kn_list_programs(const kn_call *call, uint32_t layers, kn_program_list *list);

#endif
