proto_library(agent_e2b_messages process.proto)
proto_library(agent_e2b_file_messages files.proto)
folder_library(agent_e2b agent_e2b_messages agent_e2b_file_messages agent_commands agent_http agent_relay
               common_grpc PkgConfig::libcurl PkgConfig::zlib)
