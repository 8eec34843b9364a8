#include "library.h"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/container/vector.hpp>

namespace
{

namespace compute = boost::compute;
using words = compute::vector<uint32_t>;

/* Never freed, as the driver may be gone before a destructor would run. */
struct state {
    compute::command_queue queue;
    words *input, *keys[SETS], *values[SETS];
} * self;

bool open_boost(const char *name, const uint32_t *data, size_t count)
{
    const compute::device device = compute::system::find_device(name);
    const compute::context context(device);
    self = new state{compute::command_queue(context, device), nullptr, {}, {}};
    self->input = new words(data, data + count, self->queue);
    for (size_t set = 0; set < SETS; set++) {
        self->keys[set] = new words(count, context);
        self->values[set] = new words(count, context);
    }
    return true;
}

void restore(size_t set)
{
    compute::copy(self->input->begin(), self->input->end(), self->keys[set]->begin(), self->queue);
    compute::copy(self->input->begin(), self->input->end(), self->values[set]->begin(),
                  self->queue);
}

void run(algorithm which, size_t set)
{
    words &keys = *self->keys[set], &values = *self->values[set];
    if (which == SORT_PAIRS)
        compute::stable_sort_by_key(keys.begin(), keys.end(), values.begin(), self->queue);
    if (which == EXCLUSIVE_SCAN)
        compute::exclusive_scan(keys.begin(), keys.end(), values.begin(), self->queue);
    if (which == SUM) compute::reduce(keys.begin(), keys.end(), values.begin(), self->queue);
}

void finish()
{
    self->queue.finish();
}

void read_values(size_t set, uint32_t *to)
{
    compute::copy(self->values[set]->begin(), self->values[set]->end(), to, self->queue);
}

} // namespace

const library boost_library = {"Boost.Compute", open_boost, restore, run, finish, read_values};
