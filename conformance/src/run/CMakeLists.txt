folder_library(harness_run harness_judge harness_known Threads::Threads)
