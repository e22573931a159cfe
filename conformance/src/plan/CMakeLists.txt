folder_library(harness_plan harness_load harness_target PkgConfig::libcrypto)
