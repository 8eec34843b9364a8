#include "data.h"

enum { MOST_NUMBERS = 1024 };

static double squared_distance(const word *a, const word *b, size_t dimensions)
{
    double sum = 0;
    for (size_t d = 0; d < dimensions; d++) sum += pow((double)a[d].f - b[d].f, 2);
    return sum;
}

/* Rounding may choose between two centres that are as good as tied, so the means are worked out
 * from the device's labels, once those are seen to be right. */
static void check_iteration(const array *points, const array *centers, const array *labels)
{
    const size_t count = points->view.count, clusters = centers->view.count, lanes = points->lanes;
    const array changed = word_array(77);
    word before[MOST_NUMBERS], *old_labels = malloc(4 * count + 1);
    memcpy(before, centers->host, 4 * clusters * lanes);
    memcpy(old_labels, labels->host, 4 * count);
    assert_ok(kn_kmeans(kn, &(kn_kmeans_desc){points->view, centers->view, labels->view,
                                              (uint32_t)lanes, .changed = address_of(&changed)}));
    download(centers);
    download(labels);
    download(&changed);

    double sums[MOST_NUMBERS] = {0}, members[MOST_NUMBERS] = {0};
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const word *point = points->host + i * lanes;
        const size_t label = labels->host[i].u;
        assert_in_range(label, 0, clusters - 1);
        const double chosen = squared_distance(point, before + label * lanes, lanes);
        for (size_t other = 0; other < clusters; other++)
            assert_true(chosen <= squared_distance(point, before + other * lanes, lanes) * 1.00001);
        moved += label != old_labels[i].u;
        members[label]++;
        for (size_t d = 0; d < lanes; d++) sums[label * lanes + d] += point[d].f;
    }
    assert_int_equal(changed.host->u, moved);
    for (size_t c = 0; c < clusters; c++)
        for (size_t i = c * lanes; i < (c + 1) * lanes; i++)
            assert_close(centers->host[i].f, members[c] > 0 ? sums[i] / members[c] : before[i].f,
                         1e-5);
    free(old_labels);
    free_array(&changed);
}

static void check_clustering(size_t count, size_t dimensions, size_t clusters, float scale)
{
    const array points = make_array(count, dimensions, count % 2);
    const array centers = make_array(clusters, dimensions, true),
                labels = make_array(count, 1, count % 3);
    fill_with_floats(&points, scale);
    fill_with_floats(&centers, 1);
    check_iteration(&points, &centers, &labels);
    check_iteration(&points, &centers, &labels);
    free_array(&points);
    free_array(&centers);
    free_array(&labels);
}

TEST(an_iteration_is_lloyds)
{
    FOR_EACH_SIZE(size) check_clustering(*size, 3, 5, 1);
    check_clustering(500, 3, 5, 0); /* all in one place */
    check_clustering(301, 40, 3, 1);
    check_clustering(601, 1, 300, 1);
    check_clustering(99, 2, 1, 1);
}

TEST(iterations_settle_on_the_groups_and_pass_over_a_nan)
{
    const float places[] = {0, 1, 2, 10, 11, NAN, 12}, guesses[] = {0, 1.2f};
    const uint32_t expected[] = {0, 0, 0, 1, 1, UINT32_MAX, 1};
    const kn_buffer points = make_buffer((kn_buffer_desc){sizeof places, .data = places});
    const kn_buffer centers = make_buffer((kn_buffer_desc){sizeof guesses, .data = guesses});
    const kn_buffer labels = counting_buffer(7, 0), changed = counting_buffer(1, 9);
    kn_kmeans_desc desc = {{points, .count = 7}, {centers, .count = 2}, {labels, .count = 7}, 1, 4,
                           {.buffer = changed}};
    assert_ok(kn_kmeans(kn, &desc));
    for (size_t i = 0; i < TEST_COUNT(expected); i++)
        assert_int_equal(word_at(labels, i), expected[i]);
    assert_close((word){word_at(centers, 0)}.f, 1, 1e-6);
    assert_close((word){word_at(centers, 1)}.f, 11, 1e-6);
    assert_int_equal(word_at(changed, 0), 0);

    desc.centers.count = 0;
    assert_status(kn_kmeans(kn, &desc), KN_ERROR_USAGE);
    assert_error_has("no centers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(an_iteration_is_lloyds),
        ENTRY(iterations_settle_on_the_groups_and_pass_over_a_nan),
    };
    return RUN_WITHOUT_GL(tests);
}
