/* The part of cmocka, and of POSIX, that the tests use: Debian packages neither for MinGW. */
#ifndef KNEAD_TEST_WINDOWS_CMOCKA_H
#define KNEAD_TEST_WINDOWS_CMOCKA_H

#include <direct.h>
#include <io.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
char *mkdtemp(char *pattern);
int rename_over(const char *from, const char *to);
#define rename rename_over
#define mkdir(path, mode) _mkdir(path)

struct CMUnitTest {
    const char *name;
    void (*test)(void **state);
    int (*start)(void **state), (*end)(void **state);
};

#define cmocka_unit_test_setup_teardown(test, start, end)                                          \
    {                                                                                              \
#test, test, start, end                                                                    \
    }
#define cmocka_set_test_filter(pattern) ((void)0)
int _cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                            void *start, void *end);

_Noreturn void _fail(const char *file, int line);
_Noreturn void skip(void);

#define print_message printf
#define print_error printf
#define fail_msg(...) (printf(__VA_ARGS__), _fail(__FILE__, __LINE__))
#define assert_true(holds) ((holds) ? (void)0 : fail_msg("%s\n", #holds))
#define assert_false(holds) assert_true(!(holds))
#define assert_null assert_false
#define assert_non_null assert_true
#define assert_int_equal(a, b) assert_true((uint64_t)(a) == (uint64_t)(b))
#define assert_int_not_equal(a, b) assert_true((uint64_t)(a) != (uint64_t)(b))
#define assert_ptr_equal assert_int_equal
#define assert_ptr_not_equal assert_int_not_equal
#define assert_in_range(value, least, most)                                                        \
    assert_true((uint64_t)(value) - (uint64_t)(least) <= (uint64_t)(most) - (uint64_t)(least))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#endif
