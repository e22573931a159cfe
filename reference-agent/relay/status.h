/* A refusal as a status of gRPC, whose codes Connect and gRPC-Web share. */
#pragma once

#include "common/grpc/status.h"
#include "core/refusal.h"

enum grpc_status status_of_kind(enum refusal_kind kind);
