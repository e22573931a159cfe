folder_library(agent_core common)
