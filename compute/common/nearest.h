/* The known name that a misspelt one most likely means. */
#ifndef KN_NEAREST_H
#define KN_NEAREST_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { KN_LONGEST_COMPARED = 32 };

/* Start it with the name alone, and offer it each known one. */
typedef struct kn_nearest {
    const char *name;
    const char *best; /* NULL while none is near enough */
    size_t distance;
    char known[512]; /* all that were offered, with commas between */
} kn_nearest;

static inline bool kn_same_letter(char a, char b)
{
    return (a | ' ') == (b | ' ');
}

/* The letters to add, drop, change or swap with a neighbour. Case does not count. */
static inline size_t kn_edit_distance(const char *a, const char *b)
{
    size_t cost[KN_LONGEST_COMPARED + 1][KN_LONGEST_COMPARED + 1], last = 0;
    for (size_t i = 0; i <= KN_LONGEST_COMPARED && (!i || a[i - 1]); i++)
        for (size_t j = 0; j <= KN_LONGEST_COMPARED && (!j || b[j - 1]); j++) {
            last = i && j ? cost[i - 1][j - 1] + !kn_same_letter(a[i - 1], b[j - 1]) : i + j;
            if (i && cost[i - 1][j] < last) last = cost[i - 1][j] + 1;
            if (j && cost[i][j - 1] < last) last = cost[i][j - 1] + 1;
            if (i > 1 && j > 1 && kn_same_letter(a[i - 1], b[j - 2]) &&
                kn_same_letter(a[i - 2], b[j - 1]) && cost[i - 2][j - 2] < last)
                last = cost[i - 2][j - 2] + 1;
            cost[i][j] = last;
        }
    return last;
}

static inline void kn_offer_name(kn_nearest *search, const char *known)
{
    const size_t distance = kn_edit_distance(search->name, known), size = strlen(search->name);
    const bool is_near = distance <= (size + 2) / 3 || (size > 2 && strstr(known, search->name));
    if (is_near && (!search->best || distance < search->distance)) {
        search->best = known;
        search->distance = distance;
    }
    const size_t used = strlen(search->known);
    snprintf(search->known + used, sizeof search->known - used, "%s%s", used ? ", " : "", known);
}

/* The end of a message: the nearest name, or else all of them. */
static inline const char *kn_suggest(const kn_nearest *search, char *text, size_t size)
{
    if (search->best)
        snprintf(text, size, "; did you mean '%s'?", search->best);
    else
        snprintf(text, size, " (there are: %s)", *search->known ? search->known : "none");
    return text;
}

#endif
