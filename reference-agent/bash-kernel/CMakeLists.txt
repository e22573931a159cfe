folder_library(agent_bash_kernel agent_core agent_jupyter agent_process)
add_executable(cellcheck-bash-kernel main.c)
target_link_libraries(cellcheck-bash-kernel PRIVATE agent_bash_kernel)
