/* What a target may send in answer to one step. Past any of these the outcome is `broken`. */
#pragma once

enum {
    LIMIT_OUTPUT_BYTES = 512 << 20, /* stdout, stderr, results and errors together */
    LIMIT_MESSAGE_BYTES = 64 << 20, /* a gRPC message, as in Rayito's SDKs, or a Connect frame */
    LIMIT_LINE_BYTES = 256 << 20,   /* an event over HTTP: E2B sends a print of 100 MB as one */
    LIMIT_REPLY_BYTES = 4 << 20,    /* a body that is no stream */
    LIMIT_HEADER_BYTES = 64 << 10,  /* headers and trailers together */
    LIMIT_VALUES = 4 << 20,         /* JSON values and protobuf fields, which grow when parsed */
    LIMIT_EVENTS_KEPT = 64 << 10,   /* later events still count, but are not listed */
};
