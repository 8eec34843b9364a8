/* A program's tuning results on one device, and the file that keeps them. */
#ifndef KN_TUNING_H
#define KN_TUNING_H

#include "source/source.h"

enum { KN_MOST_SETTINGS = 64, KN_SETTING_NAME_SIZE = 128, KN_SETTING_SIZE = 48 };

/* A define's winning value, which holds while its default is still `condition`; or a kernel's
 * winning group, such as "16x8". */
typedef struct kn_setting {
    bool is_group;
    char name[KN_SETTING_NAME_SIZE];
    char value[KN_SETTING_SIZE];
    char condition[KN_SETTING_SIZE];
} kn_setting;

typedef struct kn_tuning {
    kn_setting settings[KN_MOST_SETTINGS];
    size_t count;
} kn_tuning;

const kn_setting *kn_find_setting(const kn_tuning *tuning, bool is_group, const char *name);

/* False if it does not fit. */
bool kn_put_setting(kn_tuning *tuning, bool is_group, const char *name, const char *value,
                    const char *condition);

/* "16x8" and back. Parsing returns the dimensions, or 0. */
void kn_format_group(const size_t group[3], uint32_t dimensions, char text[KN_SETTING_SIZE]);
uint32_t kn_parse_group(const char *text, size_t group[3]);

/* The next value of a @tune list, moving `*choices` past it; false at the end. */
bool kn_next_choice(const char **choices, char value[KN_SETTING_SIZE]);

void kn_load_tuning(const kn_context *kn, const kn_recipe *recipe, kn_tuning *tuning);
kn_status kn_store_tuning(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                          kn_problem *problem);

#endif
