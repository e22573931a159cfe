folder_library(agent_jupyter common PkgConfig::libzmq)
