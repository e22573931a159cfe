/* One Jupyter channel, as a ZeroMQ socket on the event loop. It queues without limit and drops nothing. */
#pragma once

#include <event2/event.h>

#include "jupyter/connection.h"
#include "jupyter/frames.h"

struct jupyter_socket;

/* Owns the frames. It runs only from the loop, and may send on, pause or free any socket, its own too. */
typedef void jupyter_receiver(void *arg, struct frames *frames);

/* `zmq` is a context from zmq_ctx_new. Both give NULL, with errno, on failure. */

/* The client's end. It retries every millisecond or two until the kernel listens, and what is sent
 * meanwhile waits. */
struct jupyter_socket *jupyter_socket_connect(struct event_base *loop, void *zmq,
                                              const struct jupyter_connection *connection,
                                              enum jupyter_channel channel, jupyter_receiver *receive,
                                              void *arg);
/* The kernel's end. IOPub receives each subscription as a frame that starts with the byte 1. What is
 * still unsent when the socket is freed gets a second to leave, during zmq_ctx_term. */
struct jupyter_socket *jupyter_socket_bind(struct event_base *loop, void *zmq,
                                           const struct jupyter_connection *connection,
                                           enum jupyter_channel channel, jupyter_receiver *receive,
                                           void *arg);
/* Calls `lost`, with the receiver's `arg`, when the kernel drops an established connection. It comes after
 * the messages that had arrived, and may do whatever a receiver may. False, with errno, on failure. */
bool jupyter_socket_watch(struct jupyter_socket *socket, void (*lost)(void *arg));
/* Accepts NULL. */
void jupyter_socket_free(struct jupyter_socket *socket);

/* Takes over the frames and never blocks. False if ZeroMQ refused them. */
bool jupyter_socket_send(struct jupyter_socket *socket, struct frames *frames);
/* While paused, messages wait in ZeroMQ's queue, in order. */
void jupyter_socket_pause(struct jupyter_socket *socket);
void jupyter_socket_resume(struct jupyter_socket *socket);
