folder_library(agent_http common PkgConfig::libevent_extra)
