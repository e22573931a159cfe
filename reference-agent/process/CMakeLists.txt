folder_library(agent_process common)

# Linked statically, so that it starts at once and a child's LD_* variables cannot touch it.
add_executable(cellcheck-keeper keeper/main.c tree.c)
target_compile_options(cellcheck-keeper PRIVATE -fno-sanitize=all)
target_link_options(cellcheck-keeper PRIVATE -fno-sanitize=all -static-pie)
set_target_properties(cellcheck-keeper PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_dependencies(agent_process cellcheck-keeper)
