/* What the dialect's routes share. */
#pragma once

#include "common/arena.h"
#include "e2b/envd.h"
#include "e2b/fields.h"
#include "e2b/flavor.h"
#include "e2b/leases.h"
#include "http/outlet.h"

struct e2b {
    struct agent *agent;
    struct service *service;
    struct wire *wire;
    const struct token *token;
    const struct flavor *flavor;
    struct http_server *server;
    struct envd *envd; /* NULL without --envd */
    struct leases leases;
    char *url;
    char salt[17]; /* for the UUIDs of the first sandbox's contexts */
    bool closed;
};

/* One request that has passed the token check. All but the outlet is borrowed until the route answers or
 * returns, whichever comes first. */
struct exchange {
    struct e2b *e2b;
    struct outlet *outlet;
    struct http_call *call;
    struct arena *arena;
    struct str body;
    struct str id;         /* the path's * */
    struct lease *lease;   /* NULL for the sandbox that the agent started with */
    struct tenant *tenant; /* NULL in the control API */
};

/* The code interpreter (interpreter.c). */
void route_execute(const struct exchange *exchange);
void route_create_context(const struct exchange *exchange);
void route_list_contexts(const struct exchange *exchange);
void route_restart_context(const struct exchange *exchange);
void route_remove_context(const struct exchange *exchange);

/* envd's processes (process.c, process_control.c). */
void route_start_process(const struct exchange *exchange);
void route_connect_process(const struct exchange *exchange);
void route_signal_process(const struct exchange *exchange);
void route_send_input(const struct exchange *exchange);
void route_close_stdin(const struct exchange *exchange);
void route_list_processes(const struct exchange *exchange);
/* 0, which no process has, unless the request selects one by its id or tag. */
uint32_t selected_pid(const struct tenant *tenant, const json_t *request);

/* envd's files (content.c, filesystem.c). */
void route_download(const struct exchange *exchange);
void route_upload(const struct exchange *exchange);
void route_stat(const struct exchange *exchange);
void route_list_dir(const struct exchange *exchange);
void route_make_dir(const struct exchange *exchange);
void route_move(const struct exchange *exchange);
void route_remove(const struct exchange *exchange);

/* The control API (control.c, listing.c). */
void route_create_sandbox(const struct exchange *exchange);
void route_get_sandbox(const struct exchange *exchange);
void route_connect_sandbox(const struct exchange *exchange);
void route_set_sandbox_timeout(const struct exchange *exchange);
void route_kill_sandbox(const struct exchange *exchange);
void route_pause_sandbox(const struct exchange *exchange);
void route_resume_sandbox(const struct exchange *exchange);
void route_list_sandboxes(const struct exchange *exchange);
