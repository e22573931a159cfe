# Each library is the imported target PkgConfig::<module>, such as PkgConfig::jansson.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
foreach(module jansson libcrypto libcurl libevent_core libevent_extra libevent_openssl libnghttp2
               libpcre2-8 libprotobuf-c libssl libzmq yaml-0.1 zlib)
  pkg_check_modules(${module} REQUIRED QUIET IMPORTED_TARGET ${module})
endforeach()
