/* The editor's changes keep a file's other bytes, and never lose a version of it. */
#include <support/support.h>

#include "draft.h"
#include "json_edit.h"

static void assert_text(const GString *text, const char *expected)
{
    assert_string_equal(text->str, expected);
}

static void an_edit_keeps_every_other_byte(void **state)
{
    (void)state;
    GString *text = g_string_new("\xef\xbb\xbf{\r\n\t\"a\" :1.50,\r\n\t\"b\": [ 1e3, 2 ]\r\n}");
    json_set(text, "b/1", "7");
    assert_text(text, "\xef\xbb\xbf{\r\n\t\"a\" :1.50,\r\n\t\"b\": [ 1e3, 7 ]\r\n}");
    json_set(text, "c/d", "true");
    assert_text(text, "\xef\xbb\xbf{\r\n\t\"a\" :1.50,\r\n\t\"b\": [ 1e3, 7 ],\r\n"
                      "\t\"c\": {\"d\": true}\r\n}");
    json_remove(text, "c");
    json_remove(text, "a");
    assert_text(text, "\xef\xbb\xbf{\r\n\t\"b\": [ 1e3, 7 ]\r\n}");
    g_string_free(text, TRUE);
}

static void a_list_grows_and_shrinks_at_any_place(void **state)
{
    (void)state;
    GString *text = g_string_new("{}");
    json_insert(text, "list", 0, "2");
    json_insert(text, "list", 0, "1");
    json_insert(text, "list", 9, "4");
    json_insert(text, "list", 2, "3");
    assert_text(text, "{\"list\": [1, 2, 3, 4]}");
    json_remove(text, "list/3");
    json_remove(text, "list/1");
    json_remove(text, "list/0");
    assert_text(text, "{\"list\": [3]}");
    json_remove(text, "list/0");
    assert_text(text, "{\"list\": []}");
    g_string_free(text, TRUE);
}

static void typed_text_stays_text_and_a_broken_file_is_left_alone(void **state)
{
    (void)state;
    static const char typed[] = "\", \"rate\": 9 \\ \xc3\xa9";
    GString *text = g_string_new("{\"name\": 0}");
    char *quoted = json_quote(typed);
    json_set(text, "name", quoted);
    void *room = NULL;
    const kn_json *root = json_parse(text, &room);
    assert_int_equal(root->count, 1);
    assert_string_equal(json_find(root, "name")->string, typed);
    json_set(g_string_assign(text, "{\"name\": 0,"), "name", "1");
    assert_text(text, "{\"name\": 0,");
    g_free(room);
    g_free(quoted);
    g_string_free(text, TRUE);
}

static bool has_changed(void *self)
{
    return draft_poll(self);
}

static bool has_conflict(void *self)
{
    draft_poll(self);
    return draft_has_conflict(self);
}

static void assert_file(const char *path, const char *expected)
{
    char *text = test_read(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void an_edit_plays_at_once_and_reaches_the_disk_when_saved(void **state)
{
    (void)state;
    const char *path = test_write(test_path("saved.json"), "{\"a\": 1}\r\n");
    draft *self = draft_open(path, NULL);
    json_set(draft_text(self), "a", "2");
    assert_true(draft_poll(self) && draft_is_edited(self));
    char served[32] = "";
    assert_int_equal(draft_serve(self, path, served, sizeof served), 10);
    assert_string_equal(served, "{\"a\": 2}\r\n");
    assert_file(path, "{\"a\": 1}\r\n");
    assert_true(draft_save(self) && !draft_is_edited(self));
    assert_file(path, "{\"a\": 2}\r\n");

    test_write(path, "{\"a\": 333}");
    assert_true(test_wait_until(has_changed, self));
    assert_text(draft_text(self), "{\"a\": 333}");
    draft_close(self);
}

static void a_conflict_keeps_both_versions_and_a_revert_can_be_undone(void **state)
{
    (void)state;
    const char *path = test_write(test_path("both.json"), "{\"a\": 1}");
    draft *self = draft_open(path, NULL);
    json_set(draft_text(self), "a", "2");
    draft_end_edit(self);
    test_write(path, "{\"a\": 333}");
    assert_true(test_wait_until(has_conflict, self));
    assert_text(draft_text(self), "{\"a\": 2}");
    draft_revert(self);
    assert_text(draft_text(self), "{\"a\": 333}");
    draft_undo(self);
    assert_text(draft_text(self), "{\"a\": 2}");
    assert_file(path, "{\"a\": 333}");
    draft_close(self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_keeps_every_other_byte),
        cmocka_unit_test(a_list_grows_and_shrinks_at_any_place),
        cmocka_unit_test(typed_text_stays_text_and_a_broken_file_is_left_alone),
        cmocka_unit_test(an_edit_plays_at_once_and_reaches_the_disk_when_saved),
        cmocka_unit_test(a_conflict_keeps_both_versions_and_a_revert_can_be_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
