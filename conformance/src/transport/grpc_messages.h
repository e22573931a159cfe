/* Rayito's response messages in neutral terms. */
#pragma once

#include "transport/recorder.h"

/* `bytes` is one message of the answer to `op`, without its prefix. */
void grpc_take_message(enum operation op, struct str bytes, struct recorder *recorder);
