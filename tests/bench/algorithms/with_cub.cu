#include "library.h"

#include <cub/cub.cuh>

#include <cstdio>
#include <cstdlib>

namespace
{

int items;
uint32_t *input, *keys[SETS], *values[SETS], *spare_keys, *spare_values;
void *scratch;
const size_t scratch_size = 256 << 20;

void must(cudaError_t error)
{
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    std::exit(1);
}

uint32_t *allocate()
{
    uint32_t *words;
    must(cudaMalloc(&words, 4 * size_t(items)));
    return words;
}

bool open_cub(const char *, const uint32_t *data, size_t count)
{
    if (cudaMalloc(&scratch, scratch_size) != cudaSuccess) return false;
    items = int(count);
    input = allocate();
    spare_keys = allocate();
    spare_values = allocate();
    for (size_t set = 0; set < SETS; set++) {
        keys[set] = allocate();
        values[set] = allocate();
    }
    must(cudaMemcpy(input, data, 4 * count, cudaMemcpyHostToDevice));
    return true;
}

void restore(size_t set)
{
    must(cudaMemcpy(keys[set], input, 4 * size_t(items), cudaMemcpyDeviceToDevice));
    must(cudaMemcpy(values[set], input, 4 * size_t(items), cudaMemcpyDeviceToDevice));
}

/* Four passes leave the pairs where they started. */
void run(algorithm which, size_t set)
{
    size_t size = scratch_size;
    cub::DoubleBuffer<uint32_t> both_keys(keys[set], spare_keys),
        both_values(values[set], spare_values);
    if (which == SORT_PAIRS)
        must(cub::DeviceRadixSort::SortPairs(scratch, size, both_keys, both_values, items));
    if (which == EXCLUSIVE_SCAN)
        must(cub::DeviceScan::ExclusiveSum(scratch, size, keys[set], values[set], items));
    if (which == SUM) must(cub::DeviceReduce::Sum(scratch, size, keys[set], values[set], items));
}

void finish()
{
    must(cudaDeviceSynchronize());
}

void read_values(size_t set, uint32_t *to)
{
    must(cudaMemcpy(to, values[set], 4 * size_t(items), cudaMemcpyDeviceToHost));
}

} // namespace

const library cub_library = {"CUB", open_cub, restore, run, finish, read_values};
