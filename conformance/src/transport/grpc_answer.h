/* Reads the answer to one gRPC call into a recorder. It does no I/O. */
#pragma once

#include "transport/recorder.h"

struct grpc_answer;

struct grpc_answer *grpc_answer_new(enum operation op, struct recorder *recorder);
void grpc_answer_free(struct grpc_answer *answer);

/* A header or a trailer. */
void grpc_answer_header(struct grpc_answer *answer, struct str name, struct str value);
/* The stream's bytes, in pieces of any size. */
void grpc_answer_data(struct grpc_answer *answer, struct str bytes);
void grpc_answer_end(struct grpc_answer *answer);
