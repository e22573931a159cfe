find_program(PROTOC protoc-c REQUIRED)

# proto_library(NAME FILE): protobuf-c's code for a .proto file of the current folder. Its header is
# included by that file's path in the source tree, such as "common/grpc/rayito.pb-c.h".
function(proto_library name file)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(RELATIVE_PATH proto ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  string(REGEX REPLACE "\\.proto$" ".pb-c" stem ${generated}/${proto})
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(OUTPUT ${stem}.c ${stem}.h DEPENDS ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                     COMMAND ${PROTOC} --c_out=${generated} ${proto} VERBATIM)
  add_library(${name} STATIC ${stem}.c)
  target_include_directories(${name} SYSTEM PUBLIC ${generated})
  target_link_libraries(${name} PUBLIC PkgConfig::libprotobuf-c)
endfunction()

proto_library(common_rayito_messages rayito.proto)
folder_library(common_grpc common common_rayito_messages PkgConfig::libnghttp2)
