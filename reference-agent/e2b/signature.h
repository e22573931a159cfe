/* The URLs that the SDKs sign with a sandbox's token, for whoever is to move one file without that token. */
#pragma once

#include "common/arena.h"
#include "http/server.h"
#include "http/token.h"

enum signature_verdict { SIGNATURE_WRONG, SIGNATURE_EXPIRED, SIGNATURE_OK };

enum signature_verdict signature_check(struct arena *arena, const struct http_call *call,
                                       const struct token *token);
