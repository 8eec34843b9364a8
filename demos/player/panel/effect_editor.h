/* What the files of the effect editor share. */
#ifndef KNEAD_PANEL_EFFECT_EDITOR_H
#define KNEAD_PANEL_EFFECT_EDITOR_H

#include <string>

#include "common/effect_keys.h"
#include "json_edit.h"
#include "widgets.h"

namespace widgets
{

/* A value of the file, as it was when the frame began. Edits go to the text, by its path. */
struct field {
    GString *text;
    std::string path;
    const kn_json *value; /* null if the file leaves it out */

    field operator/(const std::string &step) const;
    field operator[](size_t place) const;
    size_t count() const;
    void set(const std::string &json) const;
    void remove() const;

    /* Fills in the lanes that the value has; a single number fills them all. */
    void read(double *numbers, size_t lanes) const;

    /* Numbers that have not changed keep their spelling. */
    void write(const double *numbers, size_t lanes) const;
};

/* effect_fields.cpp */
std::string numbers_text(const double *numbers, size_t lanes);
std::string quoted(const char *text);
bool drag_numbers(const char *label, double *numbers, size_t lanes, double least, double most,
                  bool whole);
bool drag_color(const char *label, double color[4]);

/* The widget for a key that holds no object or list. Returns whether it changed the text. */
bool draw_value(const kn_effect_key &key, const field &at);

/* life_keys.cpp: a curve of size and a gradient of colour, for an emitter's `keys`. */
void draw_life_keys(const field &keys);

} // namespace widgets

#endif
