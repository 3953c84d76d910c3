# Debian and Ubuntu keep each version of LLVM under its own name.
if(CMAKE_CROSSCOMPILING)
    file(GLOB llvm_folders ${CMAKE_SYSROOT}/usr/lib/llvm-*/bin)
    find_program(LLVM_CONFIG llvm-config PATHS ${llvm_folders} NO_DEFAULT_PATH REQUIRED)
else()
    find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-20 llvm-config-21 llvm-config-22 llvm-config REQUIRED)
endif()

function(ask_llvm variable)
    execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${LLVM_CONFIG} ${ARGN}
                    OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

ask_llvm(llvm_version --version)
if(llvm_version VERSION_LESS 19)
    message(FATAL_ERROR "${LLVM_CONFIG} is LLVM ${llvm_version}; install llvm-19-dev or later")
endif()
ask_llvm(llvm_headers --includedir)
ask_llvm(llvm_static --link-static --libfiles orcjit native passes)
ask_llvm(llvm_needs --link-static --system-libs)
list(TRANSFORM llvm_needs REPLACE "^/" "${CMAKE_SYSROOT}/")
ask_llvm(llvm_shared --link-shared --libfiles)

add_floor(jit sw_interp)
target_include_directories(sw_jit SYSTEM PUBLIC ${llvm_headers})
# The build ID tells the code cache which compiler made an entry.
target_link_options(sw_jit INTERFACE LINKER:--build-id)

# The library has an LLVM of its own, whatever other the process holds.
add_library(softwarp-jit MODULE jit.c no_exit_handlers.c)
target_link_libraries(softwarp-jit PRIVATE sw_jit ${llvm_static} ${llvm_needs} stdc++)
target_link_options(softwarp-jit PRIVATE
    LINKER:--no-undefined,--as-needed,--gc-sections,--wrap=__cxa_atexit LINKER:--exclude-libs,ALL)

# Tests link faster with the shared one.
add_library(sw_jit_for_tests INTERFACE)
target_link_libraries(sw_jit_for_tests INTERFACE sw_jit ${llvm_shared})
