add_subdirectory(support)
add_subdirectory(compute)
add_subdirectory(player)
add_subdirectory(bench)
