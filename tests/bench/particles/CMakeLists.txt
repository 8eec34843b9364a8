knead_benchmark(bench_particles system.c spans.c)
knead_benchmark(bench_collisions meshes.c spans.c ../tree/torus.c ../../tree/reference.c)
knead_benchmark(bench_splats splats.c shaders.c stars.c)
target_link_libraries(bench_splats PRIVATE knead::engine)
