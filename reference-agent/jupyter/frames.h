/* A multipart ZeroMQ message. It has one owner at a time, on any thread. */
#pragma once

#include "common/str.h"

struct frames;

struct frames *frames_new(void);
/* Accepts NULL. */
void frames_free(struct frames *frames);
/* Appends a copy. */
void frames_add(struct frames *frames, struct str bytes);

size_t frames_count(const struct frames *frames);
/* The sum of their lengths. */
size_t frames_bytes(const struct frames *frames);
/* Borrowed until the frames change or are freed. */
struct str frames_at(const struct frames *frames, size_t index);

/* For socket.c. Neither blocks: receiving gives NULL if nothing waits, and sending frees the frames. */
struct frames *frames_receive(void *zmq_socket);
bool frames_send(struct frames *frames, void *zmq_socket);
