pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

file(GLOB sources CONFIGURE_DEPENDS *.c learn/*.c)
add_executable(softwarp ${sources})
target_link_libraries(softwarp PRIVATE sw_host sw_report PkgConfig::LIBELF)
add_dependencies(softwarp cudart softwarp-jit)
install(TARGETS softwarp DESTINATION bin)

# The course is compiled in, so that the marking has a copy that no student has edited.
embed_files(lessons.inc lessons/*.md lessons/*.cuh lessons/*/*.md lessons/*/*.cu lessons/*/*.cuh)
target_include_directories(softwarp PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# These go into every process under the command, so they depend on nothing but the C library.
function(add_preloaded_library target)
    add_library(${target} SHARED messages.c other_runtimes.c ${ARGN})
    target_compile_options(${target} PRIVATE -fno-sanitize=all)
    target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:--no-undefined)
    add_dependencies(softwarp ${target})
endfunction()

add_preloaded_library(softwarp-preload
    preload/preload.c preload/toolchain.c files.c words.c ../base/arena.c ../base/file.c ../base/vec.c)
add_preloaded_library(no_driver driver/no_driver.c ../cuda/driver/tensor_maps.c ../device/tensor_map.c ../ir/ops.c)
target_include_directories(no_driver SYSTEM PRIVATE ${TOOLKIT_INCLUDE})
target_compile_definitions(no_driver PRIVATE "EXPORTED=__attribute__((visibility(\"default\")))")
set_target_properties(no_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

# environment.c explains these.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK libcudart.so.13 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libsoftwarp-cudart.so SYMBOLIC)
file(CREATE_LINK libcuda.so.1 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libsoftwarp-cuda.so SYMBOLIC)
