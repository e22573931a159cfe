folder_library(common PkgConfig::jansson PkgConfig::libcrypto PkgConfig::libevent_core)
add_folders()
