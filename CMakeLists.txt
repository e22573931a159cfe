cmake_minimum_required(VERSION 3.22)
project(cellcheck VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Conformance and latency harness for the run_code call of code sandboxes")

include(cmake/settings.cmake)
include(cmake/libraries.cmake)
include(cmake/testing.cmake)

add_subdirectory(common)
add_subdirectory(reference-agent)
add_subdirectory(conformance)
add_subdirectory(fuzz)
add_subdirectory(packaging)
