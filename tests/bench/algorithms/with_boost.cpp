#include "library.h"

#include <boost/compute/algorithm/copy_n.hpp>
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
};

void *open_boost(const char *name, const uint32_t *data, size_t most)
{
    const compute::device device = compute::system::find_device(name);
    const compute::context context(device);
    auto *self = new state{compute::command_queue(context, device), nullptr, {}, {}};
    self->input = new words(data, data + most, self->queue);
    for (size_t set = 0; set < SETS; set++) {
        self->keys[set] = new words(most, context);
        self->values[set] = new words(most, context);
    }
    return self;
}

void restore(void *user, size_t set, size_t count)
{
    state &self = *static_cast<state *>(user);
    compute::copy_n(self.input->begin(), count, self.keys[set]->begin(), self.queue);
    compute::copy_n(self.input->begin(), count, self.values[set]->begin(), self.queue);
}

void run(void *user, algorithm which, size_t set, size_t count)
{
    state &self = *static_cast<state *>(user);
    const auto first = self.keys[set]->begin(), last = first + static_cast<ptrdiff_t>(count);
    const auto values = self.values[set]->begin();
    if (which == SORT_PAIRS) compute::stable_sort_by_key(first, last, values, self.queue);
    if (which == EXCLUSIVE_SCAN) compute::exclusive_scan(first, last, values, self.queue);
    if (which == SUM) compute::reduce(first, last, values, self.queue);
}

void finish(void *user)
{
    static_cast<state *>(user)->queue.finish();
}

void read_values(void *user, size_t set, size_t count, uint32_t *to)
{
    state &self = *static_cast<state *>(user);
    compute::copy_n(self.values[set]->begin(), count, to, self.queue);
}

} // namespace

const library boost_library = {"Boost.Compute", COMPACT,    open_boost, restore, run,
                               finish,          read_values};
