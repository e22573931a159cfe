/* The two wire transports. Each takes over `arena`, which holds `address`. */
#pragma once

#include "transport/address.h"

struct transport *grpc_open(const struct endpoint *endpoint, const struct address *address,
                            struct arena *arena);
struct transport *http_open(const struct endpoint *endpoint, const struct address *address,
                            struct arena *arena);
