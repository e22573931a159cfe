folder_library(harness_sdk harness_transport common PkgConfig::libcurl Threads::Threads)
