folder_library(harness_transport common common_grpc Threads::Threads PkgConfig::libcurl PkgConfig::libssl
               PkgConfig::libevent_extra PkgConfig::libevent_openssl)
