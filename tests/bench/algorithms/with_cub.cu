#include "library.h"

#include <cub/cub.cuh>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace
{

uint32_t *input, *flags, *kept, *keys[SETS], *values[SETS], *spare_keys, *spare_values;
void *scratch;
const size_t scratch_size = 256 << 20;

void must(cudaError_t error)
{
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    std::exit(1);
}

uint32_t *allocate(size_t count)
{
    uint32_t *words;
    must(cudaMalloc(&words, 4 * count));
    return words;
}

void *open_cub(const char *, const uint32_t *data, size_t most)
{
    if (cudaMalloc(&scratch, scratch_size) != cudaSuccess) return nullptr;
    for (uint32_t **words : {&input, &flags, &spare_keys, &spare_values}) *words = allocate(most);
    kept = allocate(1);
    for (size_t set = 0; set < SETS; set++) {
        keys[set] = allocate(most);
        values[set] = allocate(most);
    }
    std::vector<uint32_t> odd(data, data + most);
    for (uint32_t &word : odd) word &= 1;
    must(cudaMemcpy(input, data, 4 * most, cudaMemcpyHostToDevice));
    must(cudaMemcpy(flags, odd.data(), 4 * most, cudaMemcpyHostToDevice));
    return scratch;
}

void restore(void *, size_t set, size_t count)
{
    must(cudaMemcpy(keys[set], input, 4 * count, cudaMemcpyDeviceToDevice));
    must(cudaMemcpy(values[set], input, 4 * count, cudaMemcpyDeviceToDevice));
}

/* Four passes leave the pairs where they started. */
void run(void *, algorithm which, size_t set, size_t count)
{
    const int items = int(count);
    size_t size = scratch_size;
    cub::DoubleBuffer<uint32_t> both_keys(keys[set], spare_keys),
        both_values(values[set], spare_values);
    if (which == SORT_PAIRS)
        must(cub::DeviceRadixSort::SortPairs(scratch, size, both_keys, both_values, items));
    if (which == EXCLUSIVE_SCAN)
        must(cub::DeviceScan::ExclusiveSum(scratch, size, keys[set], values[set], items));
    if (which == SUM) must(cub::DeviceReduce::Sum(scratch, size, keys[set], values[set], items));
    if (which == COMPACT)
        must(cub::DeviceSelect::Flagged(scratch, size, keys[set], flags, values[set], kept, items));
}

void finish(void *)
{
    must(cudaDeviceSynchronize());
}

void read_values(void *, size_t set, size_t count, uint32_t *to)
{
    must(cudaMemcpy(to, values[set], 4 * count, cudaMemcpyDeviceToHost));
}

} // namespace

const library cub_library = {"CUB", GRID, open_cub, restore, run, finish, read_values};
