folder_library(agent_runtime agent_kernels agent_commands agent_files)

add_executable(cellcheck-agent main.c)
target_link_libraries(cellcheck-agent PRIVATE agent_e2b agent_faults agent_rayito agent_runtime)
add_dependencies(cellcheck-agent cellcheck-keeper)
