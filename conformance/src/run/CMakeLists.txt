folder_library(harness_run harness_match harness_plan harness_result Threads::Threads)
