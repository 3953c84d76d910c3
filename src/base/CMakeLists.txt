pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
# supc++ supplies __cxa_demangle. The shared libstdc++ would hide a newer one that the program brings.
add_floor(base supc++ PkgConfig::XXHASH)
# vectors.c explains this.
target_link_options(sw_base INTERFACE LINKER:--wrap=__cpu_indicator_init)
