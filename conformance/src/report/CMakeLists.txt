folder_library(harness_report common m)
