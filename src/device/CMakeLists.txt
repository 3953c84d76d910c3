pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
add_floor(device sw_base Threads::Threads PkgConfig::INIH)

# The files of devices/ are compiled in, as rows for catalogue.c, so that the libraries need none at run time.
embed_files(devices.inc devices/*.ini)
embed_files(generations.inc devices/generations/*.ini)
target_include_directories(sw_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
