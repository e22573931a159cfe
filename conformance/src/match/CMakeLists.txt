folder_library(harness_match common_yaml harness_transport PkgConfig::libpcre2-8)
