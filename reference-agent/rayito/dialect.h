/* What the dialect's parts share. */
#pragma once

#include "common/grpc/message.h"
#include "rayito/generation.h"
#include "rayito/lifecycle.h"
#include "rayito/payload.h"
#include "rayito/rayito.h"
#include "rayito/server.h"

/* When the sandbox's time is up. It goes by the wall clock, which runs on while the machine is frozen. */
struct deadline {
    struct event *timer; /* NULL if `run` brought no lifecycle */
    int64_t unix_ms, cap_unix_ms;
    uint64_t timeout_ms;
    uint32_t extensions;
    bool expired;
};

struct rayito {
    struct agent *agent;
    struct service *service;
    struct wire *wire;
    struct token *token;
    const struct generation *generation;
    char *language_rule;
    uint32_t cpu_count;
    uint64_t memory_bytes;
    struct grpc_server *server;
    struct hooks *hooks;

    /* The hooks write these and Health reports them. */
    struct lifecycle lifecycle;
    struct payload payload;
    struct deadline deadline;
    int64_t clock_offset_ms;
    bool kernel_state_lost;
};

/* A call that has passed the guard and the token. All but the outlet is borrowed until its method returns. */
struct call {
    struct rayito *rayito;
    struct tenant *tenant;
    struct outlet *outlet;
    struct arena *arena;
    const void *request; /* the method's message */
    const struct grpc_request *arrival;
};

/* Each finishes the outlet. */
void finish_with(struct outlet *outlet, const ProtobufCMessage *message);
void finish_status(struct outlet *outlet, enum grpc_status status, const char *text);
void finish_refused(struct outlet *outlet, enum refusal_kind kind, const char *text);

/* False once it has finished the outlet. `user` may be NULL. */
bool admit_user(struct outlet *outlet, const Rayito__User *user);
/* Adds a request's `envs`. False if one cannot be a variable. */
bool decode_vars(Rayito__Entry *const *entries, size_t count, struct vars *vars);

void serve_health(const struct call *call);

void serve_execute(const struct call *call);
void serve_reattach(const struct call *call);
void serve_create_context(const struct call *call);
void serve_list_contexts(const struct call *call);
void serve_restart_context(const struct call *call);
void serve_destroy_context(const struct call *call);

void serve_start(const struct call *call);
void serve_connect(const struct call *call);
void serve_send_signal(const struct call *call);
void serve_send_input(const struct call *call);
void serve_close_stdin(const struct call *call);
void serve_list_processes(const struct call *call);

void serve_read(const struct call *call);
void serve_write(const struct call *call);
void serve_stat(const struct call *call);
void serve_list_dir(const struct call *call);
void serve_make_dir(const struct call *call);
void serve_move(const struct call *call);
void serve_remove(const struct call *call);

/* Takes over `fd`. */
struct hooks *hooks_new(struct rayito *rayito, int fd);
/* Accepts NULL. */
void hooks_free(struct hooks *hooks);
/* Ends the agent with this status, once what is being answered has had time to leave. */
void hooks_terminate(struct hooks *hooks, int exit_status);

/* For the `run` hook, the `resume` hook, and the dialect's end. */
void deadline_start(struct rayito *rayito);
void deadline_resume(struct rayito *rayito);
void deadline_stop(struct rayito *rayito);
void deadline_describe(const struct rayito *rayito, Rayito__LifecycleState *state);
void serve_set_timeout(const struct call *call);
