folder_library(common_yaml common PkgConfig::yaml-0.1)
