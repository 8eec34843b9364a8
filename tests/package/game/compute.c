/* Prints 5050 from kernels that only the library holds, or that it has no OpenCL. */
#include <knead/algorithms.h>

#include <stdio.h>

int main(void)
{
    kn_context *kn = kn_create(NULL);
    if (!kn) return puts("started without OpenCL") < 0;
    uint32_t numbers[101], sum = 0;
    for (uint32_t i = 0; i <= 100; i++) numbers[i] = i;
    const kn_buffer buffer =
        kn_create_buffer(kn, &(kn_buffer_desc){sizeof numbers, .data = numbers});
    kn_reduce(kn, &(kn_reduce_desc){{buffer, 4, .count = 100}, .result = {buffer, 0}});
    kn_read(kn, buffer, 0, sizeof sum, &sum);
    kn_destroy(kn);
    return printf("%u\n", sum) < 0;
}
