folder_library(agent_files agent_core Threads::Threads PkgConfig::libevent_core)
