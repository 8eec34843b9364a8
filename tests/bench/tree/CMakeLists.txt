knead_benchmark(bench_tree main.c torus.c ../../tree/reference.c)
