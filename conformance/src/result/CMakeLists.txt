folder_library(harness_result common)
