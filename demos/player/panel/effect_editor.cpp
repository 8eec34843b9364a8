/* The effect editor's window. It follows the table of keys, so it has every one. */
#include "effect_editor.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "draft.h"

namespace widgets
{
namespace
{

struct editor {
    kn_context *kn;
    field emitters;
};

bool is_named(const kn_effect_key &key, const char *name)
{
    return std::strcmp(key.name, name) == 0;
}

const char *text_of(const field &at)
{
    return at.value ? at.value->string : "";
}

std::string starting_value(const editor &self, const kn_effect_key &key, const field &object)
{
    if (key.type != KN_KEY_TEXT) return numbers_text(key.usual, 1);
    for (size_t i = 0; is_named(key, "parent") && i < self.emitters.count(); i++)
        if (self.emitters[i].path != object.path && (self.emitters[i] / "name").value)
            return quoted(text_of(self.emitters[i] / "name"));
    return quoted(is_named(key, "mesh") ? "cube" : "");
}

/* A word such as a shape decides which other keys an object must have, and which it must not. */
void follow_word(const editor &self, const kn_effect_key *table, const field &object)
{
    void *room = nullptr;
    const kn_json *now = json_find(json_parse(object.text, &room), object.path.c_str());
    for (const kn_effect_key *key = table; key->name; key++) {
        if (!kn_key_applies(table, key, now))
            (object / key->name).remove();
        else if (key->flags & KN_KEY_REQUIRED && !kn_json_member(now, key->name))
            (object / key->name).set(starting_value(self, *key, object));
    }
    g_free(room);
}

void follow_name(const editor &self, const field &old_name)
{
    void *room = nullptr;
    const kn_json *now = json_find(json_parse(old_name.text, &room), old_name.path.c_str());
    for (size_t i = 0; now && old_name.value && i < self.emitters.count(); i++) {
        const field parent = self.emitters[i] / "parent";
        if (parent.value && std::strcmp(text_of(parent), text_of(old_name)) == 0)
            parent.set(quoted(now->string));
    }
    g_free(room);
}

/* The context has no kernel but the effect's and Knead's own. */
void draw_kernel_params(kn_context *kn, const field &params)
{
    kn_kernel kernel;
    kn_kernel_info info;
    kn_arg_info arg;
    for (size_t k = 0; (kernel = kn_kernel_at(kn, k)).id; k++) {
        if (kn_get_kernel_info(kn, kernel, &info) != KN_OK || info.built_in) continue;
        for (size_t i = 0; i < info.arg_count && kn_get_arg_info(kn, kernel, i, &arg) == KN_OK;
             i++) {
            if (arg.kind != KN_ARG_VALUE || arg.scalar == KN_STRUCT ||
                std::strcmp(arg.name, "dt") == 0 || std::strcmp(arg.name, "time") == 0)
                continue;
            const field param = params / arg.name;
            param.read(arg.value, arg.lanes);
            if (edit_value(&arg, arg.value)) param.write(arg.value, arg.lanes);
        }
    }
}

void draw_object(const editor &self, const kn_effect_key *table, const field &object);

void draw_forces(const editor &self, const kn_effect_key &key, const field &list)
{
    for (size_t i = 0; i < list.count(); i++) {
        ImGui::PushID(int(i));
        draw_object(self, key.members, list[i]);
        if (ImGui::SmallButton("Remove this force")) list[i].remove();
        ImGui::Separator();
        ImGui::PopID();
    }
    if (list.count() < key.count && ImGui::SmallButton("Add a force"))
        json_insert(list.text, list.path.c_str(), SIZE_MAX,
                    R"({"kind": "gravity", "vector": [0, -9.8, 0]})");
}

void draw_group(const editor &self, const kn_effect_key &key, const field &at)
{
    const ImGuiTreeNodeFlags open = is_named(key, "keys") ? ImGuiTreeNodeFlags_DefaultOpen : 0;
    ImGui::PushID(key.name);
    if (ImGui::TreeNodeEx("group", open | ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s", key.name)) {
        if (key.type == KN_KEY_BOOL_OR_OBJECT) draw_value(key, at);
        if (is_named(key, "keys"))
            draw_life_keys(at);
        else if (key.type == KN_KEY_LIST)
            draw_forces(self, key, at);
        else if (key.type == KN_KEY_PARAMS)
            draw_kernel_params(self.kn, at);
        else
            draw_object(self, key.members, at);
        if (key.flags & KN_KEY_NO_DEFAULT && at.value && ImGui::SmallButton("Remove")) at.remove();
    }
    ImGui::PopID();
}

void draw_object(const editor &self, const kn_effect_key *table, const field &object)
{
    for (const kn_effect_key *key = table; key->name; key++) {
        if (!kn_key_applies(table, key, object.value) || is_named(*key, "$schema") ||
            is_named(*key, "version") || is_named(*key, "emitters"))
            continue;
        const field at = object / key->name;
        if (key->members || key->type == KN_KEY_PARAMS)
            draw_group(self, *key, at);
        else if (!draw_value(*key, at))
            continue;
        else if (key->type == KN_KEY_WORD)
            follow_word(self, table, object);
        else if (is_named(*key, "name"))
            follow_name(self, at);
    }
}

void draw_emitters(const editor &self, const kn_effect_key &key)
{
    const field &list = self.emitters;
    for (size_t i = 0; i < list.count(); i++) {
        const char *name = text_of(list[i] / "name");
        ImGui::PushID(int(i));
        if (ImGui::TreeNodeEx("emitter",
                              ImGuiTreeNodeFlags_CollapsingHeader |
                                  (i ? 0 : ImGuiTreeNodeFlags_DefaultOpen),
                              "%s", *name ? name : "an emitter")) {
            draw_object(self, key.members, list[i]);
            if (list.count() > 1 && ImGui::SmallButton("Remove this emitter")) list[i].remove();
        }
        ImGui::PopID();
    }
    if (list.count() < key.count && ImGui::Button("Add an emitter", share_of_row(1)))
        json_insert(list.text, list.path.c_str(), SIZE_MAX,
                    R"({"rate": 20, "speed": 2, "size": 0.1})");
}

void draw_file_buttons(panel *self, draft *file)
{
    const ImVec2 size = share_of_row(3);
    if (ImGui::Button("Undo", size)) draft_undo(file);
    ImGui::SameLine();
    ImGui::BeginDisabled(!draft_is_edited(file));
    if (ImGui::Button("Revert", size)) draft_revert(file);
    ImGui::SameLine();
    self->has_conflict &= draft_is_edited(file);
    if (ImGui::Button(self->has_conflict ? "Overwrite" : "Save", size))
        save_effect(self, file, self->has_conflict);
    ImGui::EndDisabled();
    if (self->has_conflict)
        wrapped(bad, "The file has changed on disk, so nothing was saved. Revert takes the file, "
                     "and Overwrite keeps what is here.");
    else if (ImGui::GetTime() < self->notice_until)
        wrapped(self->notice_is_error ? bad : good, self->notice);
    else
        wrapped(quiet, draft_is_edited(file) ? "Edited. Ctrl+S saves."
                                             : "A right click takes a key's default.");
}

} // namespace

void save_effect(panel *self, draft *file, bool even_in_conflict)
{
    self->has_conflict = !even_in_conflict && draft_has_conflict(file);
    if (self->has_conflict) return;
    self->notice_is_error = !draft_save(file);
    std::snprintf(self->notice, sizeof self->notice, "%s%s",
                  self->notice_is_error ? "Cannot save: " : "The file has these values.",
                  self->notice_is_error ? std::strerror(errno) : "");
    self->notice_until = ImGui::GetTime() + (self->notice_is_error ? 10 : 3);
}

void draw_effect_editor(panel *self, kn_context *kn, draft *file)
{
    draw_file_buttons(self, file);
    void *room = nullptr;
    const field root = {draft_text(file), "", json_parse(draft_text(file), &room)};
    const editor state = {kn, root / "emitters"};
    ImGui::BeginChild("fields");
    ImGui::PushItemWidth(-em(7.5f));
    if (root.value) {
        if (section("The whole effect", false)) draw_object(state, kn_effect_keys(), root);
        draw_emitters(state, *kn_find_effect_key(kn_effect_keys(), "emitters"));
    } else {
        wrapped(bad, "The file is not JSON. Mend it in a text editor.");
    }
    ImGui::PopItemWidth();
    ImGui::EndChild();
    g_free(room);
    if (!ImGui::IsAnyItemActive()) draft_end_edit(file);
}

} // namespace widgets
