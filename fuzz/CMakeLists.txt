# ci/fuzz builds these with libFuzzer. With the unit tests, each is a test that replays its seeds.
option(CELLCHECK_FUZZ "Link the fuzzers with libFuzzer, which needs clang" OFF)
if(NOT CELLCHECK_FUZZ AND NOT CELLCHECK_TESTS)
  return()
endif()

# fuzzer(NAME LIBRARY...): the program fuzz_NAME, from NAME.c and the inputs in seeds/NAME.
function(fuzzer name)
  add_executable(fuzz_${name} ${name}.c fuzz.c)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/reference-agent
                                                  ${PROJECT_SOURCE_DIR}/conformance/src)
  target_link_libraries(fuzz_${name} PRIVATE common ${ARGN})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  add_dependencies(fuzzers fuzz_${name})
  if(CELLCHECK_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    target_sources(fuzz_${name} PRIVATE replay.c)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${seeds})
  endif()
endfunction()

add_custom_target(fuzzers)

fuzzer(text common_grpc harness_report)
fuzzer(yaml common_yaml)
fuzzer(json_scan)

fuzzer(jupyter_frames agent_jupyter)
fuzzer(kernel_message agent_kernels agent_e2b)
fuzzer(grpc_server agent_rayito)
fuzzer(agent_request agent_e2b agent_rayito)
fuzzer(agent_header agent_http)
fuzzer(agent_upload agent_files agent_http)
fuzzer(bash_report agent_bash_kernel)

fuzzer(target_answer harness_transport)
fuzzer(target_url harness_transport)
fuzzer(driver_reply harness_sdk)
fuzzer(user_file harness_gate harness_run harness_target)
fuzzer(stored_result harness_report)
