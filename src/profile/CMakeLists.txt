add_floor(profile sw_interp sw_ptx sw_device m)
# The loops over lanes must become vector code. Neighbouring increments must not: their loads would stall.
target_compile_options(sw_profile PRIVATE -O3 -fno-tree-slp-vectorize)
