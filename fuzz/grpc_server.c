/* All that a client sends after HTTP/2's preface, to the agent's gRPC server on a private socket. */
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "rayito/server.h"

static void echo(UNUSED void *arg, struct grpc_request *request, struct outlet *outlet)
{
    REQUIRE(request->wire.method && request->wire.path);
    if (request->flaw.status == GRPC_OK)
        outlet->send(outlet, request->wire.body);
    outlet->finish(outlet, request->flaw.status, str_from(request->flaw.text));
}

void fuzz(struct str input)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    socklen_t len = sizeof(address);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    int client = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);

    signal(SIGPIPE, SIG_IGN);
    /* Binding with no name picks an unused abstract one. */
    REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) == 0 &&
            listen(listener, 1) == 0);
    REQUIRE(getsockname(listener, (struct sockaddr *)&address, &len) == 0);
    REQUIRE(connect(client, (struct sockaddr *)&address, len) == 0);

    struct event_base *loop = must(event_base_new());
    struct grpc_server *server = grpc_server_new(loop, listener, echo, NULL);
    struct evbuffer *bytes = buffer_new();

    buffer_add(bytes, STR("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"));
    buffer_add(bytes, input);
    evbuffer_write(bytes, client);
    event_base_loop(loop, EVLOOP_NONBLOCK);
    close(client);
    event_base_loop(loop, EVLOOP_NONBLOCK);
    evbuffer_free(bytes);
    grpc_server_free(server);
    event_base_free(loop);
}
