# What `cmake --install` and CPack ship. The programs find each other and their data relative to their own
# place (common/paths.h), so the layout is fixed and the tree can be moved.
set(programs cellcheck cellcheck-agent cellcheck-bash-kernel)
install(TARGETS ${programs} cellcheck-keeper RUNTIME DESTINATION bin)
install(PROGRAMS cellcheck-install-kernels DESTINATION bin)

# ship(DESTINATION FOLDER...): folders of the source tree, at the same paths under DESTINATION.
function(ship destination)
  foreach(folder ${ARGN})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION ${destination}/${folder}
            USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN node_modules EXCLUDE)
  endforeach()
endfunction()

ship(share/cellcheck conformance/cases conformance/contract conformance/drivers conformance/known
     conformance/matrix conformance/mutants
     conformance/workloads fixtures reference-agent/python schemas vectors)
ship(share/doc/cellcheck docs ci/workflows reports)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/cellcheck)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/cellcheck RENAME copyright)

install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME cellcheck)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME cellcheck-agent)

# A manual page is its text in man/ around the program's own --help, so the two cannot disagree.
set(pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "]] [[" emulator)
if(emulator)
  set(emulator "[[${emulator}]]")
endif()
foreach(program ${programs} cellcheck-install-kernels)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${program})
  set(command "[[${path}]]")
  if(TARGET ${program})
    set(command "${emulator} [[$<TARGET_FILE:${program}>]]")
  endif()
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_CURRENT_SOURCE_DIR}/make-man]]
                                ${program} ${PROJECT_VERSION} [[${pages}]] ${command})")
endforeach()
install(DIRECTORY ${pages} DESTINATION share/man)

# What make_wheel.py needs to know of this build.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/wheel.txt
     "${PROJECT_VERSION}\n${CMAKE_SYSTEM_PROCESSOR}\n${CMAKE_SYSROOT}\n${PROJECT_DESCRIPTION}\n")

file(STRINGS libraries.txt libraries REGEX "^[^#]")
list(JOIN libraries ", " libraries)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME cellcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The cellcheck project")
set(CPACK_PACKAGE_DESCRIPTION "Judges a sandbox agent or SDK against the run_code contracts of Rayito, E2B and
CubeSandbox, measures its latency, and gates releases. It comes with a
reference agent and a Jupyter kernel for bash.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, procps, python3 (>= 3.11), python3-ipykernel")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, npm")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
include(CPack)
