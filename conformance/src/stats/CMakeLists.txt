folder_library(harness_stats common m)
